/* `verify --with`: a user's own CMake project. It keeps the user's environment, since it may
 * need MPI or other modules. */
#include "steps/verify/verifier.h"

#include "base/units.h"
#include "engine/explain.h"
#include "model/checks.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/resources.h"

#include <string.h>

void verify_project(struct verifier *verifier, const char *project)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    const char *name = text_format("project %s", path_name(project)),
               *folder = path_join(verifier->scratch, "project");
    const char *cmake = pairs_get(toolchain->placeholders, "cmake");
    const char *jobs = text_format("-j%ld", resources_probe("").cores);
    if (!cmake) {
        checks_add(verifier->checks, name, "failed", "this machine has no cmake");
        return;
    }
    struct strings configure = STRINGS(
        cmake, "-S", project, "-B", folder, "--no-warn-unused-cli", "-DCMAKE_BUILD_TYPE=Release",
        text_format("-DCMAKE_PREFIX_PATH=%s", toolchain->prefix),
        text_format("-DCMAKE_C_COMPILER=%s", pairs_get(toolchain->placeholders, "cc")),
        text_format("-DCMAKE_CXX_COMPILER=%s", pairs_get(toolchain->placeholders, "cxx")));
    if (toolchain_has(toolchain, "flang"))
        strings_add(&configure, text_format("-DCMAKE_Fortran_COMPILER=%s",
                                            pairs_get(toolchain->placeholders, "fc")));
    const struct strings commands[] = {
        configure,
        STRINGS(cmake, "--build", folder, jobs),
        STRINGS(path_join(path_parent(path_real(cmake)), "ctest"), "--test-dir", folder,
                "--output-on-failure", jobs),
    };
    struct outcome outcome = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        outcome = process_capture(&(struct command){.argv = commands[i]});
        if (outcome.status) {
            checks_add(verifier->checks, name, "failed",
                       text_format("`%s` ended with status %d\n%s", shell_command(commands[i]),
                                   outcome.status, explain_excerpt(outcome.output)));
            return;
        }
    }
    const char *totals = strstr(outcome.output, "100% tests passed");
    checks_add(verifier->checks, name, totals ? "ran" : "compiled",
               totals ? text_slice(totals, strcspn(totals, "\n"))
                      : "it builds, and has no tests for ctest");
}
