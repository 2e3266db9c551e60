/* What an installed toolchain should be able to do: by its manifest, or else by its files. */
#ifndef LLBOOT_VERIFY_TOOLCHAIN_H
#define LLBOOT_VERIFY_TOOLCHAIN_H

#include "base/facts.h"
#include "base/json.h"
#include "gpu/spelling.h"

struct toolchain {
    const char *prefix;
    json_object *manifest;        /* may be NULL */
    struct facts facts;           /* as offload/checks.yaml describes them */
    struct strings architectures; /* with a device runtime */
    json_object *placeholders;
    const char *toolkits[VENDOR_COUNT]; /* NULL if it is not on this machine */
};

struct toolchain toolchain_at(const char *prefix);
bool toolchain_has(const struct toolchain *toolchain, const char *word);
const char *toolchain_program(const struct toolchain *toolchain, const char *name);

/* Whether the folder has what clang needs to build that vendor's GPU programs. */
bool toolkit_is_at(enum vendor vendor, const char *folder);

#endif
