/* Runs the installed tool of the same name. The FAULT_ macros break it on purpose. */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef INSTALLED_LLVM
#define INSTALLED_LLVM "/usr"
#endif

enum { MOST_ARGUMENTS = 1000, LONGEST_PATH = 4096 };

int answer(void);

int main(int argc, char **argv)
{
    static char *arguments[MOST_ARGUMENTS + 8], tool[LONGEST_PATH], config[LONGEST_PATH];
    if (argc == 2 && strcmp(argv[1], "--answer") == 0)
        return printf("%d\n", answer()) < 0;
    const char *slash = strrchr(argv[0], '/'), *name = slash ? slash + 1 : argv[0];
    snprintf(tool, sizeof tool, INSTALLED_LLVM "/bin/%s", name);
    snprintf(config, sizeof config, "--config=%s.cfg", argv[0]);

    int count = 0;
    arguments[count++] = tool;
    if (strncmp(name, "clang", strlen("clang")) == 0) {
        arguments[count++] = config;
        arguments[count++] = "-fuse-ld=lld";
        arguments[count++] = "-Qunused-arguments";
#ifdef MINI_HOME
        /* A real clang looks for libc++ beside itself. */
        arguments[count++] = "-ccc-install-dir";
        arguments[count++] = MINI_HOME;
#endif
#if defined(FAULT_MISCOMPILES)
        arguments[count++] = "-DMISCOMPILED";
#elif defined(FAULT_BROKEN)
        arguments[count++] = "-Dsqrt=cbrt";
#elif defined(FAULT_BROKEN_IN_PLACE)
        arguments[count++] = strstr(argv[0], ".llboot-new/") ? "-w" : "-Dsqrt=cbrt";
#endif
    }
    for (int i = 1; i < argc && i < MOST_ARGUMENTS; i++)
        arguments[count++] = argv[i];
#ifdef MINI_RETURNS
    /* An instrumented program writes its counts only if it ends by itself. */
    int status = 0;
    if (answer() && fork() > 0)
        return wait(&status) < 0 || status != 0;
#endif
    execv(tool, arguments);
    perror(tool);
    return 1;
}
