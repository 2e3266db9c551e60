/* Sizes, times and commands, as people write and read them. */
#ifndef LLBOOT_BASE_UNITS_H
#define LLBOOT_BASE_UNITS_H

#include "base/text.h"

#define MIB (1LL << 20)
#define GIB (1LL << 30)

/* "8G", "8 GiB", "1.5gb", "512M": every unit is binary, and one is required. */
bool size_parse(const char *text, long long *bytes);
char *size_text(long long bytes);

/* "300", "90s", "5 min", "2h". */
bool duration_parse(const char *text, long *seconds);
char *duration_text(double seconds);

/* Quoted for a POSIX shell, where that is needed. */
char *shell_word(const char *word);
char *shell_command(struct strings argv);
/* The words of a simple command, as a shell would split it; none if it is not that simple. */
struct strings shell_split(const char *command);

/* "s" unless `count` is 1. */
const char *plural(size_t count);

#endif
