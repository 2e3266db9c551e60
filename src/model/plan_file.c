#include "model/plan_file.h"

#include "model/plan_format_1.h"
#include "os/stored.h"

#include <stdlib.h>

static const struct field step_fields[] = {
    FIELD(step, id),
    FIELD(step, stage),
    FIELD(step, component),
    FIELD(step, argv),
    FIELD(step, env),
    FIELD(step, needs),
    FIELD(step, after),
    FIELD(step, inputs),
    FIELD(step, watch),
    FIELD(step, outputs),
    FIELD(step, seconds),
    FIELD(step, go_on),
    {0},
};

const struct field shortcut_fields[] = {
    FIELD(shortcut, links),
    FIELD(shortcut, outputs),
    FIELD(shortcut, with),
    FIELD(shortcut, flags),
    {0},
};

const struct field stage_fields[] = {
    FIELD(stage, name),
    FIELD(stage, number),
    FIELD(stage, folder),
    FIELD(stage, final),
    FIELD(stage, instrumented),
    FIELD(stage, storable),
    FIELD(stage, exact),
    FIELD(stage, previous),
    FIELD(stage, cc),
    FIELD(stage, cxx),
    FIELD(stage, by_gcc),
    FIELD(stage, projects),
    FIELD(stage, runtimes),
    FIELD(stage, targets),
    FIELD(stage, batch),
    FIELD(stage, pch),
    FIELD(stage, pruned),
    FIELD(stage, cmake),
    FIELD(stage, gcc_folder),
    FIELD(stage, sysroot),
    FIELD(stage, pins_flang),
    FIELD(stage, environment),
    FIELD(stage, techniques),
    FIELD(stage, hidden_inputs),
    LIST_FIELD(stage, shortcuts, shortcut_fields),
    {0},
};

const struct field origin_fields[] = {
    FIELD(origin, kind), FIELD(origin, location), FIELD(origin, name), FIELD(origin, sha256), {0},
};

static const struct field patch_fields[] = {
    FIELD(patch, name),
    FIELD(patch, text),
    FIELD(patch, shipped),
    {0},
};

static const struct field sources_fields[] = {
    FIELD(sources, folder),
    FIELD(sources, repository),
    FIELD(sources, commit),
    FIELD(sources, head),
    LIST_FIELD(sources, origins, origin_fields),
    LIST_FIELD(sources, patches, patch_fields),
    {0},
};

const struct field test_run_fields[] = {
    FIELD(test_run, component), FIELD(test_run, folder),        FIELD(test_run, target),
    FIELD(test_run, suites),    FIELD(test_run, timeout),       FIELD(test_run, time_limit),
    FIELD(test_run, cuda_path), FIELD(test_run, driver_config), {0},
};

const struct field criteria_fields[] = {
    FIELD(criteria, max_failed),
    FIELD(criteria, known),
    FIELD(criteria, ignore),
    FIELD(criteria, ignore_timeouts),
    FIELD(criteria, baseline),
    FIELD(criteria, shipped_known),
    {0},
};

const struct field installation_fields[] = {
    FIELD(installation, cmake),
    FIELD(installation, python),
    FIELD(installation, host_cc),
    FIELD(installation, host_cxx),
    FIELD(installation, host_version),
    FIELD(installation, clang_root),
    FIELD(installation, gcc_folder),
    FIELD(installation, gcc_libraries),
    FIELD(installation, gcc_module),
    FIELD(installation, sysroot),
    FIELD(installation, loader),
    FIELD(installation, cuda_path),
    FIELD(installation, rocm_path),
    FIELD(installation, device_architectures),
    FIELD(installation, toolkit_modules),
    FIELD(installation, batch),
    FIELD(installation, pch),
    FIELD(installation, glibc),
    FIELD(installation, strip),
    FIELD(installation, distribution),
    {0},
};

const struct field probes_fields[] = {
    FIELD(probes, files), FIELD(probes, configure), FIELD(probes, variables),
    FIELD(probes, cpu),   FIELD(probes, backend),   {0},
};

static const struct field optimization_fields[] = {
    FIELD(optimization, ways),         FIELD(optimization, profile),
    FIELD(optimization, train),        FIELD(optimization, profile_traits),
    FIELD(optimization, always_boost), {0},
};

static const struct field slurm_job_fields[] = {
    FIELD(slurm_job, name),  FIELD(slurm_job, after),
    FIELD(slurm_job, array), FIELD(slurm_job, sbatch),
    FIELD(slurm_job, until), FIELD(slurm_job, prepare),
    FIELD(slurm_job, test),  {0},
};

static const struct field gpu_lists_fields[] = {
    FIELD(gpu_lists, nvptx),
    FIELD(gpu_lists, amdgpu),
    {0},
};

