/* Disk, memory, and the folders that a build writes to. */
#include "doctor/doctor.h"

#include "base/units.h"
#include "engine/lock.h"
#include "engine/workdir.h"
#include "model/peaks.h"
#include "os/path.h"
#include "os/quota.h"
#include "plan/plan.h"
#include "steps/prefix/prefix.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#define SOURCE_FILES 200000

#define BOLT_MEMORY (20 * GIB) /* while it instruments a Release clang with one back end */

/* The columns of `disk` in stages/requirements.yaml. */
enum { TO_BUILD, TO_INSTALL, TO_TEST };

static long long estimate(const char *part, size_t column)
{
    struct strings sizes = node_words(requirement("disk", NULL), part);
    long long bytes = 0;
    return column < sizes.count && size_parse(sizes.items[column], &bytes) ? bytes : 0;
}

static int debug_factor(const struct config *config)
{
    enum { WITH_DEBUG_INFORMATION = 12 };
    return strstr(recipe_text(config->recipe, OPT_BUILD_TYPE), "Deb") ? WITH_DEBUG_INFORMATION : 1;
}

/* A part that is already begun is not counted, so that a resumed build is not refused. */
static long long work_estimate(const struct config *config)
{
    long long bytes = path_exists(config->tree) ? 0 : estimate("source", TO_BUILD);
    for (int number = 1; number < config->stages; number++)
        bytes += path_exists(stage_folder(config, number)) ? 0 : estimate("throwaway", TO_BUILD);
    if (config_makes_profile(config) && !path_exists(stage_plan_instrumented(config).folder))
        bytes += estimate("instrumented", TO_BUILD);
    struct diag ignored = {0};
    const struct plan *begun = path_exists(stage_folder(config, config->stages))
                                   ? workdir_plan(config->work, &ignored)
                                   : NULL;
    LIST_EACH (component, config->components)
        if (!begun || !strings_have(begun->components, *component))
            bytes += estimate(*component, TO_BUILD) * debug_factor(config);
    LIST_EACH (component, config->tests)
        if (!begun || !strings_have(begun->tests, *component))
            bytes += estimate(*component, TO_TEST);
    return bytes;
}

static long long room_in(const char *folder, struct statfs *system)
{
    return statfs(folder, system) == 0 ? (long long)system->f_bavail * system->f_bsize : 0;
}

const char *doctor_better_work(const struct config *config)
{
    const char *existing = path_existing_part(config->work), *best = NULL;
    long long needed = work_estimate(config), most = needed;
    struct statfs system;
    if (recipe_chose(config->recipe, OPT_WORK) || text_equal(existing, config->work) ||
        (!lock_is_on_network(existing) &&
         MIN(room_in(existing, &system), quota_left(existing).bytes) >= needed))
        return NULL;
    struct strings folders = path_glob("/", "{scratch,local,lscratch,localscratch,var/tmp,tmp}"),
                   named = STRINGS("SCRATCH", "LOCAL_SCRATCH", "TMPDIR");
    LIST_EACH (name, named)
        strings_add_all(&folders, STRINGS(getenv(*name)));
    LIST_EACH (folder, folders) {
        long long room = room_in(*folder, &system);
        if (room >= most && system.f_type != TMPFS_MAGIC && !lock_is_on_network(*folder) &&
            access(*folder, W_OK | X_OK) == 0) {
            best = *folder;
            most = room;
        }
    }
    return best ? path_absolute(
                      text_format("llboot-%s/%s", path_name(path_home()), path_name(config->work)),
                      best)
                : NULL;
}

static void examine_folder(struct doctor *doctor, const char *name, const char *flag,
                           const char *folder, long long needed, long long files)
{
    const char *existing = path_existing_part(folder),
               *remedy = text_format("free some room, or give %s another folder", flag);
    struct statfs system;
    if (!path_is_folder(existing) || access(existing, W_OK | X_OK) != 0 ||
        statfs(existing, &system) != 0) {
        doctor_problem(
            doctor, SEVERITY_ERROR, name,
            text_format("the %s needs %s to be a folder that you may write to", name, existing),
            text_format("change its permissions, or give %s another folder", flag));
        return;
    }
    struct quota quota = quota_left(existing);
    long long room = (long long)system.f_bavail * system.f_bsize;
    long long inodes = MIN(system.f_files ? (long long)system.f_ffree : LLONG_MAX, quota.files);
    const char *detail =
        text_format("%s has %s free%s, and the %s needs about %s more", existing,
                    size_text(MIN(room, quota.bytes)), quota.bytes < room ? " in your quota" : "",
                    name, size_text(needed));
    room = MIN(room, quota.bytes);
    long long memory = doctor->config->host->resources.memory;
    if (system.f_type == TMPFS_MAGIC &&
        MIN(room, memory) < needed / 3 * 2) /* the estimates are at most half too high */
        doctor_problem(doctor, SEVERITY_ERROR, name,
                       text_format("%s is a tmpfs that can take %s, and the %s needs about %s",
                                   existing, size_text(MIN(room, memory)), name, size_text(needed)),
                       text_format("give %s a folder on a disk", flag));
    else if (room < needed) /* it is an estimate, so only a clear shortfall is refused */
        doctor_problem(doctor, room < needed / 2 ? SEVERITY_ERROR : SEVERITY_WARNING, name, detail,
                       remedy);
    else if (inodes < files)
        doctor_problem(doctor, SEVERITY_ERROR, name,
                       text_format("%s has room for only %lld more files%s, and the %s needs %lld",
                                   existing, inodes, inodes == quota.files ? " in your quota" : "",
                                   name, files),
                       remedy);
    else if (system.f_type == TMPFS_MAGIC && needed > doctor->config->memory / 4)
        doctor_problem(
            doctor, SEVERITY_WARNING, name,
            text_format("%s is a tmpfs, so the %s takes about %s of memory", existing, name,
                        size_text(needed)),
            text_format("give %s a folder on a disk, or lower --memory by that much", flag));
    else
        doctor_ok(doctor, name, detail);
}

