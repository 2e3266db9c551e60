#include "optimize/steps.h"

#include "optimize/profile.h"
#include "optimize/train.h"
#include "os/file.h"
#include "os/path.h"
#include "run/progress.h"

#include <stdlib.h>

static bool make_profile(const struct training *training, struct strings traits, const char *path,
                         struct diag *diag)
{
    const char *folder = path_join(path_parent(path), "counts"),
               *label = path_join(folder, "label.proftext"), *merged = path_join(folder, "merged");
    /* With %4m, any number of processes add their counts to four files for each program. */
    setenv("LLVM_PROFILE_FILE", path_join(folder, "%4m.profraw"), true);
    if (!tree_remove(folder, diag) || !folder_make(folder, diag) || !training_run(training, diag))
        return false;
    struct strings counts = training_counts(training, folder, diag),
                   merge = STRINGS(path_join(training->previous, "bin/llvm-profdata"), "merge",
                                   "-o", merged, label);
    strings_add_all(&merge, counts);
    return counts.count && file_write(label, profile_label(traits), diag) &&
           training_tool(merge, diag) && file_rename(merged, path, diag) &&
           tree_remove(folder, diag);
}

enum exit_code step_profile(json_object *plan, json_object *with, struct diag *diag)
{
    const char *path = path_join(json_text(plan, "work"), PROFILE_PATH);
    if (json_text(with, "file"))
        return file_copy(json_text(with, "file"), path, 0666, diag) ? EXIT_OK : EXIT_JOB_FAILED;

    struct training training = training_from("pgo", plan, with);
    training.clang = path_join(training.stage, "bin/clang");
    training.lld = path_join(training.stage, "bin/ld.lld");
    const char *key = training_key(&training, training.clang);
    if (!training_is_done(path, key) &&
        !(make_profile(&training, json_strings(with, "traits"), path, diag) &&
          training_mark_done(path, key, diag)))
        return EXIT_JOB_FAILED;
    progress_show(text_format("profile: %s; a copy serves other builds as --profile", path));
    return EXIT_OK;
}
