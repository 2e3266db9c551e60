#include "steps/verify/verify.h"

#include "model/checks.h"
#include "os/file.h"
#include "os/path.h"
#include "results/known.h"
#include "steps/prefix/prefix.h"
#include "steps/verify/verifier.h"

static void add_test(struct results *suite, const struct program *program)
{
    const struct cell *cell = &program->cell;
    enum lit_code code = text_equal(cell->result, "ran")       ? LIT_PASS
                         : !text_equal(cell->result, "failed") ? LIT_UNSUPPORTED
                         : text_starts(cell->detail, "hang:")  ? LIT_TIMEOUT
                                                               : LIT_FAIL;
    struct test *test =
        results_add(suite, text_format("suite :: %s :: %s", cell->device, program->name), code);
    test->output = lit_failed(code) ? cell->detail : NULL;
    test->seconds = (float)program->seconds;
}

static void judge_table(struct verification *found)
{
    const struct offload_table *table = &found->table;
    LIST_EACH (cell, table->cells) {
        if (text_equal(cell->result, "failed") && cell_is_essential(cell)) {
            checks_add(found->checks, "offload table", "failed",
                       text_format("%s: %s", cell_name(cell), cell->detail));
            return;
        }
    }
    checks_add(found->checks, "offload table", table_count(table, "ran") ? "ran" : "compiled",
               text_format("%zu cells ran, %zu were only compiled, %zu are unsupported, %zu failed",
                           table_count(table, "ran"), table_count(table, "compiled"),
                           table_count(table, "unsupported"), table_count(table, "failed")));
}

void verify_run_programs(struct verification *found, struct programs programs,
                         const struct machine *machine)
{
    LIST_EACH (program, programs) {
        const struct cell *cell = &program->cell;
        offload_run(program, machine);
        found->ran_on_gpus +=
            text_equal(cell->result, "ran") && !text_equal(cell->device, HOST_DEVICE);
        if (program->in_suite)
            add_test(&found->suite, program);
        else if (program->name)
            checks_add(found->checks, program->name, cell->result,
                       cell->detail ? cell->detail : program->prints);
        else
            *LIST_ADD(found->table.cells) = *cell;
    }
    if (found->table.cells.count) {
        judge_table(found);
        fields_write(json_put_object(found->checks, "offload"), offload_table_fields,
                     &found->table);
    }
    if (found->suite.tests.count)
        found->suite.facts.words = known_facts_here();
}

static bool verify_offload(struct verifier *verifier, struct verification *found)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    if (!toolchain_has(toolchain, "clang") || !toolchain_has(toolchain, "offload"))
        return !verifier->extras.suite ||
               diag_error(verifier->diag, "--suite", "%s has no offload runtime",
                          toolchain->prefix);
    if ((!verifier->extras.without_table && !verify_build_features(verifier)) ||
        (verifier->extras.suite && !verify_build_suite(verifier)))
        return false;
    found->table.toolchain = manifest_identity(toolchain->manifest);
    found->suite.facts.llvm = toolchain->facts.llvm;
    verify_run_programs(found, verifier->programs, &verifier->machine);
    return true;
}

bool verify_toolchain(struct verification *found, const char *prefix, struct verify_extras extras,
                      struct diag *diag)
{
    *found = (struct verification){checks_new("verify")};
    struct verifier verifier = {toolchain_at(prefix), extras, .checks = found->checks,
                                .diag = diag};
    if (!verifier.toolchain.facts.words.count) {
        checks_add(found->checks, "toolchain", "failed",
                   text_format("%s has no bin/clang, and no other part of LLVM", prefix));
        return true;
    }
    verifier.scratch =
        folder_make_temporary(path_absolute(path_temporary_folder(), NULL), "llboot-verify-", diag);
    if (!verifier.scratch)
        return false;
    verifier.machine = machine_here(path_glob(prefix, "lib{/*-linux-*,}"), false, verifier.scratch);
    const char *file_check = toolchain_program(&verifier.toolchain, "FileCheck");
    verifier.machine.file_check = path_is_program(file_check) ? file_check : NULL;
    verify_files(&verifier);
    bool ok = verify_rows(&verifier);
    if (ok && extras.project)
        verify_project(&verifier, extras.project);
    if (ok && verify_offload(&verifier, found) && extras.bundle)
        verify_bundle(&verifier, extras.bundle);
    return tree_remove(verifier.scratch, diag) && !diag->failed;
}
