/* The commands that look at a recipe and the machine, and build nothing. */
#include "cli/commands.h"

#include "base/table.h"
#include "cli/load.h"
#include "doctor/doctor.h"
#include "host/gpu/support.h"
#include "model/checks.h"
#include "model/plan_file.h"
#include "model/releases.h"
#include "os/path.h"
#include "report/plan.h"

enum exit_code command_plan(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    const char *format = load_format(arguments, STRINGS("json", "script"), diag);
    struct plan *plan = format ? load_plan(arguments, &config, diag) : NULL;
    if (!plan)
        return EXIT_BAD_INPUT;
    doctor_warn_of_toolkits(&config, diag);
    if (config.monorepo && !node_get(release_facts(config.llvm), "bootstrapped"))
        diag_note(diag, NULL,
                  "LLVM %s has never been bootstrapped with llboot; the manual's page Status says "
                  "what has",
                  config.llvm);
    if (text_equal(format, "json"))
        fputs(json_pretty(plan_to_json(plan)), stdout);
    else
        fputs(*format ? plan_script(plan, path_self()) : plan_text(plan), stdout);
    return EXIT_OK;
}

enum exit_code command_doctor(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct plan *plan = load_plan(arguments, &config, diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    json_object *checks = doctor_examine(&config, plan, diag);
    fputs(json_flag(arguments->own, "json") ? json_pretty(checks) : checks_text(checks, false),
          stdout);
    return diag->failed ? EXIT_CHECK_FAILED : EXIT_OK;
}

static void describe_source(json_object *vendor, const char *key, struct gpu_source source)
{
    json_object *entry = json_put_object(vendor, key);
    json_put_text(entry, "where", source.place);
    json_put_text(entry, "failure", source.failure);
    json_put_strings(entry, "as_spelled", source.words);
}

static const char *source_text(json_object *source)
{
    struct strings words = json_strings(source, "as_spelled");
    const char *where = json_text(source, "where");
    if (json_text(source, "failure"))
        return text_format("unknown, since %s failed: %s", where, json_text(source, "failure"));
    return where ? text_format("%s (from %s)", words.count ? strings_join(words, " ") : "nothing",
                               where)
                 : "nothing";
}

enum exit_code command_gpus(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    if (!load_config(arguments, &config, diag))
        return EXIT_BAD_INPUT;
    json_object *result = json_new();
    struct table table = {.align = "lll"};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        json_object *entry = json_put_object(result, vendors[vendor].json);
        describe_source(entry, "listed", config_gpu_list(&config, vendor));
        describe_source(entry, "present", config.host->present_gpus[vendor]);
        json_put_strings(entry, "chosen", config.gpus[vendor]);
        struct gpu_need need = {version_major(config.llvm), config_has(&config, "offload")};
        json_put_strings(entry, "supported", gpu_supported(vendor, need));
        TABLE_ROW(table, vendors[vendor].maker, "listed", source_text(json_get(entry, "listed")));
        TABLE_ROW(table, "", "in this machine", source_text(json_get(entry, "present")));
        TABLE_ROW(table, "", "built for",
                  config.gpus[vendor].count ? strings_join(config.gpus[vendor], " ") : "none");
        TABLE_ROW(
            table, "",
            text_format("LLVM %d %s", need.llvm, need.runtime ? "offloads to" : "compiles for"),
            strings_join(gpu_supported(vendor, need), " "));
    }
    struct buffer text = {0};
    table_render(&table, false, &text);
    fputs(json_flag(arguments->own, "json") ? json_pretty(result) : text.data, stdout);
    return EXIT_OK;
}
