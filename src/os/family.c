#include "os/family.h"

#include "os/file.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct member {
    long pid, parent;
    long long pages, ticks; /* of CPU time, with that of the children that it has reaped */
    bool descendant;
};

struct census {
    struct member *items;
    size_t count, capacity;
};

static long spared;

void family_spare(long child)
{
    spared = child;
}

void family_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void family_reap_orphans(long child)
{
    for (;;) {
        siginfo_t ended = {0};
        waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (!ended.si_pid || ended.si_pid == child)
            return;
        waitpid(ended.si_pid, NULL, 0);
    }
}

static void count_process(struct census *census, long pid)
{
    /* Of /proc/PID/stat. */
    enum { FIELD_PARENT = 4, FIELD_FIRST_TIME = 14, FIELD_LAST_TIME = 17, FIELD_RESIDENT = 24 };
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    char *text = file_read(path, NULL);
    const char *space = text ? strrchr(text, ')') : NULL;
    struct member *member = LIST_ADD(*census);
    member->pid = pid;
    for (int field = 3; space && (space = strchr(space + 1, ' ')); field++) {
        if (field == FIELD_PARENT)
            member->parent = strtol(space, NULL, 10);
        else if (field >= FIELD_FIRST_TIME && field <= FIELD_LAST_TIME)
            member->ticks += strtoll(space, NULL, 10);
        else if (field == FIELD_RESIDENT)
            member->pages = strtoll(space, NULL, 10);
    }
    mem_free(text);
}

static void mark_descendants(struct census *census, long parent)
{
    LIST_EACH (member, *census) {
        if (member->parent == parent && !member->descendant && member->pid != spared) {
            member->descendant = true;
            mark_descendants(census, member->pid);
        }
    }
}

/* The caller frees the items: this runs every second for hours. */
static struct census take_census(void)
{
    struct census census = {0};
    DIR *processes = opendir("/proc");
    if (!processes)
        return census;
    long pid;
    for (const struct dirent *entry; (entry = readdir(processes));)
        if (text_to_count(entry->d_name, &pid))
            count_process(&census, pid);
    closedir(processes);
    mark_descendants(&census, getpid());
    return census;
}

struct usage family_usage(void)
{
    struct usage usage = {0};
    struct census census = take_census();
    long self = getpid();
    LIST_EACH (member, census) {
        if (!member->descendant)
            continue;
        usage.memory += member->pages * sysconf(_SC_PAGESIZE);
        *(member->parent == self ? &usage.finished_seconds : &usage.running_seconds) +=
            (double)member->ticks / (double)sysconf(_SC_CLK_TCK);
    }
    mem_free(census.items);
    return usage;
}

void family_end(void)
{
    enum { ATTEMPTS = 500 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        pid_t reaped;
        while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
            continue;
        if (reaped < 0)
            return;
        struct census census = take_census();
        bool any = false;
        LIST_EACH (member, census) {
            if (member->descendant)
                kill((pid_t)member->pid, SIGKILL);
            any |= member->descendant;
        }
        mem_free(census.items);
        if (spared && !any)
            return;
        usleep(10 * 1000);
    }
}

struct strings family_ancestors(void)
{
    struct strings ancestors = {0};
    for (long pid = getppid(); pid > 1;) {
        struct census one = {0};
        strings_add(&ancestors, text_format("%ld", pid));
        count_process(&one, pid);
        pid = one.items[0].parent;
    }
    return ancestors;
}
