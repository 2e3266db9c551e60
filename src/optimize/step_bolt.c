/* Wherever this step is killed, the stage's clang is either what the linker made or equal to
 * BOLT_RESULT_PATH. That is how the next run tells which, since BOLT refuses its own output. */
#include "optimize/steps.h"

#include "optimize/bolt.h"
#include "optimize/train.h"
#include "os/file.h"
#include "os/path.h"

static bool make_result(struct training training, const char *plain, const char *result,
                        struct diag *diag)
{
    const char *scratch = path_join(path_parent(result), "scratch"),
               *made = path_join(scratch, "optimized");
    struct bolt bolt = {path_join(training.previous, "bin"), plain, path_join(scratch, "counts")};
    training.clang = path_join(scratch, "instrumented");
    training.lld = path_join(training.previous, "bin/ld.lld");
    return tree_remove(scratch, diag) && bolt_instrument(&bolt, training.clang, diag) &&
           training_run(&training, diag) && training_counts(&training, bolt.counts, diag).count &&
           bolt_optimize(&bolt, made, diag) && file_rename(made, result, diag) &&
           tree_remove(scratch, diag);
}

enum exit_code step_bolt(json_object *plan, json_object *with, struct diag *diag)
{
    struct training training = training_from("bolt", plan, with);
    const char *link = path_join(training.stage, "bin/clang"), *clang = path_real(link),
               *result = path_join(training.work, BOLT_RESULT_PATH),
               *plain = path_join(path_parent(result), "clang.plain");
    if (!clang) {
        diag_errno(diag, "read", link);
        return EXIT_JOB_FAILED;
    }
    if (!file_equal(clang, result) && !file_copy(clang, plain, 0777, diag))
        return EXIT_JOB_FAILED;
    const char *key = training_key(&training, plain);
    bool ok = training_is_done(result, key) ||
              (file_copy(plain, clang, 0777, diag) && make_result(training, plain, result, diag) &&
               training_mark_done(result, key, diag));
    return ok && file_copy(result, clang, 0777, diag) ? EXIT_OK : EXIT_JOB_FAILED;
}
