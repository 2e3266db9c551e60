#include "report/plan.h"

#include "base/table.h"
#include "base/units.h"
#include "engine/environment.h"
#include "host/gpu/spelling.h"
#include "model/plan_file.h"
#include "model/quirks.h"

static const char *listed(struct strings items)
{
    return items.count ? strings_join(items, ", ") : "none";
}

/* Offload's plugins follow the back ends, and not the lists. */
static const char *without_gpus(const struct plan *plan)
{
    struct strings makers = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (strings_have(plan->components, "offload") &&
            strings_have(plan->targets, vendors[vendor].backend))
            strings_add(&makers, vendors[vendor].maker);
    const char *built = llvm_has_quirk(plan->llvm_version, "device-runtimes-follow-the-back-ends")
                            ? "and device runtimes for %s are built, but not verified"
                            : "for %s are built, but no device runtime";
    return text_format("none, so %s; --cuda and --amdgpu name them",
                       makers.count ? text_format("the plugins %s",
                                                  text_format(built, strings_join(makers, " and ")))
                                    : "no GPU offload is built");
}

char *plan_headline(const struct plan *plan)
{
    struct strings gpus = {0};
    strings_add_all(&gpus, plan->gpus.nvptx);
    strings_add_all(&gpus, plan->gpus.amdgpu);
    size_t stages = (size_t)plan_last_stage(plan)->number, jobs = (size_t)plan->jobs;
    struct table table = {.align = "ll"};
    TABLE_ROW(table, "LLVM",
              text_format("%s in %zu stage%s: %s", plan->llvm_version, stages, plural(stages),
                          listed(plan->components)));
    if (plan->sources.commit)
        TABLE_ROW(table, "commit", plan->sources.commit);
    TABLE_ROW(table, "targets", listed(plan->targets));
    TABLE_ROW(table, "GPUs", gpus.count ? listed(gpus) : without_gpus(plan));
    LIST_EACH (gpu, plan->fortran_offload)
        TABLE_ROW(table, gpu == plan->fortran_offload.items ? "Fortran" : "",
                  text_format("on %s: %s", gpu->name, gpu->value));
    if (plan->optimization.ways.count)
        TABLE_ROW(table, "optimize", listed(plan->optimization.ways));
    TABLE_ROW(table, "tests", listed(plan->tests));
    TABLE_ROW(table, "work",
              text_format("%s, %zu job%s in %s", plan->work, jobs, plural(jobs),
                          size_text(plan->memory)));
    TABLE_ROW(table, "prefix", plan->prefix);
    struct buffer out = {0};
    table_render(&table, false, &out);
    return out.data;
}

char *plan_text(const struct plan *plan)
{
    struct buffer out = {0};
    buffer_add(&out, plan_headline(plan));
    LIST_EACH (stage, plan->stages) {
        struct strings parts = {0};
        strings_add_all(&parts, stage->projects);
        strings_add_all(&parts, stage->runtimes);
        if (!stage->instrumented)
            buffer_format(&out, "\nstage %lld: %s\n  by %s, %s%s\n", stage->number,
                          parts.count ? listed(parts) : "llvm", stage->cxx,
                          stage->batch ? "in batches" : "file by file",
                          stage->pch ? ", with precompiled headers" : "");
    }
    struct strings limits = {0};
    LIST_EACH (limit, plan->criteria.max_failed)
        strings_add(&limits, text_format("%s %s", limit->name, limit->value));
    buffer_format(&out, "\nfailures allowed: %s\n\nsteps:\n", listed(limits));
    LIST_EACH (step, plan->steps)
        buffer_format(&out, "  %s\n", step->id);
    return out.data;
}

char *plan_script(const struct plan *plan, const char *llboot)
{
    struct buffer out = {0};
    buffer_format(&out,
                  "#!/bin/sh\n# Builds LLVM %s as `llboot build` would, but one step at a time, "
                  "and with no journal\n# or store: each run does every step.\nset -eu\n\n",
                  plan->llvm_version);
    buffer_format(&out, "run() {\n    env -i %s \"$@\"\n}\nresult=0\n\n",
                  shell_command(environment_for(plan, NULL)));
    /* JSON never has a bare word alone on a line. */
    buffer_format(&out, "%s step setup --plan - <<'PLAN'\n%sPLAN\n", shell_word(llboot),
                  json_pretty(plan_to_json(plan)));
    LIST_EACH (step, plan->steps) {
        struct strings argv = {0};
        strings_add_all(&argv, step->env);
        strings_add_all(&argv, step->argv);
        buffer_format(&out, "\n# %s\n%s", step->id, step_has(step, ONLINE) ? "env " : "run ");
        LIST_EACH (word, argv)
            buffer_format(&out, "%s%s",
                          word == argv.items         ? ""
                          : text_starts(*word, "-D") ? " \\\n    "
                                                     : " ",
                          shell_word(*word));
        buffer_add(&out,
                   step->go_on ? " || { result=$?; [ $result = 3 ] || exit $result; }\n" : "\n");
    }
    buffer_add(&out, "\nexit $result\n");
    return out.data;
}
