#include "steps/compare/replay.h"

#include "base/data.h"
#include "base/units.h"
#include "engine/explain.h"
#include "launcher/techniques/precompile.h"
#include "launcher/unity.h"
#include "os/file.h"
#include "os/path.h"

static bool run(struct launch *launch, struct strings argv, struct diag *diag)
{
    struct outcome outcome = launch_run(launch, argv, launch->peak_before);
    return outcome.status == 0 ||
           diag_error(diag, NULL, "%s failed:\n%s", argv.items[0], explain_excerpt(outcome.output));
}

struct launch replay_launch(const struct replay *replay, const struct record *record,
                            const char *stage)
{
    struct launch launch = launch_of(replay->settings, record->argv);
    launch.peak_before = record->peak_memory;
    if (!launch.peak_before) /* the object came from the cache */
        launch.peak_before = launch_expected_peak(&launch, record->parts.items[0].members);
    launch.invocation.compiler =
        text_format("%s/bin/%s", stage, path_name(launch.invocation.compiler));
    strings_add_all(&launch.invocation.flags, replay->extra_flags);
    return launch;
}

static bool replay_part(const struct replay *replay, struct launch *launch, const struct part *part,
                        const char *output, struct diag *diag)
{
    struct strings argv = invocation_command(&launch->invocation, part->source, output, NULL);
    const char *header = part->precompiled;
    if (header) {
        /* clang would accept stage 2's, and so hide a fault in its own parser. */
        const char *stem = text_format("%s/" PCH_FOLDER "/%s", replay->scratch, path_name(header));
        if (precompile(launch, header, stem, launch->peak_before).status)
            return diag_error(diag, NULL, "%s cannot precompile %s, which stage 2 could",
                              launch->invocation.compiler, header);
        strings_add_all(&argv, STRINGS("-include-pch", text_format("%s.pch", stem)));
    }
    return run(launch, argv, diag);
}

bool replay_object(const struct replay *replay, const struct record *record, const char *output,
                   struct diag *diag)
{
    struct launch launch = replay_launch(replay, record, replay->stage);
    if (record->parts.count == 1)
        return replay_part(replay, &launch, record->parts.items, output, diag);
    struct strings objects = {0};
    bool ok = true;
    LIST_EACH (part, record->parts) {
        const char *object = text_format("%s.%zu", output, objects.count);
        strings_add(&objects, object);
        ok = ok && replay_part(replay, &launch, part, object, diag);
    }
    ok = ok &&
         run(&launch, unity_join_command(path_join(replay->previous, "bin/clang"), objects, output),
             diag);
    LIST_EACH (object, objects)
        ok = tree_remove(*object, diag) && ok;
    return ok;
}

bool replay_plainly(const struct replay *replay, const struct record *record, const char *stage,
                    const char *output, struct diag *diag)
{
    struct launch launch = replay_launch(replay, record, stage);
    struct strings members = record->parts.items[0].members;
    strings_add(&launch.invocation.flags, "-fno-lto");
    return run(&launch, invocation_command(&launch.invocation, members.items[0], output, NULL),
               diag);
}

bool replay_link(const struct replay *replay, const char *stage, const char *output,
                 struct diag *diag)
{
    struct launch launch = {.settings = replay->settings, .peak_before = GIB / 2};
    const char *source = path_join(replay->scratch, "hello.cpp");
    return file_write(source, data_text("share/verify/hello.cpp"), diag) &&
           run(&launch,
               STRINGS(path_join(replay->previous, "bin/clang++"), "-O2", "-pthread",
                       "-fuse-ld=lld", text_format("--ld-path=%s/bin/ld.lld", stage), source, "-o",
                       output),
               diag);
}