/* NULL if it can change places with another folder. */
static const char *why_immovable(const char *folder)
{
    enum { MOUNT_ROOT = 0x2000 }; /* headers before Linux 5.8 have no name for it */
    struct statx own;
    struct stat parent;
    if (statx(AT_FDCWD, folder, 0, STATX_UID, &own) != 0 || stat(path_parent(folder), &parent) != 0)
        return NULL;
    if (own.stx_attributes & MOUNT_ROOT ||
        makedev(own.stx_dev_major, own.stx_dev_minor) != parent.st_dev)
        return "is a mount point";
    if (own.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND))
        return "is marked immutable";
    bool owns_one = geteuid() == 0 || geteuid() == own.stx_uid || geteuid() == parent.st_uid;
    return parent.st_mode & S_ISVTX && !owns_one
               ? "is someone else's, in a folder with the sticky bit"
               : NULL;
}

static void examine_prefix(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    struct diag found = {0};
    if (!prefix_is_replaceable(&(struct prefix){0}, doctor->plan, &found)) {
        doctor_problem(doctor, SEVERITY_ERROR, "prefix", found.messages.items[0].what,
                       found.messages.items[0].remedy);
        return;
    }
    long long needed = 0;
    LIST_EACH (component, config->components)
        needed += estimate(*component, TO_INSTALL) * debug_factor(config);
    /* The new toolchain is made beside the prefix, and then renamed to it. */
    const char *real = path_exists(config->prefix) ? path_real(config->prefix) : config->prefix;
    if (why_immovable(real))
        doctor_problem(doctor, SEVERITY_ERROR, "prefix",
                       text_format("the prefix %s %s, so it cannot be replaced in one move", real,
                                   why_immovable(real)),
                       "give --prefix a folder inside it");
    else
        examine_folder(doctor, "prefix", "--prefix", path_parent(real), needed, 0);
}

static void examine_memory(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    long long available = config->host->resources.memory;
    long long needed = 0;
    LIST_EACH (component, config->components)
        needed = MAX(needed, shipped_largest_peak(*component));
    if (available < needed)
        doctor_problem(
            doctor, available < needed / 2 ? SEVERITY_ERROR : SEVERITY_WARNING, "memory",
            text_format("%s of memory is available, and the largest compile needs about %s",
                        size_text(available), size_text(needed)),
            "stop other programs, or ask your scheduler for more");
    else if (config_optimizes(config, "bolt") && config->memory < BOLT_MEMORY)
        doctor_problem(
            doctor, SEVERITY_WARNING, "memory",
            text_format("the build has %s of memory, and BOLT can take %s or more in one process",
                        size_text(config->memory), size_text(BOLT_MEMORY)),
            "build where there is more, or leave bolt out of --optimize");
    else if (config->memory > available)
        doctor_problem(doctor, SEVERITY_WARNING, "memory",
                       text_format("memory is set to %s, and only %s is available",
                                   size_text(config->memory), size_text(available)),
                       "lower --memory, or leave it out");
    else
        doctor_ok(doctor, "memory",
                  text_format("%s for %ld job%s", size_text(config->memory), config->jobs,
                              plural((size_t)config->jobs)));
}

void examine_room(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    examine_folder(doctor, "work directory", "--work", config->work, work_estimate(config),
                   path_exists(config->tree) ? 0 : SOURCE_FILES);
    const char *better = doctor->for_slurm ? NULL : doctor_better_work(config);
    if (better)
        doctor_problem(doctor, SEVERITY_NOTE, "work directory",
                       text_format("%s is small or on a network, and a local disk has room",
                                   path_existing_part(config->work)),
                       text_format("use --work %s", shell_word(better)));
    examine_folder(doctor, "temporary folder", "TMPDIR",
                   path_absolute(path_temporary_folder(), NULL), GIB / 2, 0);
    if (plan_step_of(doctor->plan, STEP_INSTALL, NULL))
        examine_prefix(doctor);
}

void examine_node(struct doctor *doctor)
{
    examine_memory(doctor);
    examine_limits(doctor);
}
