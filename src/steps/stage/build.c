/* The steps that are CMake and Ninja. */
#include "steps/action.h"

#include "base/digest.h"
#include "steps/stage/folder.h"
#include "steps/stage/outside.h"
#include "steps/stage/stored.h"

static bool recover_configure(const struct plan *plan, const struct step *step, struct diag *diag)
{
    return empty_cmake_cache(plan_stage(plan, step->stage)->folder, diag);
}

static bool conclude_configure(const struct plan *plan, const struct step *step,
                               struct aftermath *aftermath, struct diag *diag)
{
    (void)aftermath;
    return stage_remove_dead_outputs(plan_stage(plan, step->stage)->folder, plan->ninja, diag);
}

/* A system's files can be updated while a stage reads them. */
static bool conclude_target(const struct plan *plan, const struct step *step,
                            struct aftermath *aftermath, struct diag *diag)
{
    (void)diag;
    aftermath->again = prepare_action.outdated(plan, step);
    return true;
}

/* Which of the system's files count is known only now. */
static bool conclude_build(const struct plan *plan, const struct step *step,
                           struct aftermath *aftermath, struct diag *diag)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    struct index system = outside_system_files(stage->folder);
    conclude_target(plan, step, aftermath, diag);
    aftermath->result = digest_short(text_format("%s %s", aftermath->key, index_digest(&system)));
    if (stage->storable && !aftermath->again)
        stage_into_store(plan, stage, aftermath->key, aftermath->result, diag);
    return true;
}

const struct action configure_action = {.recover = recover_configure,
                                        .conclude = conclude_configure};
const struct action target_action = {.conclude = conclude_target};
const struct action build_action = {.conclude = conclude_build};
