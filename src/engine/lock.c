#include "engine/lock.h"

#include "os/family.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/resources.h"
#include "os/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

/* A symbolic link, since making one is atomic on every file system. Its target names the holder. */
#define LEASE_FILE "llboot.lease"
#define LEASE_FORMAT "format 1, "

/* The owner's byte is free as soon as llboot dies. The family's is inherited by all that it
 * starts, so a new run can wait for orphans that are still writing. */
enum { OWNER_BYTE, FAMILY_BYTE, PROBE_BYTE };

/* NFS may show a time stamp a minute late. */
enum { ORPHAN_SECONDS = 60, BEAT_SECONDS = 2, LEASE_SECONDS = 90 };

struct hold {
    const char *flag, *shown; /* for messages */
    const char *folder;
    int owner, family;
    pid_t process;
    const char *lease, *lease_text;
    atomic_bool leased;
};

static struct hold work_hold = {"--work"}, prefix_hold = {"--prefix"};

static int lock_byte(int descriptor, int byte, int operation, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(descriptor, operation, &range) == 0 ? range.l_type : -1;
}

static bool has_locks(const char *work)
{
    int descriptor = open(path_join(work, LOCK_FILE), O_RDONLY | O_CLOEXEC);
    bool works = lock_byte(descriptor, PROBE_BYTE, F_OFD_SETLK, F_RDLCK) >= 0;
    close(descriptor);
    return works;
}

bool lock_is_on_network(const char *work)
{
    /* NFS, Lustre, GPFS, BeeGFS, CephFS, PanFS, SMB twice, and FUSE. */
    static const unsigned shared[] = {0x6969,     0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400,
                                      0xaad7aaea, 0xff534d42, 0xfe534d42, 0x65735546};
    struct statfs system = {0};
    statfs(work, &system);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if ((unsigned)system.f_type == shared[i])
            return true;
    return false;
}

static bool needs_lease(const char *work)
{
    return lock_is_on_network(work) || !has_locks(work);
}

static int open_lock(const char *work, int flags)
{
    return has_locks(work) ? open(path_join(work, LOCK_FILE), flags)
                           : local_open(work, "lock", flags & O_CLOEXEC);
}

static bool take_byte(int descriptor, int byte)
{
    return lock_byte(descriptor, byte, F_OFD_SETLK, F_WRLCK) >= 0 ||
           (errno != EAGAIN && errno != EACCES);
}

static const char *recorded_holder(const char *work)
{
    json_object *lock = stored_peek(path_join(work, LOCK_FILE), "lock");
    return lock ? text_format("process %lld on %s", json_int(lock, "pid"), json_text(lock, "host"))
                : "another process";
}

/* 0 if there is none. */
static time_t last_beat(const char *lease)
{
    struct stat status;
    return lstat(lease, &status) == 0 ? status.st_mtime : 0;
}

/* NULL if there is none, or if it is from this node, where the lock has the last word. */
static const char *foreign_lessee(const char *lease)
{
    const char *text = file_link_target(lease), *name = text ? strstr(text, "process ") : NULL;
    return name && !text_ends(name, text_format(" on %s", resources_node_name())) ? name : NULL;
}

const char *lock_holder(const char *work)
{
    if (!path_exists(path_join(work, LOCK_FILE)))
        return NULL;
    int descriptor = open_lock(work, O_RDONLY | O_CLOEXEC);
    bool locked = lock_byte(descriptor, OWNER_BYTE, F_OFD_GETLK, F_WRLCK) == F_WRLCK;
    close(descriptor);
    const char *lease = path_join(work, LEASE_FILE);
    return locked                                          ? recorded_holder(work)
           : time(NULL) - last_beat(lease) < LEASE_SECONDS ? foreign_lessee(lease)
                                                           : NULL;
}

static bool refuse(const struct hold *held, const char *holder, struct diag *diag)
{
    diag_error(diag, NULL, "%s is in use by llboot, %s", held->shown, holder);
    return diag_remedy(diag, "wait for it, stop it, or give %s another folder", held->flag);
}

/* A thread. It must not use the arena. */
static void *keep_lease(void *context)
{
    struct hold *held = context;
    for (; held->leased; sleep(BEAT_SECONDS)) {
        char text[256] = "";
        bool taken_over =
            readlink(held->lease, text, sizeof text - 1) > 0 && strcmp(text, held->lease_text) != 0;
        if (taken_over && atomic_exchange(&held->leased, false))
            kill(getpid(), SIGTERM); /* this node stood still for so long that it passed for dead */
        else
            utimensat(AT_FDCWD, held->lease, NULL, AT_SYMLINK_NOFOLLOW);
    }
    return NULL;
}

/* The file system's time, since nodes' clocks differ. */
static time_t time_in(const char *work)
{
    const char *path = path_join(work, LOCK_FILE);
    utimensat(AT_FDCWD, path, NULL, 0);
    return last_beat(path);
}

