#include "cli/commands.h"
#include "compile/launcher.h"
#include "compile/settings.h"
#include "os/path.h"
#include "run/lock.h"
#include "run/supervise.h"

#include <locale.h>
#include <stdint.h>

#define JSON_FLAG                                                                                  \
    {                                                                                              \
        "json", NULL, "print JSON"                                                                 \
    }
#define MARKDOWN_FLAG                                                                              \
    {                                                                                              \
        "markdown", NULL, "print Markdown"                                                         \
    }
#define VERDICT_FLAGS                                                                              \
    JSON_FLAG, MARKDOWN_FLAG, {"junit", NULL, "print JUnit XML"},                                  \
    {                                                                                              \
        "details", NULL, "show each failure's output, and the command that repeats it"             \
    }
#define POLICY_KEYS "max_failed known ignore ignore_timeouts baseline"

static const struct subcommand commands[] = {
    {"build", "", "Fetch, bootstrap, test, install and verify. Run again, it resumes.",
     command_build, .takes_recipe = true,
     .flags = {{"only", "STEP", "run just this step"},
               {"until", "STEP", "stop after this step"},
               {"target", "LIST", "stop after these Ninja targets of the last stage"},
               {"plain", NULL, "print lines, even on a terminal"}}},
    {"plan", "", "Show what `build` would do. Nothing is downloaded or written.", command_plan,
     .takes_recipe = true,
     .flags = {JSON_FLAG, {"script", NULL, "print the same work as a shell script"}}},
    {"fetch", "", "Only get the source, so that `build --offline` needs no network.", command_fetch,
     .takes_recipe = true},
    {"doctor", "", "Check that this machine can do the recipe.", command_doctor,
     .takes_recipe = true, .flags = {JSON_FLAG}},
    {"gpus", "", "Show which GPUs were found, how a list is read, and what LLVM serves.",
     command_gpus, .takes_recipe = true, .flags = {JSON_FLAG}},
    {"test", "[COMPONENT...]", "Run lit suites in a built work directory, and judge them.",
     command_test, 0, SIZE_MAX, .takes_recipe = true,
     .flags = {{"filter", "REGEX", "only tests whose name matches; the results are not stored"},
               {"rerun-failed", NULL, "only the tests that failed last time"},
               VERDICT_FLAGS}},
    {"judge", "[FILE...]",
     "Judge lit's JSON, JUnit XML or logs from any build; - is standard input.", command_judge, 0,
     SIZE_MAX, .recipe_keys = POLICY_KEYS " llvm",
     .flags = {{"expect", "SUITES", "suites that must be there, or the results are incomplete"},
               {"accept", "FILE", "add the failures to this list of known ones; - prints it"},
               VERDICT_FLAGS}},
    {"diff", "OLD NEW", "List new failures, fixes and vanished tests between two results.",
     command_diff, 2, 2, .flags = {JSON_FLAG, MARKDOWN_FLAG}},
    {"verify", "PREFIX", "Prove that an installed toolchain works.", command_verify, 1, 1,
     .flags = {{"with", "DIR", "also build and test this CMake project"},
               {"bundle", "FILE", "pack the offload programs, to run on a GPU node: NAME.tar.xz"},
               JSON_FLAG}},
    {"package", "[PREFIX]", "Pack an install into an archive that works wherever it is unpacked.",
     command_package, 0, 1, .takes_recipe = true,
     .flags = {{"output", "FILE|DIR",
                "NAME.tar.zst, NAME.tar.xz, or a folder (default: the current one)"},
               JSON_FLAG}},
    {"status", "[WORK|PREFIX]", "Show where a build stands, or how an install was made.",
     command_status, 0, 1, .takes_recipe = true, .flags = {JSON_FLAG}},
    {"report", "[WORK]", "Show what a build did: time, memory, disk and the checks.",
     command_report, 0, 1, .takes_recipe = true, .flags = {JSON_FLAG, MARKDOWN_FLAG}},
    {"clean", "", "Remove a work directory. Downloads and the install stay.", command_clean,
     .takes_recipe = true,
     .flags = {{"headers", NULL, "remove only the precompiled headers; no finished work is lost"}}},
    {"step", "ID", "Run one step of a stored plan; `build` and `plan --script` call this.",
     command_step, 1, 1, .recipe_keys = "work",
     .flags = {{"plan", "FILE", "for the ID setup: the plan to store; - is standard input"}}},
};

static void print_overview(FILE *stream)
{
    fputs("usage: llboot COMMAND [FLAGS]\n\n"
          "Builds a tested LLVM toolchain from its source and a GCC.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`llboot COMMAND --help` lists a command's flags; `llboot --version` prints the "
          "version.\n"
          "Exit codes: 0 fine, 1 the job failed, 2 bad usage or input, 3 a check said no.\n",
          stream);
}

static enum exit_code dispatch(const char *name, struct strings words, struct diag *diag)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        strings_add(&names, commands[i].name);
        if (!text_equal(commands[i].name, name))
            continue;
        if (strings_have(words, "--help") || strings_have(words, "-h")) {
            arguments_print_help(&commands[i]);
            return EXIT_OK;
        }
        struct arguments arguments;
        return arguments_parse(&commands[i], words, &arguments, diag)
                   ? commands[i].run(&arguments, diag)
                   : EXIT_BAD_INPUT;
    }
    diag_error(diag, NULL, "there is no command '%s'", name);
    diag_suggest(diag, name, names);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *const *words = (const char *const *)argv;
    if (text_equal(path_name(argv[0]), LAUNCHER_NAME))
        return launcher_main(path_parent(path_parent(path_absolute(argv[0], NULL))),
                             strings_from(words + 1));

    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive converts file names to it */
    struct diag diag = {0};
    enum exit_code code = EXIT_OK;
    if (text_equal(argv[1], "--version"))
        puts("llboot " LLBOOT_VERSION);
    else if (text_equal(argv[1], "help") && argc > 2)
        code = dispatch(argv[2], STRINGS("--help"), &diag);
    else if (strings_have(STRINGS("--help", "-h", "help"), argv[1]))
        print_overview(stdout);
    else
        code = dispatch(argv[1], strings_from(words + 2), &diag);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        diag_errno(&diag, "write to", "standard output");
        code = code ? code : EXIT_JOB_FAILED;
    }
    diag_print(&diag, stderr);
    lock_release();
    if (supervise_stop_signal())
        supervise_die_of_signal();
    return (int)code;
}
