/* The step stageN.bolt rewrites that stage's clang, before anything is built or tested with it.
 * BOLT refuses its own output, so what the linker made is kept beside BOLT_RESULT_PATH. */
#include "steps/action.h"

#include "base/digest.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/optimize/bolt.h"
#include "steps/optimize/train.h"

enum maker { UNREADABLE, LINKER, BOLT };

static enum maker maker_of(const char *program)
{
    struct elf_facts facts;
    return !elf_examine(program, &facts)                     ? UNREADABLE
           : strings_have(facts.sections, ".note.bolt_info") ? BOLT
                                                             : LINKER;
}

/* The kept clang may be older than the stage's, unless that one is known to be BOLT's. */
static bool keep_plain(const struct training *training, const char *clang, const char *plain,
                       struct diag *diag)
{
    enum maker maker = maker_of(clang);
    if (maker == BOLT && maker_of(plain) == LINKER)
        return true;
    if (maker != LINKER &&
        !(tree_remove(clang, diag) &&
          training_tool(STRINGS(training->ninja, "-C", training->stage, "clang"), diag)))
        return false;
    return file_copy(clang, plain, 0777, diag);
}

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

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    struct training training = training_from("bolt", plan, step);
    const char *link = path_join(training.stage, "bin/clang"), *clang = path_real(link),
               *result = path_join(training.work, BOLT_RESULT_PATH),
               *plain = path_join(path_parent(result), "clang.plain");
    if (!clang) {
        diag_errno(diag, "read", link);
        return EXIT_FAILED;
    }
    if (!keep_plain(&training, clang, plain, diag))
        return EXIT_FAILED;
    const char *key = training_key(&training, plain);
    bool ok = training_is_done(result, key) ||
              (file_copy(plain, clang, 0777, diag) && make_result(training, plain, result, diag) &&
               training_mark_done(result, key, diag));
    return ok && file_copy(result, clang, 0777, diag) ? EXIT_OK : EXIT_FAILED;
}

static const char *outdated(const struct plan *plan, const struct step *step)
{
    const char *clang = path_join(plan_stage(plan, step->stage)->folder, "bin/clang");
    return file_equal(clang, path_join(plan->work, BOLT_RESULT_PATH))
               ? NULL
               : text_format("%s is not the one that it wrote", clang);
}

/* No two trainings count the same. */
static bool conclude(const struct plan *plan, const struct step *step, struct aftermath *aftermath,
                     struct diag *diag)
{
    (void)step;
    const char *path = path_join(plan->work, BOLT_RESULT_PATH), *digest = digest_file(path);
    if (digest)
        aftermath->result = digest_short(text_format("%s %s", aftermath->key, digest));
    return digest || diag_errno(diag, "read", path);
}

const struct action bolt_action = {run, outdated, .conclude = conclude};
