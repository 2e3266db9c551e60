#include "cli/commands.h"

#include "os/path.h"
#include "report/checks.h"
#include "verify/verify.h"

enum exit_code command_verify(const struct arguments *arguments, struct diag *diag)
{
    const char *prefix = path_absolute(arguments->operands.items[0], NULL);
    if (!path_is_folder(prefix)) {
        diag_error(diag, NULL, "%s is not a folder", prefix);
        diag_remedy(diag, "name the folder that holds the toolchain's bin/");
        return EXIT_BAD_INPUT;
    }
    json_object *checks = verify_toolchain(prefix, diag);
    if (!checks)
        return EXIT_JOB_FAILED;
    fputs(json_flag(arguments->own, "json") ? json_pretty(checks) : checks_text(checks, false),
          stdout);
    return checks_passed(checks) ? EXIT_OK : EXIT_CHECK_FAILED;
}
