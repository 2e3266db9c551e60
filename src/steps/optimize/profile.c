/* The step `profile`: copies the user's, or else trains the instrumented stage. */
#include "steps/action.h"

#include "base/digest.h"

#include "engine/tell.h"
#include "model/profile.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/optimize/train.h"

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

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const char *path = path_join(plan->work, PROFILE_PATH);
    if (plan->optimization.profile)
        return file_copy(plan->optimization.profile, path, 0666, diag) ? EXIT_OK : EXIT_FAILED;

    struct training training = training_from("pgo", plan, step);
    training.clang = path_join(training.stage, "bin/clang");
    training.lld = path_join(training.stage, "bin/ld.lld");
    const char *key = training_key(&training, training.clang);
    if (!training_is_done(path, key) &&
        !(make_profile(&training, plan->optimization.profile_traits, path, diag) &&
          training_mark_done(path, key, diag)))
        return EXIT_FAILED;
    tell(text_format("profile: %s; a copy serves other builds as --profile", path));
    return EXIT_OK;
}

static bool conclude(const struct plan *plan, const struct step *step, struct aftermath *aftermath,
                     struct diag *diag)
{
    (void)step;
    const char *path = path_join(plan->work, PROFILE_PATH);
    aftermath->result = digest_file(path);
    return aftermath->result || diag_errno(diag, "read", path);
}

const struct action profile_action = {run, .conclude = conclude};
