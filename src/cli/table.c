#include "cli/table.h"

#include "cli/commands.h"

#include <stdint.h>

#define JSON_FLAG                                                                                  \
    {                                                                                              \
        "json", NULL, "print JSON"                                                                 \
    }
#define MARKDOWN_FLAG                                                                              \
    {                                                                                              \
        "markdown", NULL, "print Markdown"                                                         \
    }
#define REPLACE_FLAG                                                                               \
    {                                                                                              \
        "replace", NULL,                                                                           \
            "install even if the prefix then loses components, GPUs or its major version"          \
    }
#define VERDICT_FLAGS                                                                              \
    JSON_FLAG, MARKDOWN_FLAG, {"junit", NULL, "print JUnit XML"},                                  \
    {                                                                                              \
        "details", NULL, "show each failure's output, and the command that repeats it"             \
    }
#define POLICY_KEYS "max_failed known ignore ignore_timeouts baseline"

const struct subcommand subcommands[] = {
    {"build", "", "Fetch, bootstrap, test, install and verify. Run again, it resumes.",
     command_build, .takes_recipe = true, .downloads = true,
     .flags = {{"only", "STEP", "run just this step"},
               {"until", "STEP", "stop after this step"},
               {"target", "LIST", "stop after these Ninja targets of the last stage"},
               {"plain", NULL, "print lines, even on a terminal"},
               REPLACE_FLAG}},
    {"submit", "", "Fetch, then queue the rest of the build as Slurm jobs.", command_submit,
     .takes_recipe = true, .downloads = true,
     .flags = {{"script", NULL, "print a shell script that does so"}, REPLACE_FLAG}},
    {"worker", "", "Compile on this node for a build that has it in --distcc.", command_worker,
     .recipe_keys = "work jobs memory",
     .flags = {{"allow", "HOST", "the node that runs the build; no other is served"},
               {"port", "N", "where to listen (default: 3632); 0 is any free port"}}},
    {"plan", "", "Show what `build` would do. Nothing is downloaded or written.", command_plan,
     .takes_recipe = true,
     .flags = {JSON_FLAG, {"script", NULL, "print the same work as a shell script"}, REPLACE_FLAG}},
    {"fetch", "", "Only get the source, so that `build --offline` needs no network.", command_fetch,
     .takes_recipe = true, .downloads = true},
    {"doctor", "", "Check that this machine can do the recipe.", command_doctor,
     .takes_recipe = true, .flags = {JSON_FLAG, REPLACE_FLAG}},
    {"gpus", "", "Show which GPUs were found, how a list is read, and what LLVM serves.",
     command_gpus, .takes_recipe = true, .flags = {JSON_FLAG}},
    {"try", "[BASE]", "Find out which tests a change breaks, in a checkout or as patches.",
     command_try, 0, 1, .takes_recipe = true, .downloads = true, .for_checkout = true,
     .flags = {JSON_FLAG, MARKDOWN_FLAG, {"junit", "FILE", "also write JUnit XML"}}},
    {"bisect", "[GOOD BAD]", "Find the first bad commit, or the first bad one of the patches.",
     command_bisect, 0, 2, .takes_recipe = true, .downloads = true, .for_checkout = true,
     .flags = {{"test", "NAME|PATH",
                "a test that fails; it may repeat (default: the last run's new failures)", true},
               {"run", "SCRIPT",
                "or a script that fails, with $CC and $CXX; exit 125 skips a commit"},
               JSON_FLAG}},
    {"history", "[TEST]", "List past runs, or show when a test began to fail.", command_history, 0,
     1, .takes_recipe = true, .for_checkout = true, .flags = {JSON_FLAG}},
    {"test", "[COMPONENT|TEST...]",
     "Run lit suites or single tests in a work directory, after building what was edited.",
     command_test, 0, SIZE_MAX, .takes_recipe = true,
     .flags = {{"filter", "REGEX", "only tests whose name matches; the results are not stored"},
               {"rerun-failed", NULL, "only the tests that failed last time"},
               VERDICT_FLAGS}},
    {"judge", "[FILE...]",
     "Judge lit's JSON, JUnit XML or logs from any build; - is standard input.", command_judge, 0,
     SIZE_MAX, .recipe_keys = POLICY_KEYS " llvm work",
     .flags = {{"expect", "SUITES", "suites that must be there, or the results are incomplete"},
               {"expect-tests", "N", "with fewer tests than this, the results are incomplete"},
               {"accept", "FILE", "add the failures to this list of known ones; - prints it"},
               VERDICT_FLAGS}},
    {"diff", "OLD NEW",
     "List what differs between two results or commits, or two installs or archives.", command_diff,
     2, 2, .for_checkout = true, .recipe_keys = "work", .flags = {JSON_FLAG, MARKDOWN_FLAG}},
    {"verify", "PREFIX", "Prove that an installed toolchain works.", command_verify, 1, 1,
     .recipe_keys = POLICY_KEYS " test_timeout jobs",
     .flags = {{"with", "DIR", "also build and test this CMake project"},
               {"suite", "DIR",
                "also run these self-checking programs on every device, and judge them"},
               {"details", NULL, "show the output of each of those that failed"},
               {"results", "FILE", "write the suite's and the table's results, for judge and diff"},
               {"record", "FILE",
                "only enter such results, from a GPU node, in the install's table"},
               {"bundle", "FILE", "pack the offload programs, to run on a GPU node: NAME.tar.xz"},
               {"replace", NULL, "overwrite a bundle of that name"},
               JSON_FLAG}},
    {"package", "[PREFIX]", "Pack an install into an archive that works wherever it is unpacked.",
     command_package, 0, 1, .takes_recipe = true,
     .flags = {{"output", "FILE|DIR",
                "NAME.tar.zst, NAME.tar.xz, or a folder (default: the current one)"},
               {"replace", NULL, "overwrite another archive of that name"},
               JSON_FLAG}},
    {"rollback", "[PREFIX]", "Bring back the install that the last one replaced.", command_rollback,
     0, 1, .takes_recipe = true},
    {"list", "", "Show your work directories and installs, with their sizes.", command_list,
     .recipe_keys = "cache", .flags = {JSON_FLAG}},
    {"status", "[WORK|PREFIX]", "Show where a build stands, or how an install was made.",
     command_status, 0, 1, .takes_recipe = true, .flags = {JSON_FLAG}},
    {"report", "[WORK]", "Show what a build did: time, memory, disk and the checks.",
     command_report, 0, 1, .takes_recipe = true,
     .flags = {JSON_FLAG,
               MARKDOWN_FLAG,
               {"html", NULL, "print one self-contained page"},
               {"cores", "N",
                "replay it on that many cores and --memory, and show its critical path"}}},
    {"clean", "",
     "Remove a work directory, and the install that it replaced. Downloads and the new one stay.",
     command_clean, .takes_recipe = true,
     .flags = {{"headers", NULL, "remove only the precompiled headers; no finished work is lost"},
               {"store", "[DIR]",
                "empty the store of finished stages, and leave the work directory"}}},
    {"init", "", "Write a commented recipe from what is on this machine.", command_init,
     .takes_recipe = true,
     .flags = {{"output", "FILE", "where to write it (default: llboot.yaml); - prints it"}}},
    {"import", "FILE.eb", "Turn an EasyBuild easyconfig of LLVM into a recipe.", command_import, 1,
     1, .flags = {{"output", "FILE", "write it there, and not to standard output"}}},
    {"generate", "man|bash|zsh|schema",
     "Print the man page, a shell's completions, or the JSON Schema of recipes.", command_generate,
     1, 1},
    {"step", "ID", "Run one step of a stored plan; `build` and `plan --script` call this.",
     command_step, 1, 1, .recipe_keys = "work",
     .flags = {{"plan", "FILE", "for the ID setup: the plan to store; - is standard input"}}},
    {"job", "NAME", "Do one submitted Slurm job; Slurm calls this.", command_job, 1, 1,
     .recipe_keys = "work",
     .flags = {{"plan", "FILE", "for the NAME freeze: the plan to submit; - is standard input"}}},
    {NULL},
};
