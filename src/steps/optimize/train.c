#include "steps/optimize/train.h"

#include "base/data.h"
#include "base/digest.h"
#include "base/units.h"
#include "engine/explain.h"
#include "engine/fan_out.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/compare/objects.h"
#include "steps/compare/replay.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define TRAINING "stages/training.yaml"

struct training training_from(const char *way, const struct plan *plan, const struct step *step)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    return (struct training){way,           plan->work,      plan->ninja,
                             stage->folder, stage->previous, plan->optimization.train};
}

const char *training_key(const struct training *training, const char *subject)
{
    const char *digest = digest_file(subject),
               *program = training->program ? digest_file(training->program) : NULL;
    return text_format("%s %s", digest ? digest : "missing", program ? program : "sample");
}

static const char *receipt_path(const char *result)
{
    return text_format("%s.json", result);
}

bool training_is_done(const char *result, const char *key)
{
    json_object *receipt = stored_peek(receipt_path(result), "training");
    return text_equal(json_text(receipt, "key"), key) && path_exists(result) &&
           text_equal(json_text(receipt, "result"), digest_file(result));
}

bool training_mark_done(const char *result, const char *key, struct diag *diag)
{
    json_object *receipt = stored_new("training");
    json_put_text(receipt, "key", key);
    json_put_text(receipt, "result", digest_file(result));
    return stored_write(receipt_path(result), receipt, diag);
}

bool training_tool(struct strings argv, struct diag *diag)
{
    struct outcome outcome = process_capture(&(struct command){.argv = argv});
    printf("%s\n%s", shell_command(argv), outcome.output);
    if (outcome.signal == SIGKILL) {
        diag_error(diag, NULL, "%s was killed after it had taken %s of memory", argv.items[0],
                   size_text(outcome.peak_memory));
        return diag_remedy(diag, "the machine or the Slurm job most likely has no more; "
                                 "resume the build where there is more");
    }
    return outcome.status == 0 ||
           diag_error(diag, NULL, "%s failed with status %d:\n%s", argv.items[0], outcome.status,
                      explain_excerpt(outcome.output));
}

/* clang looks for its headers, libraries and .cfg files around its real place. */
static bool make_toolchain(const struct training *training, const char *root, struct diag *diag)
{
    const char *bin = path_join(root, "bin");
    bool ok = tree_remove(root, diag) &&
              file_copy(training->clang, path_join(bin, "clang"), 0777, diag) &&
              file_link("clang", path_join(bin, "clang++"), diag) &&
              file_link(training->lld, path_join(bin, "ld.lld"), diag) &&
              file_link(path_join(training->previous, "lib"), path_join(root, "lib"), diag) &&
              file_link(path_join(training->previous, "include"), path_join(root, "include"), diag);
    struct strings settings = path_glob(training->stage, "bin/*.cfg");
    LIST_EACH (path, settings)
        ok = ok && file_copy(*path, path_join(bin, path_name(*path)), 0666, diag);
    return ok;
}

struct sample {
    struct replay replay;
    const char *root;
    struct strings objects, outputs;
};

static bool compile_sampled(const void *context, size_t index, struct diag *diag)
{
    const struct sample *sample = context;
    const struct node *variants = node_get(data_yaml(TRAINING), "variants");
    struct replay replay = sample->replay;
    replay.extra_flags = STRINGS("-fno-profile-generate");
    strings_add_all(
        &replay.extra_flags,
        text_split(variants->children.items[index % variants->children.count].text, " "));
    const struct record *record = record_read(sample->objects.items[index], diag);
    return record &&
           replay_plainly(&replay, record, sample->root, sample->outputs.items[index], diag);
}

static bool run_sample(const struct training *training, const char *root, struct diag *diag)
{
    if (chdir(training->stage) != 0)
        return diag_errno(diag, "enter", training->stage);
    const char *files = node_text(node_get(data_yaml(TRAINING), "files"), training->way);
    struct sample sample = {
        .replay = {.settings = launcher_settings_read(training->work)},
        .root = root,
        .objects =
            objects_sample(objects_of_target(training->ninja, "clang"), strtoul(files, NULL, 10)),
    };
    for (size_t i = 0; i < sample.objects.count; i++)
        strings_add(&sample.outputs, text_format("%s/%zu.o", root, i));
    /* The program is never run, so it need not be whole. */
    struct strings link =
        STRINGS(path_join(root, "bin/clang++"), "-fuse-ld=lld",
                text_format("--ld-path=%s/bin/ld.lld", root), "-o", path_join(root, "program"),
                "-Wl,--noinhibit-exec,--unresolved-symbols=ignore-all,--allow-multiple-definition");
    strings_add_all(&link, sample.outputs);
    return fan_out(sample.objects.count, sample.replay.settings.jobs, compile_sampled, &sample) &&
           training_tool(link, diag);
}

static bool run_program(const struct training *training, const char *root, struct diag *diag)
{
    struct command command = {
        .argv = STRINGS(training->program),
        .folder = path_join(root, "run"),
        .environment =
            STRINGS(text_format("CC=%s/bin/clang", root), text_format("CXX=%s/bin/clang++", root),
                    text_format("PATH=%s/bin:%s", root, getenv("PATH"))),
    };
    if (!folder_make(command.folder, diag))
        return false;
    int status = process_run(&command).status;
    if (status == 0)
        return true;
    diag_error(diag, NULL, "the training program %s failed with status %d", training->program,
               status);
    return diag_remedy(diag, "its output is in this step's log, and its files are in %s",
                       command.folder);
}

bool training_run(const struct training *training, struct diag *diag)
{
    const char *root = path_join(training->work, "training");
    return make_toolchain(training, root, diag) &&
           (training->program ? run_program : run_sample)(training, root, diag) &&
           tree_remove(root, diag);
}

struct strings training_counts(const struct training *training, const char *folder,
                               struct diag *diag)
{
    struct strings files = path_glob(folder, "*");
    if (!files.count) {
        diag_error(diag, NULL, "the training counted nothing: %s is empty", folder);
        if (training->program)
            diag_remedy(diag, "have %s compile with $CC or $CXX", training->program);
    }
    return files;
}
