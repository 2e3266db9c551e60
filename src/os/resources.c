#include "os/resources.h"

#include "base/units.h"
#include "os/file.h"
#include "os/path.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The field-th number in a cgroup file; 0 for "max", a negative number or no file. */
static long long read_limit(const char *folder, const char *name, size_t field)
{
    const char *text = file_read(path_join(folder, name), NULL);
    struct strings words = text_split(text ? text : "", WHITESPACE);
    long long value = field < words.count ? strtoll(words.items[field], NULL, 10) : 0;
    return value > 0 ? value : 0;
}

static void limit_memory(struct resources *resources, long long bytes)
{
    if (bytes && bytes < resources->memory)
        resources->memory = bytes;
}

static void limit_cores(struct resources *resources, long long quota, long long period)
{
    if (quota && period && (quota + period - 1) / period < resources->cores)
        resources->cores = (long)((quota + period - 1) / period);
}

static void apply_cgroup(struct resources *resources, const char *mount, const char *group)
{
    for (;; group = path_parent(group)) {
        const char *folder = text_format("%s%s", mount, group);
        limit_memory(resources, read_limit(folder, "memory.max", 0));
        limit_memory(resources, read_limit(folder, "memory.high", 0));
        limit_memory(resources, read_limit(folder, "memory.limit_in_bytes", 0));
        limit_cores(resources, read_limit(folder, "cpu.max", 0), read_limit(folder, "cpu.max", 1));
        limit_cores(resources, read_limit(folder, "cpu.cfs_quota_us", 0),
                    read_limit(folder, "cpu.cfs_period_us", 0));
        if (strlen(group) <= 1)
            return;
    }
}

struct resources resources_probe(const char *root)
{
    cpu_set_t allowed;
    struct resources resources = {
        .cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN),
        .memory = (long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
    };
    const char *meminfo = file_read(text_format("%s/proc/meminfo", root), NULL);
    const char *available = meminfo ? strstr(meminfo, "MemAvailable:") : NULL;
    if (available)
        limit_memory(&resources, strtoll(strchr(available, ':') + 1, NULL, 10) * 1024);

    /* Lines are ID:CONTROLLERS:PATH, with no controllers for v2. */
    char *cursor = file_read(text_format("%s/proc/self/cgroup", root), NULL);
    for (char *line; (line = text_next_line(&cursor));) {
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        apply_cgroup(&resources, text_format("%s/sys/fs/cgroup/%s", root, controllers), group);
    }
    return resources;
}

long resources_slurm_number(const char *variable)
{
    long number;
    return getenv(variable) && text_to_count(getenv(variable), &number) ? number : 0;
}

/* Not every cluster enforces an allocation with cgroups. */
struct resources resources_allocated(void)
{
    struct resources resources = resources_probe("");
    long long cores = resources_slurm_number("SLURM_CPUS_ON_NODE");
    limit_cores(&resources, cores, 1);
    limit_memory(&resources, resources_slurm_number("SLURM_MEM_PER_NODE") * MIB);
    limit_memory(&resources, resources_slurm_number("SLURM_MEM_PER_CPU") * cores * MIB);
    return resources;
}

long resources_slurm_nodes(void)
{
    return resources_slurm_number("SLURM_JOB_NUM_NODES");
}

const char *resources_node_name(void)
{
    struct utsname system;
    uname(&system);
    return text_copy(system.nodename);
}
