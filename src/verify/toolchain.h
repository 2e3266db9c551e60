/* What an installed toolchain should be able to do: by its manifest, or else by its files. */
#ifndef LLBOOT_VERIFY_TOOLCHAIN_H
#define LLBOOT_VERIFY_TOOLCHAIN_H

#include "base/json.h"
#include "gpu/spelling.h"

struct toolchain {
    const char *prefix;
    json_object *manifest; /* may be NULL */
    struct strings components;
    struct strings architectures; /* with a device runtime */
    const char *triple;
    const char *toolkits[VENDOR_COUNT]; /* NULL if it is not on this machine */
};

struct toolchain toolchain_at(const char *prefix);
const char *toolchain_program(const struct toolchain *toolchain, const char *name);

/* Whether the folder has what clang needs to build that vendor's GPU programs. */
bool toolkit_is_at(enum vendor vendor, const char *folder);

#endif
