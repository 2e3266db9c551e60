/* The step `compare`: stage 3's clang compiles that stage's own sources again, and must make the
 * objects that stage 2 made. */
#include "steps/action.h"

#include "base/digest.h"
#include "launcher/identity.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/compare/objects.h"
#include "steps/compare/replay.h"

#include "engine/fan_out.h"
#include "engine/tell.h"
#include "steps/source/sync.h"
#include "steps/stage/outside.h"

#include <sys/param.h>
#include <unistd.h>

/* A batch is one object, and 64 of those would be an eighth of the stage. */
enum { SAMPLE_OBJECTS = 64, SAMPLE_FILES = 128, PLAIN_FILES = 3, NAMES_SHOWN = 20 };

#define LINKED_PROGRAM "a program linked by each stage's lld"

struct comparison {
    struct replay replay;
    const char *circumstances; /* the compiler, and all that it reads */
    struct strings objects;    /* relative to the stage */
    struct strings plain;      /* what both stages also make with no technique */
    struct strings different;
};

/* It says that this compiler made this object, so a comparison that is killed goes on. */
static const char *receipt_for(const struct comparison *comparison, const char *object)
{
    const char *digest = digest_file(object);
    const struct record *record = record_read(object, NULL);
    const char *facts =
        text_format("%s %s %s %s", comparison->circumstances, object, digest ? digest : "missing",
                    record ? strings_join(record->argv, " ") : "");
    return text_format("%s/same/%s", comparison->replay.scratch, digest_short(facts));
}

static bool compare_object(const struct comparison *comparison, const char *object,
                           struct diag *diag)
{
    const char *receipt = receipt_for(comparison, object),
               *output = path_join(comparison->replay.scratch, object);
    if (path_exists(receipt))
        return true;
    const struct record *record = record_read(object, diag);
    if (!record || !folder_make(path_parent(output), diag) ||
        !replay_object(&comparison->replay, record, output, diag))
        return false;
    return !file_equal(object, output) ||
           (file_write(receipt, "", diag) && tree_remove(output, diag));
}

static const char *plain_output(const struct comparison *comparison, size_t index, int stage)
{
    return text_format("%s/by-stage%d.%zu", comparison->replay.scratch, stage, index);
}

/* Batches, precompiled headers or bitcode could hide a fault; and no object shows lld's. */
static bool make_plainly(const struct comparison *comparison, size_t index, int stage,
                         struct diag *diag)
{
    const struct replay *replay = &comparison->replay;
    const char *subject = comparison->plain.items[index],
               *output = plain_output(comparison, index, stage),
               *folder = stage == 2 ? replay->previous : replay->stage;
    if (text_equal(subject, LINKED_PROGRAM))
        return replay_link(replay, folder, output, diag);
    const struct record *record = record_read(subject, diag);
    return record && replay_plainly(replay, record, folder, output, diag);
}

/* What is made plainly takes longest, so it comes first, once for each stage. */
static bool compare_piece(const void *context, size_t index, struct diag *diag)
{
    const struct comparison *comparison = context;
    size_t plain_pieces = 2 * comparison->plain.count;
    return index < plain_pieces
               ? make_plainly(comparison, index / 2, 2 + (int)(index % 2), diag)
               : compare_object(comparison, comparison->objects.items[index - plain_pieces], diag);
}

static bool compare_all(struct comparison *comparison)
{
    struct strings objects = comparison->objects, *plain = &comparison->plain;
    for (size_t i = 0; i < MIN(PLAIN_FILES, objects.count); i++)
        strings_add(plain, objects.items[i]);
    if (path_exists("bin/ld.lld"))
        strings_add(plain, LINKED_PROGRAM);
    if (!fan_out(2 * plain->count + objects.count, comparison->replay.settings.jobs, compare_piece,
                 comparison))
        return false;
    LIST_EACH (object, objects)
        if (!path_exists(receipt_for(comparison, *object)))
            strings_add(&comparison->different, *object);
    for (size_t i = 0; i < plain->count; i++)
        if (!file_equal(plain_output(comparison, i, 2), plain_output(comparison, i, 3)))
            strings_add_once(&comparison->different, plain->items[i]);
    return true;
}

static enum exit_code conclude(const struct comparison *comparison, size_t total, const char *path,
                               struct diag *diag)
{
    struct strings different = comparison->different;
    json_object *stored = stored_new("compare");
    json_put_int(stored, "compared", (long long)comparison->objects.count);
    json_put_int(stored, "objects", (long long)total);
    json_put_strings(stored, "different", different);
    if (!stored_write(path, stored, diag))
        return EXIT_FAILED;
    const char *extent =
        text_format("%zu of %zu objects compared", comparison->objects.count, total);
    if (comparison->objects.count && !different.count) {
        tell(text_format("compare: %s, all identical", extent));
        return EXIT_OK;
    }
    if (!different.count) {
        diag_error(diag, NULL, "%s, which proves nothing", extent);
        diag_remedy(diag, "do not replace CMake's compiler launcher, or use --compare none");
        return EXIT_CHECK_FAILED;
    }
    different.count = MIN(different.count, NAMES_SHOWN);
    diag_error(diag, NULL,
               "stages 2 and 3 differ: %s, and these are not the same (%zu in all):\n  %s", extent,
               comparison->different.count, strings_join(different, "\n  "));
    diag_remedy(diag,
                "one of the two compilers is miscompiled. Stage 2's objects are in %s, and stage "
                "3's in %s; try --batch none --pch off, or another host compiler",
                comparison->replay.stage, comparison->replay.scratch);
    return EXIT_CHECK_FAILED;
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const char *work = plan->work, *previous = plan_last_stage(plan)->previous,
               *stage = plan_last_stage(plan)->folder;
    const char *path = path_join(work, COMPARE_FILE), *scratch = path_join(work, "compare"),
               *headers = path_join(scratch, PCH_FOLDER);
    const char *resources =
        process_ask(STRINGS(path_join(previous, "bin/clang"), "-print-resource-dir"));
    /* A clang finds its own headers and libc++'s beside itself, and their paths reach objects
     * through assertions and debug information. */
    struct strings extra_flags =
        STRINGS("-resource-dir", resources, "-ccc-install-dir",
                path_real(path_join(previous, "bin")), "-fdiscard-value-names");
    struct comparison comparison = {
        .replay = {launcher_settings_of(plan), previous, stage, scratch, extra_flags},
    };
    const char *compiler = compiler_identity(work, path_join(stage, "bin/clang"));
    if (!resources || !compiler || chdir(stage) != 0) {
        diag_error(diag, NULL, "the clang of stage 2 or 3 is missing, or does not start");
        return EXIT_FAILED;
    }
    struct strings circumstances = STRINGS(compiler, sync_digest(work), outside_digest(stage));
    strings_add_all(&circumstances, step->env);
    comparison.circumstances = strings_join(circumstances, "\n");
    struct strings objects =
        objects_of_target(plan->ninja, plan_last_stage(plan)->targets.items[0]);
    comparison.objects =
        text_equal(plan->compare, "all")
            ? objects_sample(objects, objects.count)
            : objects_holding(objects_sample(objects, SAMPLE_OBJECTS), SAMPLE_FILES);
    bool ok = tree_remove(path, diag) && tree_remove(headers, diag) && folder_make(headers, diag) &&
              compare_all(&comparison);
    return tree_remove(headers, diag) && ok ? conclude(&comparison, objects.count, path, diag)
                                            : EXIT_FAILED;
}

const struct action compare_action = {run};
