/* Linked into each program of a stage that has left files out. The symbols of those files are
 * addresses in a range that nothing may read or run, so the program cannot go on without them.
 *
 * The launcher adds the definitions of what is `extern` here. */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STATUS = 70 };

extern char llboot_missing_start[], llboot_missing_end[];
extern const char *const llboot_symbols[];
extern const size_t llboot_symbol_count, llboot_symbol_bytes;
extern const char llboot_missed_name[], llboot_whole_name[]; /* of files beside the program */

/* NOLINTBEGIN: the linker's --wrap prescribes these names. */
int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old);
/* NOLINTEND */

static char program[PATH_MAX], missed[2 * PATH_MAX];
static struct sigaction programs_own;

static void give_up(const char *need)
{
    dprintf(open(missed, O_WRONLY | O_APPEND | O_CREAT, 0666), "%s needed %s\n", program, need);
    dprintf(STDERR_FILENO, "llboot: %s was built without a part that it needs\n", program);
    _exit(STATUS);
}

static void on_fault(int number, siginfo_t *information, void *context)
{
    (void)context;
    const char *address = information->si_addr;
    size_t index = (size_t)(address - llboot_missing_start) / llboot_symbol_bytes;
    if (address >= llboot_missing_start && address < llboot_missing_end)
        give_up(index < llboot_symbol_count ? llboot_symbols[index] : "a table");
    /* A true crash, which now goes to the program's own handler. */
    __real_sigaction(number, &programs_own, NULL);
    raise(number);
}

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) /* NOLINT */
{
    if (number != SIGSEGV)
        return __real_sigaction(number, action, old);
    if (old)
        *old = programs_own;
    if (action)
        programs_own = *action;
    return 0;
}

__attribute__((constructor(101))) static void guard(int argc, char **argv)
{
    char whole[2 * PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        _exit(STATUS);
    int folder = (int)(strrchr(program, '/') - program);
    snprintf(missed, sizeof missed, "%.*s/%s", folder, program, llboot_missed_name);
    snprintf(whole, sizeof whole, "%.*s/%s", folder, program, llboot_whole_name);
    execv(whole, argv); /* there is none until a part was missed */

    /* Files that are left out have options, which would be refused as unknown. */
    for (int i = 1; i < argc; i++)
        if (strncmp(argv[i], "-mllvm", strlen("-mllvm")) == 0)
            give_up("an option behind -mllvm");
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (mprotect(llboot_missing_start, (size_t)(llboot_missing_end - llboot_missing_start),
                 PROT_NONE) != 0 ||
        __real_sigaction(SIGSEGV, &action, NULL) != 0)
        give_up("protected pages");
}