static bool take_lease(struct hold *held, struct diag *diag)
{
    const char *work = held->folder;
    held->lease = path_join(work, LEASE_FILE);
    held->lease_text =
        text_format(LEASE_FORMAT "process %d on %s", getpid(), resources_node_name());
    time_t first_seen = last_beat(held->lease);
    for (int waited = 0; symlink(held->lease_text, held->lease) != 0; waited++) {
        if (errno != EEXIST)
            return diag_errno(diag, "write to", work);
        const char *lessee = foreign_lessee(held->lease);
        if (lessee && last_beat(held->lease) != first_seen)
            return refuse(held, lessee, diag);
        if (!lessee || time_in(work) - first_seen > LEASE_SECONDS || waited > LEASE_SECONDS) {
            if (!tree_remove(held->lease, diag))
                return false;
            continue;
        }
        if (waited == 2 * BEAT_SECONDS)
            fprintf(stderr, "llboot: %s last held %s; waiting up to %d s for a sign of life\n",
                    lessee, work, LEASE_SECONDS);
        sleep(1);
    }
    held->leased = true;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_lease, held) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return true;
}

static bool wait_for_orphans(struct hold *held, struct diag *diag)
{
    const char *work = held->folder;
    held->family = open_lock(work, O_RDWR);
    for (int tenths = 0; !take_byte(held->family, FAMILY_BYTE); tenths++) {
        if (tenths == 10)
            fputs("llboot: waiting for the processes of an earlier run to end\n", stderr);
        if (tenths == ORPHAN_SECONDS * 10) {
            diag_error(diag, NULL, "processes of an earlier run still use %s", held->shown);
            return diag_remedy(diag, "end them; `fuser -v %s/" LOCK_FILE "` lists them", work);
        }
        usleep(100 * 1000);
    }
    return true;
}

/* In place, since a new file would not carry the lock. */
static bool record_holder(int descriptor, const char *work, struct diag *diag)
{
    json_object *lock = stored_new("lock");
    json_put_int(lock, "pid", getpid());
    json_put_text(lock, "host", resources_node_name());
    const char *text = json_pretty(lock);
    return (file_write_all(descriptor, text, strlen(text)) &&
            ftruncate(descriptor, (off_t)strlen(text)) == 0) ||
           diag_errno(diag, "write to", work);
}

static bool take(struct hold *held, struct diag *diag)
{
    const char *work = held->folder;
    if (!folder_make(work, diag))
        return false;
    int record = open(path_join(work, LOCK_FILE), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (record < 0)
        return errno == ENOENT ? take(held, diag) : diag_errno(diag, "write to", work);
    held->owner = open_lock(work, O_RDWR | O_CLOEXEC);
    held->family = -1;
    bool ok = take_byte(held->owner, OWNER_BYTE) || refuse(held, recorded_holder(work), diag);
    struct stat opened, named;
    if (ok && (fstat(record, &opened) != 0 || stat(path_join(work, LOCK_FILE), &named) != 0 ||
               opened.st_ino != named.st_ino)) {
        close(record); /* its last holder has removed it meanwhile */
        close(held->owner);
        return take(held, diag);
    }
    ok = ok && (!needs_lease(work) || take_lease(held, diag));
    held->process = ok ? getpid() : 0;
    ok = ok && record_holder(record, work, diag);
    close(record);
    return ok && wait_for_orphans(held, diag);
}

bool lock_take(const char *work, struct diag *diag)
{
    work_hold.folder = work_hold.shown = work;
    return work_hold.process == getpid() || take(&work_hold, diag);
}

const char *beside_prefix(const char *prefix, const char *what)
{
    const char *real = path_exists(prefix) ? path_real(prefix) : prefix;
    return text_format("%s/.%s.llboot-%s", path_parent(real), path_name(real), what);
}

bool lock_take_prefix(const char *prefix, struct diag *diag)
{
    prefix_hold.folder = beside_prefix(prefix, "lock");
    prefix_hold.shown = text_format("the prefix %s", prefix);
    const char *holder = lock_holder(prefix_hold.folder);
    struct strings ancestors = family_ancestors();
    LIST_EACH (pid, ancestors)
        if (text_equal(holder, text_format("process %s on %s", *pid, resources_node_name())))
            return true;
    return prefix_hold.process == getpid() || take(&prefix_hold, diag);
}

static void release(struct hold *held)
{
    if (held->process != getpid())
        return;
    if (atomic_exchange(&held->leased, false))
        unlink(held->lease);
    if (held == &prefix_hold)
        unlink(path_join(held->folder, LOCK_FILE));
    close(held->owner);
    close(held->family);
    if (held == &prefix_hold)
        rmdir(held->folder);
    held->process = 0;
}

void lock_disown(void)
{
    if (work_hold.process)
        close(work_hold.owner);
    if (prefix_hold.process)
        close(prefix_hold.owner);
}

void lock_release(void)
{
    release(&prefix_hold);
    release(&work_hold);
}
