#include "launcher/link.h"

#include "base/digest.h"
#include "base/units.h"
#include "launcher/techniques/prune.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define LINK_MEMORY (2 * GIB)
#define THINLTO_THREAD_MEMORY (GIB * 3 / 4)

/* One file for each different list. */
#define INPUTS_FOLDER "llboot-links"

/* The file in a line of --trace; NULL if it is a message. Linkers write FILE, ARCHIVE(MEMBER),
 * (ARCHIVE)MEMBER or -lNAME (FILE). */
static const char *traced_file(const char *line)
{
    const char *open = strrchr(line, '('), *close = strrchr(line, ')');
    if (path_exists(line) || !open || close < open)
        return path_exists(line) ? line : NULL;
    const char *file = *line == '(' || text_starts(line, "-l")
                           ? text_slice(open + 1, (size_t)(close - open - 1))
                           : text_slice(line, (size_t)(open - line));
    return (!close[1] || *line == '(') && path_exists(file) ? file : NULL;
}

/* Takes the trace out of the output. */
static void record_inputs(struct launch *launch, struct outcome *outcome)
{
    struct strings inputs = {0};
    struct buffer messages = {0};
    char *cursor = outcome->output;
    for (const char *line; (line = text_next_line(&cursor));) {
        const char *file = traced_file(line);
        if (file && *file == '/')
            strings_add_once(&inputs, file);
        else if (!file && !strstr(line, ": mode elf"))
            buffer_format(&messages, "%s\n", line);
    }
    outcome->output = buffer_text(&messages);
    const char *list = strings_join(inputs, "\n");
    if (outcome->status == 0 &&
        !file_write(path_join(INPUTS_FOLDER, digest_short(list)), list, &launch->diag))
        outcome->status = EXIT_FAILED;
}

/* All that a TableGen writes is made again when its time changes, though most changes to its
 * libraries leave it as it was. That cannot be told of one that loads them. */
static bool may_keep_its_time(const char *output, struct strings argv)
{
    LIST_EACH (word, argv)
        if (**word != '/' && **word != '-' && strstr(*word, ".so"))
            return false;
    return text_ends(output, "-tblgen") && text_starts(file_read("build.ninja", NULL), RESTAT_LINE);
}

/* --trace is older than --dependency-file, which the binutils of many clusters lack. GPUs' linkers
 * have neither, and read no library of the system. */
static struct outcome run_linker(struct launch *launch)
{
    const struct launcher_settings *budget = &launch->settings;
    struct strings argv = launch->record.argv;
    if (!prune_guard_link(&argv, &launch->diag))
        return (struct outcome){.status = EXIT_FAILED, .output = ""};
    bool traced = true;
    LIST_EACH (word, argv)
        traced &= !strings_match(STRINGS("--target=@(nvptx|amdgcn|spirv)*"), *word);
    if (traced)
        strings_add(&argv, "-Wl,--trace");
    /* Such a link is a compile of everything, for which lld would take every core that it sees. */
    bool thin = strings_have(argv, "-flto=thin") && strings_have(argv, "-fuse-ld=lld");
    long long threads =
        thin ? MAX(1, MIN(budget->jobs, (budget->memory - LINK_MEMORY) / THINLTO_THREAD_MEMORY))
             : 0;
    if (thin)
        strings_add(&argv, text_format("-Wl,--thinlto-jobs=%lld", threads));
    struct outcome outcome =
        launch_run(launch, argv, LINK_MEMORY + threads * THINLTO_THREAD_MEMORY);
    if (failure_of(&outcome) == FAILURE_MEMORY) {
        if (thin)
            argv.items[argv.count - 1] = "-Wl,--thinlto-jobs=1";
        outcome = launch_run(launch, argv, budget->memory);
    }
    if (outcome.status)
        prune_note_failed_link(outcome.output);
    if (traced)
        record_inputs(launch, &outcome);
    return outcome;
}

struct outcome link_program(struct launch *launch)
{
    const char *output = launch->invocation.object;
    const char *earlier = output && may_keep_its_time(output, launch->record.argv)
                              ? text_format("%s.earlier", output)
                              : NULL;
    if (!earlier || rename(output, earlier) != 0)
        return run_linker(launch);
    struct outcome outcome = run_linker(launch);
    if (outcome.status || !file_equal(earlier, output) || rename(earlier, output) != 0)
        unlink(earlier);
    return outcome;
}

struct strings link_inputs(const char *build)
{
    struct strings lists = path_glob(build, INPUTS_FOLDER "/*"), inputs = {0};
    LIST_EACH (list, lists) {
        const char *text = file_read(*list, NULL);
        strings_add_all(&inputs, text_split(text ? text : "", "\n"));
    }
    return inputs;
}
