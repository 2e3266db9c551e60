/* The commands on a work directory that exists. */
#include "cli/commands.h"

#include "base/table.h"
#include "base/units.h"
#include "cli/load.h"
#include "cluster/slurm.h"
#include "engine/store.h"
#include "engine/workdir.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "report/build.h"
#include "report/html.h"
#include "report/replay/replay.h"
#include "results/verdict.h"
#include "steps/clean.h"
#include "steps/prefix/prefix.h"
#include "steps/prefix/previous.h"

static void print_install(json_object *manifest, const struct offload_table *offload, bool as_json)
{
    if (offload->cells.count)
        fields_write(json_put_object(manifest, "offload"), offload_table_fields, offload);
    json_object_object_del(manifest, "files");
    json_object_object_del(manifest, "sha256");
    json_object_object_del(manifest, "programs");
    if (as_json) {
        fputs(json_pretty(manifest), stdout);
        return;
    }
    json_object *compare = json_get(manifest, "compare"), *tests = json_get(manifest, "tests"),
                *source = json_get(manifest, "source");
    struct strings gpus = json_strings(manifest, "device_architectures");
    LIST_EACH (gpu, gpus)
        *gpu = offload->cells.count ? text_format("%s (%s)", *gpu, table_summary(offload, *gpu))
                                    : *gpu;
    struct table table = {.align = "ll"};
    TABLE_ROW(table, "LLVM",
              text_format("%s: %s", json_text(manifest, "llvm_version"),
                          strings_join(json_strings(manifest, "components"), ", ")));
    TABLE_ROW(table, "source",
              json_text(source, "sha256")
                  ? text_format("%s, SHA-256 %s", json_text(source, "archive"),
                                json_text(source, "sha256"))
              : json_text(source, "folder") ? json_text(source, "folder")
                                            : "a git repository");
    if (json_text(source, "commit"))
        TABLE_ROW(table, "commit",
                  text_format("%s%s", json_text(source, "commit"),
                              json_flag(source, "modified") ? ", with changes" : ""));
    TABLE_ROW(table, "built",
              text_format("from %s %s; stages %zu, batch %s, pch %s",
                          json_text(manifest, "host_cc"), json_text(manifest, "host_version"),
                          json_count(json_get(manifest, "stages")), json_text(manifest, "batch"),
                          json_flag(manifest, "pch") ? "on" : "off"));
    struct strings cpu = json_strings(json_get(manifest, "recipe"), "cpu");
    TABLE_ROW(table, "CPU", cpu.count ? cpu.items[0] : "generic");
    if (json_count(json_get(manifest, "optimize")))
        TABLE_ROW(table, "optimized", strings_join(json_strings(manifest, "optimize"), ", "));
    struct strings restored = {0};
    JSON_EACH (stage, json_get(manifest, "stages"))
        if (json_flag(stage, "from_store"))
            strings_add(&restored, text_format("stage %s", json_text(stage, "number")));
    if (restored.count)
        TABLE_ROW(table, "from the store", strings_join(restored, ", "));
    TABLE_ROW(table, "GPU offload", gpus.count ? strings_join(gpus, ", ") : "none");
    TABLE_ROW(table, "compare",
              compare ? text_format("%lld of %lld objects identical", json_int(compare, "compared"),
                                    json_int(compare, "objects"))
                      : "not run");
    TABLE_ROW(table, "tests",
              tests && !json_get(tests, "total")
                  ? text_format("%s; the counts are in the archive's .json file",
                                json_text(tests, "verdict"))
              : tests
                  ? text_format("%s: %lld of %lld failed%s", json_text(tests, "verdict"),
                                json_int(tests, "failed"), json_int(tests, "total"),
                                json_flag(manifest, "installed_anyway") ? "; installed anyway" : "")
                  : "not run");
    struct buffer text = {0};
    table_render(&table, false, &text);
    buffer_add(&text, verdict_names_text(tests));
    buffer_add(&text, table_text(offload, false));
    fputs(text.data, stdout);
}

static enum exit_code show_build(const struct arguments *arguments, bool with_findings,
                                 struct diag *diag)
{
    const char *format = load_format(arguments, STRINGS("json", "markdown", "html"), diag);
    if (!format)
        return EXIT_BAD_INPUT;
    struct plan *plan = arguments->operands.count
                            ? workdir_plan(load_operand(arguments, OPT_WORK, diag), diag)
                            : load_stored_plan(arguments, diag);
    /* First, so that a build with no job left is never shown as it was before its end. */
    json_object *jobs = plan ? slurm_queued(plan->work) : NULL;
    json_object *status = plan ? build_status(plan, diag) : NULL;
    /* The store is there to be looked at before any build has started too. */
    const char *store = with_findings || (!plan && arguments->operands.count) ? NULL
                        : plan && !recipe_place(&arguments->flags, OPT_STORE)
                            ? plan->store
                            : load_store(arguments, &(struct diag){0});
    json_object *stored = store ? store_status(store) : NULL;
    if (!status) {
        if (!*format)
            fputs(store_text(stored), stdout);
        return EXIT_BAD_INPUT;
    }
    if (!with_findings)
        json_put(status, "store", stored);
    json_put(status, "slurm_jobs", jobs);
    if (json_count(jobs) && !json_text(status, "holder"))
        json_put_text(status, "state", "submitted");
    if (with_findings)
        build_add_findings(status, plan);
    fputs(text_equal(format, "json")   ? json_pretty(status)
          : text_equal(format, "html") ? build_html(status)
                                       : build_text(status, *format),
          stdout);
    return EXIT_OK;
}