static const struct field plan_fields[] = {
    FIELD(plan, llvm_version),
    FIELD(plan, preset),
    FIELD(plan, work),
    FIELD(plan, prefix),
    FIELD(plan, cache),
    FIELD(plan, source),
    FIELD(plan, triple),
    FIELD(plan, cpu),
    FIELD(plan, variant),
    FIELD(plan, ninja),
    FIELD(plan, targets),
    FIELD(plan, components),
    FIELD(plan, switches),
    FIELD(plan, tests),
    FIELD(plan, partial),
    FIELD(plan, fortran_offload),
    FIELD(plan, compare),
    FIELD(plan, jobs),
    FIELD(plan, memory),
    FIELD(plan, workers),
    FIELD(plan, keep_environment),
    FIELD(plan, workers_from_slurm),
    FIELD(plan, offline),
    FIELD(plan, ccache),
    FIELD(plan, incremental),
    FIELD(plan, replace),
    FIELD(plan, ccache_store),
    FIELD(plan, store),
    FIELD(plan, store_size),
    FIELD(plan, gathers_tests),
    FIELD(plan, from_format_1),
    STRUCT_FIELD(plan, gpus, gpu_lists_fields),
    STRUCT_FIELD(plan, sources, sources_fields),
    STRUCT_FIELD(plan, optimization, optimization_fields),
    STRUCT_FIELD(plan, probes, probes_fields),
    STRUCT_FIELD(plan, criteria, criteria_fields),
    STRUCT_FIELD(plan, installation, installation_fields),
    LIST_FIELD(plan, steps, step_fields),
    LIST_FIELD(plan, slurm, slurm_job_fields),
    {0},
};

json_object *choices_to_json(struct choices choices)
{
    json_object *object = json_new();
    LIST_EACH (choice, choices)
        json_put_strings(object, choice->key, choice->values);
    return object;
}

struct choices choices_from_json(json_object *object)
{
    struct choices choices = {0};
    struct strings keys = json_keys(object);
    LIST_EACH (key, keys)
        *LIST_ADD(choices) = (struct choice){*key, json_strings(object, *key)};
    return choices;
}

json_object *plan_to_json(const struct plan *plan)
{
    json_object *json = fields_write(stored_new("plan"), plan_fields, plan),
                *stages = json_put_array(json, "stages"),
                *runs = json_put_object(json, "test_runs"),
                *limits = json_put_object(json, "max_failed");
    LIST_EACH (stage, plan->stages)
        fields_write(stage->instrumented ? json_put_object(json, "instrumented_stage")
                                         : json_append_object(stages),
                     stage_fields, stage);
    LIST_EACH (run, plan->test_runs)
        fields_write(json_put_object(runs, run->component), test_run_fields, run);
    JSON_EACH (step, json_get(json, "steps"))
        json_put_text(step, "kind", step_kinds[plan->steps.items[step_index].kind].name);
    json_put(json, "recipe", choices_to_json(plan->recipe));

    /* Only for those who read `plan --json`. */
    json_put_strings(json, "optimize", plan->optimization.ways);
    LIST_EACH (limit, plan->criteria.max_failed)
        json_put_int(limits, limit->name, strtoll(limit->value, NULL, 10));
    if (!plan->fortran_offload.count)
        json_put(json, "fortran_offload", NULL);
    return json;
}

static bool is_whole(const struct plan *plan)
{
    bool whole = plan->work && plan->llvm_version && plan->stages.count;
    LIST_EACH (stage, plan->stages)
        whole = whole && stage->name && stage->folder;
    LIST_EACH (step, plan->steps) {
        whole = whole && step->kind < STEP_KIND_COUNT && step->id && step->argv.count &&
                (!step->stage || plan_stage(plan, step->stage));
        struct strings earlier = {0};
        strings_add_all(&earlier, step->needs);
        strings_add_all(&earlier, step->after);
        LIST_EACH (id, earlier)
            whole = whole && plan_step(plan, *id) && plan_step(plan, *id) < step;
    }
    return whole;
}

struct plan *plan_read(const char *path, struct diag *diag)
{
    json_object *json = stored_read(path, "plan", diag);
    if (!json)
        return NULL;
    if (json_int(json, "format") == 1)
        plan_migrate_format_1(json);
    struct plan *plan = NEW(struct plan);
    fields_read(json, plan_fields, plan);
    JSON_EACH (stage, json_get(json, "stages")) {
        if (stage_index == 1 && json_get(json, "instrumented_stage"))
            fields_read(json_get(json, "instrumented_stage"), stage_fields, LIST_ADD(plan->stages));
        fields_read(stage, stage_fields, LIST_ADD(plan->stages));
    }
    struct strings components = json_keys(json_get(json, "test_runs"));
    LIST_EACH (component, components)
        fields_read(json_get(json_get(json, "test_runs"), *component), test_run_fields,
                    LIST_ADD(plan->test_runs));
    JSON_EACH (step, json_get(json, "steps")) {
        enum step_kind *kind = &plan->steps.items[step_index].kind;
        while (*kind < STEP_KIND_COUNT &&
               !text_equal(step_kinds[*kind].name, json_text(step, "kind")))
            ++*kind;
    }
    plan->recipe = choices_from_json(json_get(json, "recipe"));
    if (is_whole(plan))
        return plan;
    diag_error(diag, path, "this plan is damaged");
    diag_remedy(diag, "run `llboot build` with its recipe, which writes it anew");
    return NULL;
}
