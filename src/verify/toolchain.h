/* What an installed toolchain should be able to do: by its manifest, or else by its files. */
#ifndef LLBOOT_VERIFY_TOOLCHAIN_H
#define LLBOOT_VERIFY_TOOLCHAIN_H

#include "base/facts.h"
#include "base/json.h"
#include "gpu/toolkit.h"

struct toolchain {
    const char *prefix;
    json_object *manifest;        /* may be NULL */
    struct facts facts;           /* as offload/checks.yaml describes them */
    struct strings architectures; /* with a device runtime */
    json_object *placeholders;
    struct toolkit toolkits[VENDOR_COUNT];
};

struct toolchain toolchain_at(const char *prefix);
bool toolchain_has(const struct toolchain *toolchain, const char *word);
const char *toolchain_program(const struct toolchain *toolchain, const char *name);

#endif
