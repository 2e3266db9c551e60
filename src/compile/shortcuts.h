/* What the launcher adds to a compile or a link to save time, by stages/shortcuts.yaml. */
#ifndef LLBOOT_COMPILE_SHORTCUTS_H
#define LLBOOT_COMPILE_SHORTCUTS_H

#include "compile/invocation.h"
#include "compile/settings.h"

/* A compile then makes machine code as well as bitcode, and a link uses the bitcode. */
#define FAT_LTO_FLAG "-ffat-lto-objects"
enum { FAT_LTO_SINCE = 19 }; /* LLVM's major version */

/* For a command that runs in the current folder. */
struct strings shortcut_flags(const struct launcher_settings *settings,
                              const struct invocation *invocation);

#endif
