/* What an installed toolchain should be able to do: by its manifest, or else by its files. */
#ifndef LLBOOT_STEPS_VERIFY_TOOLCHAIN_H
#define LLBOOT_STEPS_VERIFY_TOOLCHAIN_H

#include "base/facts.h"
#include "base/json.h"
#include "base/pairs.h"
#include "host/gpu/toolkit.h"

struct toolchain {
    const char *prefix;
    json_object *manifest;        /* may be NULL */
    struct facts facts;           /* as share/verify/checks.yaml describes them */
    struct strings architectures; /* with a device runtime */
    struct pairs placeholders;
    struct toolkit toolkits[VENDOR_COUNT];
};

struct toolchain toolchain_at(const char *prefix);
bool toolchain_has(const struct toolchain *toolchain, const char *word);
const char *toolchain_program(const struct toolchain *toolchain, const char *name);

#endif
