/* What a source file says to the preprocessor, read without running one. */
#ifndef LLBOOT_LAUNCHER_DIRECTIVES_H
#define LLBOOT_LAUNCHER_DIRECTIVES_H

#include "base/text.h"

struct include {
    const char *name;
    bool quoted;
    bool leading;          /* only comments, the guard and other includes come before it */
    bool conditional;      /* under an #if other than the guard */
    size_t defined_before; /* how many of the file's `defined` come before it */
};

struct directives {
    LIST_OF(struct include) includes;
    struct strings defined; /* macros that it defines or undefines, but for its guard */
    struct strings tested;  /* names in its #if lines, but for its guard */
    bool guarded;           /* including it twice is the same as once */
    size_t code_size;       /* bytes outside comments and indentation */
};

/* LLVM's tables have no guard: they are made to be read again, under other macros. */
bool include_is_table(const char *name);

struct directives directives_scan(const char *text);
/* A file that cannot be read has none. */
struct directives directives_of_file(const char *path);

#endif
