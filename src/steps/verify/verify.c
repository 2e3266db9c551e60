#include "steps/verify/verify.h"

#include "base/data.h"
#include "model/checks.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/verify/verifier.h"

json_object *verify_toolchain(const char *prefix, struct verify_extras extras, struct diag *diag)
{
    json_object *result = checks_new("verify");
    struct verifier verifier = {
        .toolchain = toolchain_at(prefix), .work = extras.work, .checks = result, .diag = diag};
    if (!verifier.toolchain.facts.words.count) {
        checks_add(result, "toolchain", "failed",
                   text_format("%s has no bin/clang, and no other part of LLVM", prefix));
        return result;
    }
    verifier.scratch =
        folder_make_temporary(path_absolute(path_temporary_folder(), NULL), "llboot-verify-", diag);
    if (!verifier.scratch)
        return NULL;
    verify_files(&verifier);
    LIST_EACH (check, data_yaml("share/verify/checks.yaml")->children)
        if (facts_hold(&verifier.toolchain.facts, node_words(check, "when")))
            verify_row(&verifier, check);
    if (extras.project)
        verify_project(&verifier, extras.project);
    if (extras.bundle)
        verify_bundle(&verifier, extras.bundle);
    return tree_remove(verifier.scratch, diag) && !diag->failed ? result : NULL;
}
