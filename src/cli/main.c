#include "cli/table.h"
#include "cluster/worker.h"
#include "engine/lock.h"
#include "launcher/launcher.h"
#include "launcher/techniques/ccache.h"
#include "launcher/techniques/distcc.h"
#include "model/layout.h"
#include "os/path.h"
#include "os/supervise.h"
#include "steps/test/slot.h"

#include <locale.h>

static void print_overview(FILE *stream)
{
    fputs("usage: llboot COMMAND [FLAGS]\n\n"
          "Builds a tested LLVM toolchain from its source and a GCC.\n\n",
          stream);
    for (const struct subcommand *command = subcommands; command->name; command++)
        fprintf(stream, "  %-8s %s\n", command->name, command->summary);
    fputs("\n`llboot COMMAND --help` lists a command's flags; `llboot --version` prints the "
          "version.\n"
          "Exit codes: " EXIT_CODES_TEXT "\n",
          stream);
}

static enum exit_code dispatch(const char *name, struct strings words, struct diag *diag)
{
    struct strings names = {0};
    for (const struct subcommand *command = subcommands; command->name; command++) {
        strings_add(&names, command->name);
        if (!text_equal(command->name, name))
            continue;
        if (strings_have(words, "--help") || strings_have(words, "-h")) {
            arguments_print_help(command);
            return EXIT_OK;
        }
        struct arguments arguments;
        return arguments_parse(command, words, &arguments, diag) ? command->run(&arguments, diag)
                                                                 : EXIT_BAD_INPUT;
    }
    diag_error(diag, NULL, "there is no command '%s'", name);
    diag_suggest(diag, name, names);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *const *words = (const char *const *)argv;
    if (text_equal(path_name(argv[0]), CACHE_MISS_NAME))
        return cache_miss_main();
    if (text_equal(path_name(argv[0]), REMOTE_NAME))
        return worker_compile_main(strings_from(words));
    if (text_equal(argv[0], SLOT_NAME))
        return slot_main(strings_from(words + 1));
    if (text_equal(path_name(argv[0]), LAUNCHER_NAME))
        return launcher_main(path_parent(path_parent(path_absolute(argv[0], NULL))),
                             strings_from(words + 1));

    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive converts file names to it */
    struct diag diag = {0};
    enum exit_code code = EXIT_OK;
    if (text_equal(argv[1], "--version"))
        puts("llboot " LLBOOT_VERSION);
    else if (text_equal(argv[1], "help") && text_equal(argv[2], "keys"))
        arguments_print_keys();
    else if (text_equal(argv[1], "help") && argc > 2)
        code = dispatch(argv[2], STRINGS("--help"), &diag);
    else if (strings_have(STRINGS("--help", "-h", "help"), argv[1]))
        print_overview(stdout);
    else
        code = dispatch(argv[1], strings_from(words + 2), &diag);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        diag_errno(&diag, "write to", "standard output");
        code = code ? code : EXIT_FAILED;
    }
    diag_print(&diag, stderr);
    lock_release();
    if (supervise_stop_signal())
        supervise_die_of_signal();
    return (int)code;
}
