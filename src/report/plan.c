#include "report/plan.h"

#include "base/units.h"
#include "report/table.h"
#include "run/environment.h"

#include <string.h>

static const char *listed(struct strings items)
{
    return items.count ? strings_join(items, ", ") : "none";
}

char *plan_headline(json_object *plan)
{
    struct strings gpus = json_strings(json_get(plan, "gpus"), "nvptx");
    strings_add_all(&gpus, json_strings(json_get(plan, "gpus"), "amdgpu"));
    size_t stages = json_count(json_get(plan, "stages")), jobs = (size_t)json_int(plan, "jobs");
    struct table table = {.align = "ll"};
    TABLE_ROW(table, "LLVM",
              text_format("%s in %zu stage%s: %s", json_text(plan, "llvm_version"), stages,
                          plural(stages), listed(json_strings(plan, "components"))));
    TABLE_ROW(table, "targets", listed(json_strings(plan, "targets")));
    TABLE_ROW(table, "GPUs",
              gpus.count ? listed(gpus)
                         : "none, so no GPU offload is built; --cuda and --amdgpu name them");
    struct strings fortran = json_keys(json_get(plan, "fortran_offload"));
    LIST_EACH (gpu, fortran)
        TABLE_ROW(
            table, gpu == fortran.items ? "Fortran" : "",
            text_format("on %s: %s", *gpu, json_text(json_get(plan, "fortran_offload"), *gpu)));
    if (json_count(json_get(plan, "optimize")))
        TABLE_ROW(table, "optimize", listed(json_strings(plan, "optimize")));
    TABLE_ROW(table, "tests", listed(json_strings(plan, "tests")));
    TABLE_ROW(table, "work",
              text_format("%s, %zu job%s in %s", json_text(plan, "work"), jobs, plural(jobs),
                          size_text(json_int(plan, "memory"))));
    TABLE_ROW(table, "prefix", json_text(plan, "prefix"));
    struct buffer out = {0};
    table_render(&table, false, &out);
    return out.data;
}

char *plan_text(json_object *plan)
{
    struct buffer out = {0};
    buffer_add(&out, plan_headline(plan));
    JSON_EACH (stage, json_get(plan, "stages")) {
        struct strings parts = json_strings(stage, "projects");
        strings_add_all(&parts, json_strings(stage, "runtimes"));
        buffer_format(&out, "\nstage %lld: %s\n  by %s, %s%s\n", json_int(stage, "number"),
                      parts.count ? listed(parts) : "llvm", json_text(stage, "cxx"),
                      json_flag(stage, "batch") ? "in batches" : "file by file",
                      json_flag(stage, "pch") ? ", with precompiled headers" : "");
    }
    struct strings limits = json_keys(json_get(plan, "max_failed"));
    LIST_EACH (limit, limits)
        *limit = text_format("%s %lld", *limit, json_int(json_get(plan, "max_failed"), *limit));
    buffer_format(&out, "\nfailures allowed: %s\n\nsteps:\n", listed(limits));
    JSON_EACH (step, json_get(plan, "steps"))
        buffer_format(&out, "  %s\n", json_text(step, "id"));
    return out.data;
}

char *plan_script(json_object *plan, const char *llboot)
{
    struct strings environment = environment_for(plan, NULL);
    struct buffer out = {0};
    buffer_format(&out,
                  "#!/bin/sh\n# Builds LLVM %s as `llboot build` would, but with no journal: each "
                  "run does every step.\nset -eu\n\n",
                  json_text(plan, "llvm_version"));
    buffer_format(&out, "run() {\n    env -i %s \"$@\"\n}\nresult=0\n\n",
                  shell_command(environment));
    /* JSON never has a bare word alone on a line. */
    buffer_format(&out, "%s step setup --plan - <<'PLAN'\n%sPLAN\n", shell_word(llboot),
                  json_pretty(plan));
    JSON_EACH (step, json_get(plan, "steps")) {
        struct strings argv = json_strings(step, "env");
        strings_add_all(&argv, json_strings(step, "argv"));
        buffer_format(&out, "\n# %s\n%s", json_text(step, "id"),
                      json_flag(step, "online") ? "env " : "run ");
        LIST_EACH (word, argv)
            buffer_format(&out, "%s%s",
                          word == argv.items         ? ""
                          : text_starts(*word, "-D") ? " \\\n    "
                                                     : " ",
                          shell_word(*word));
        buffer_add(&out, json_flag(step, "go_on")
                             ? " || { result=$?; [ $result = 3 ] || exit $result; }\n"
                             : "\n");
    }
    buffer_add(&out, "\nexit $result\n");
    return out.data;
}
