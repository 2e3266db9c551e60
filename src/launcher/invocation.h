/* A compile command as CMake writes it, taken apart. */
#ifndef LLBOOT_LAUNCHER_INVOCATION_H
#define LLBOOT_LAUNCHER_INVOCATION_H

#include "base/text.h"

/* stages/hook.cmake puts these on each command line, so that Ninja rebuilds when they change.
 * The compiler never sees them. */
#define MARKER_PREFIX "-DLLBOOT_"
#define MARKER_COMPILER MARKER_PREFIX "COMPILER="
#define MARKER_PCH MARKER_PREFIX "PCH"

struct invocation {
    const char *compiler;
    struct strings flags; /* all but the files below and the markers */
    size_t cmake_flags;   /* how many of those came from CMake; the launcher adds the rest */
    const char *source;   /* NULL if this is no compile: a link, say */
    const char *object;
    const char *depfile;     /* may be NULL */
    const char *compiler_id; /* a digest of the compiler and its .cfg files */
    bool use_pch;
};

struct invocation invocation_parse(struct strings argv);

/* Whether its stage has precompiled headers, and its flags allow one. */
bool invocation_can_precompile(const struct invocation *invocation);
/* Whether it asks for this machine's own CPU. */
bool invocation_is_native(const struct invocation *invocation);
/* Whether it asks for debug information or instrumentation, which take the compiler more memory. */
bool invocation_is_annotated(const struct invocation *invocation);
/* Whether the object is the same in any folder and on any node, and follows from the preprocessed
 * source alone. */
bool invocation_is_portable(const struct invocation *invocation);

/* The compiler and its flags, with no input or output; `depfile` may be NULL. */
struct strings invocation_start(const struct invocation *invocation, const char *object,
                                const char *depfile);
/* The whole command, for other files. */
struct strings invocation_command(const struct invocation *invocation, const char *source,
                                  const char *object, const char *depfile);

#endif
