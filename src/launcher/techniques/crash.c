/* When GCC crashes, this keeps the preprocessed source and a script that compiles it, as clang does
 * by itself. */
#include "launcher/techniques/all.h"

#include "base/digest.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

static void keep_reproducer(struct launch *launch, const char *source, long long expected_memory)
{
    const char *folder = path_join(launch->settings.work, CRASH_FOLDER);
    const char *stem =
        text_format("%s/%s-%s", folder, path_name(source), digest_short(launch->invocation.object));
    const char *preprocessed = text_format("%s.%s", stem, text_ends(source, ".c") ? "i" : "ii");

    struct strings preprocess = invocation_command(&launch->invocation, source, preprocessed, NULL);
    strings_add(&preprocess, "-E");
    if (!folder_make(folder, &launch->diag) ||
        launch_run(launch, preprocess, expected_memory).status)
        return;
    struct strings repeat =
        invocation_command(&launch->invocation, preprocessed, "/dev/null", NULL);
    const char *script = text_format("#!/bin/sh\n%s\n", shell_command(repeat));
    file_write_bytes(text_format("%s.sh", stem), script, strlen(script), 0777, &launch->diag);
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    struct outcome outcome = chain_compile(launch, unit, next);
    if (outcome.status && unit->members.count == 1 && !unit->header &&
        strstr(outcome.output, "internal compiler error"))
        keep_reproducer(launch, unit->source, unit->memory);
    return outcome;
}

const struct technique crash_technique = {"crash", .compile = compile};
