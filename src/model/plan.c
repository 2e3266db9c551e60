#include "model/plan.h"

#include "model/requirements.h"
#include "os/path.h"

const struct step_kind_facts step_kinds[STEP_KIND_COUNT] = {
#define STEP_KIND(constant, name, version, traits, seconds, action)                                \
    {name, version, traits, seconds},
#include "model/step_kinds.def"
#undef STEP_KIND
};

struct step *plan_step(const struct plan *plan, const char *id)
{
    LIST_EACH (step, plan->steps)
        if (text_equal(step->id, id))
            return step;
    return NULL;
}

struct step *plan_step_of(const struct plan *plan, enum step_kind kind, const char *stage)
{
    LIST_EACH (step, plan->steps)
        if (step->kind == kind && (!stage || text_equal(step->stage, stage)))
            return step;
    return NULL;
}

struct stage *plan_stage(const struct plan *plan, const char *name)
{
    LIST_EACH (stage, plan->stages)
        if (text_equal(stage->name, name))
            return stage;
    return NULL;
}

struct test_run *plan_test_run(const struct plan *plan, const char *component)
{
    LIST_EACH (run, plan->test_runs)
        if (text_equal(run->component, component))
            return run;
    return NULL;
}

struct stage *plan_last_stage(const struct plan *plan)
{
    return &plan->stages.items[plan->stages.count - 1];
}

bool step_has(const struct step *step, enum step_trait trait)
{
    return step_kinds[step->kind].traits & trait;
}

bool plan_step_needs(const struct plan *plan, const struct step *step, const struct step *other)
{
    struct strings needs = STRINGS(step->id);
    for (size_t i = 0; i < needs.count; i++) {
        const struct step *needing = plan_step(plan, needs.items[i]);
        LIST_EACH (need, needing->needs)
            strings_add_once(&needs, *need);
    }
    return step != other && strings_have(needs, other->id);
}

long worker_jobs(const char *worker)
{
    long jobs;
    return text_to_count(path_name(worker), &jobs) ? jobs : 0;
}

long plan_ninja_jobs(const struct plan *plan)
{
    long jobs = (long)plan->jobs;
    LIST_EACH (worker, plan->workers)
        jobs += worker_jobs(*worker);
    return jobs;
}

void plan_tune(struct plan *plan, long long jobs, long long memory, struct strings workers)
{
    plan->jobs = jobs;
    plan->memory = memory;
    plan->workers = workers;
    LIST_EACH (step, plan->steps)
        if (step_has(step, NINJA))
            step->argv.items[step->argv.count - 1] = text_format("-j%ld", plan_ninja_jobs(plan));
}

bool stage_has_library(const struct stage *stage, const struct node *library)
{
    struct strings variables = node_words(library, "switch");
    LIST_EACH (variable, variables) {
        const char *value = pairs_get(stage->cmake, *variable);
        if (value && text_ends(value, "ON"))
            return true;
    }
    return false;
}

struct strings plan_libraries(const struct plan *plan)
{
    struct strings names = {0};
    LIST_EACH (library, requirement("libraries", NULL)->children)
        LIST_EACH (stage, plan->stages)
            if (stage_has_library(stage, library))
                strings_add_once(&names, library->key);
    return names;
}

const char *plan_in_users_paths(const struct plan *plan, const char *text)
{
    if (!text || !plan->sources.folder || plan->sources.commit ||
        (plan->sources.patches.count && !plan->sources.patches.items[0].shipped))
        return text;
    return text_replace(text, text_format("%s/", plan->source),
                        text_format("%s/", plan->sources.folder));
}

const char *plan_test_results(const struct plan *plan, const char *component)
{
    return text_format("%s/tests/%s.json", plan->work, component);
}

const char *plan_log(const struct plan *plan, const char *name)
{
    return text_format("%s/logs/%s.log", plan->work, name);
}
