/* The steps that are CMake and Ninja. */
#include "steps/action.h"

#include "base/digest.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/folder.h"
#include "steps/stage/order.h"
#include "steps/stage/outside.h"
#include "steps/stage/pruned.h"
#include "steps/stage/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool recover_configure(const struct plan *plan, const struct step *step, struct diag *diag)
{
    return empty_cmake_cache(plan_stage(plan, step->stage)->folder, diag);
}

/* On a full disk, CMake can leave a file cut short or unwritten and still exit with 0. It did not
 * if its largest file still fits. Only a write shows a quota. */
static bool had_room(const char *stage, struct diag *diag)
{
    char *path = path_join(stage, "llboot-room");
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    errno = file < 0
                ? errno
                : posix_fallocate(file, 0, file_size(path_join(stage, "build.ninja")) + 64 * 1024L);
    bool ok = !errno || diag_errno(diag, "be sure of CMake's files in", stage);
    close(file);
    unlink(path);
    return ok;
}

static bool conclude_configure(const struct plan *plan, const struct step *step,
                               struct aftermath *aftermath, struct diag *diag)
{
    (void)aftermath;
    const struct stage *stage = plan_stage(plan, step->stage);
    return had_room(stage->folder, diag) &&
           stage_remove_dead_outputs(stage->folder, plan->ninja, diag) &&
           order_by_longest_path(plan, stage, diag);
}

/* A system's files can be updated while a stage reads them. */
static bool conclude_target(const struct plan *plan, const struct step *step,
                            struct aftermath *aftermath, struct diag *diag)
{
    aftermath->again = prepare_action.outdated(plan, step);
    return stage_fill_empty_depfiles(plan_stage(plan, step->stage)->folder, diag);
}

/* Which of the system's files count is known only now. */
static bool conclude_build(const struct plan *plan, const struct step *step,
                           struct aftermath *aftermath, struct diag *diag)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    struct index system = outside_system_files(stage->folder);
    if (!conclude_target(plan, step, aftermath, diag))
        return false;
    aftermath->result = digest_short(text_format("%s %s", aftermath->key, index_digest(&system)));
    if (!pruned_conclude(stage, aftermath->result, diag))
        return false;
    if (stage->storable && !aftermath->again)
        stage_into_store(plan, stage, aftermath->key, aftermath->result, diag);
    return true;
}

static const char *build_outdated(const struct plan *plan, const struct step *step)
{
    return pruned_outdated(plan_stage(plan, step->stage));
}

const struct action configure_action = {.recover = recover_configure,
                                        .conclude = conclude_configure};
const struct action target_action = {.conclude = conclude_target};
const struct action build_action = {.outdated = build_outdated, .conclude = conclude_build};