enum exit_code command_status(const struct arguments *arguments, struct diag *diag)
{
    json_object *manifest =
        arguments->operands.count ? manifest_read(arguments->operands.items[0]) : NULL;
    if (!manifest)
        return show_build(arguments, false, diag);
    const char *prefix = load_operand(arguments, OPT_PREFIX, diag);
    struct offload_table offload = prefix_table(prefix);
    prefix_note_readers(prefix, diag);
    print_install(manifest, &offload, json_flag(arguments->own, "json"));
    return EXIT_OK;
}

static enum exit_code show_replay(const struct arguments *arguments, struct diag *diag)
{
    static const long long MEMORY_PER_CORE = 4 * GIB;
    enum { MOST_CORES = 1000000 };
    const char *typed = json_text(arguments->own, "cores"),
               *format = load_format(arguments, STRINGS("json", "markdown"), diag);
    long cores = 0;
    if (!text_to_count(typed, &cores) || !cores || cores > MOST_CORES) {
        diag_error(diag, "--cores", "'%s' is not a number of cores", typed);
        diag_remedy(diag, "give one from 1 to %d, as in --cores 64", MOST_CORES);
    }
    const char *work =
        !format || diag->failed || !load_format(arguments, STRINGS("cores", "html"), diag) ? NULL
        : arguments->operands.count ? load_operand(arguments, OPT_WORK, diag)
                                    : load_work(arguments, diag);
    if (!work)
        return EXIT_BAD_INPUT;
    long long chosen = recipe_number(&arguments->flags, OPT_MEMORY),
              memory = chosen ? chosen : cores * MEMORY_PER_CORE;
    bool is_ninjas = path_exists(path_join(work, ".ninja_log"));
    const struct plan *plan = is_ninjas ? NULL : workdir_plan(work, diag);
    json_object *replay =
        is_ninjas ? replay_ninja_folder(work, cores, memory)
        : plan ? replay_build(plan, cores, !chosen && cores == plan->jobs ? plan->memory : memory,
                              diag)
               : NULL;
    if (!replay)
        return EXIT_BAD_INPUT;
    fputs(text_equal(format, "json") ? json_pretty(replay) : replay_text(replay, *format), stdout);
    return EXIT_OK;
}

enum exit_code command_report(const struct arguments *arguments, struct diag *diag)
{
    return json_text(arguments->own, "cores") ? show_replay(arguments, diag)
                                              : show_build(arguments, true, diag);
}

static enum exit_code clean_store(const struct arguments *arguments, struct diag *diag)
{
    struct arguments named = *arguments;
    const char *typed = json_text(arguments->own, "store");
    if (!text_equal(typed, "true") && !recipe_set_flag(&named.flags, OPT_STORE, typed, diag))
        return EXIT_BAD_INPUT;
    const char *work = recipe_text(&named.flags, OPT_WORK);
    const struct plan *plan =
        work && text_equal(typed, "true") && !recipe_text(&named.flags, OPT_CACHE)
            ? workdir_plan(work, &(struct diag){0})
            : NULL;
    const char *store = plan && plan->store ? plan->store : load_store(&named, diag);
    long long freed;
    if (!store && !diag->failed) {
        diag_error(diag, NULL, "the store is off, so there is none to clean");
        diag_remedy(diag, "name its folder, as in `llboot clean --store DIR`");
    }
    if (!store)
        return EXIT_BAD_INPUT;
    if (!store_empty(store, &freed, diag))
        return EXIT_FAILED;
    printf("freed %s in %s\n", size_text(freed), store);
    return EXIT_OK;
}

enum exit_code command_clean(const struct arguments *arguments, struct diag *diag)
{
    if (!load_format(arguments, STRINGS("headers", "store"), diag))
        return EXIT_BAD_INPUT;
    /* With `--store off`, these are only the flags of a build. */
    const char *store = json_text(arguments->own, "store");
    if (store && !text_equal(store, "off"))

        return clean_store(arguments, diag);
    const char *work = load_work(arguments, diag);
    if (!work)
        return EXIT_BAD_INPUT;
    if (!folder_names(work).count) {
        printf("%s holds nothing to remove\n", work);
        return EXIT_OK;
    }
    long long freed, inner = 0, beside = 0;
    bool only_headers = json_flag(arguments->own, "headers");
    const char *bench = path_join(work, TRY_FOLDER);
    if (path_exists(path_join(bench, LOCK_FILE)) &&
        (load_claim(bench, diag) != EXIT_OK || !workdir_clean(bench, only_headers, &inner, diag)))
        return EXIT_FAILED;
    enum exit_code code = load_claim(work, diag);
    if (code != EXIT_OK)
        return code;
    const char *prefix =
        only_headers ? NULL
                     : json_text(stored_peek(path_join(work, RECEIPT_FILE), "manifest"), "prefix");
    if ((prefix && !previous_remove(prefix, &beside, diag)) ||
        !workdir_clean(work, only_headers, &freed, diag))
        return EXIT_FAILED;
    printf("freed %s in %s\n", size_text(freed + inner), work);
    if (beside)
        printf("freed %s of the install that %s held before\n", size_text(beside), prefix);
    return EXIT_OK;
}
