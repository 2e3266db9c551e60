/* One stage of the bootstrap: its compiler and its CMake variables, from stages/cmake.yaml. */
#ifndef LLBOOT_PLAN_STAGE_H
#define LLBOOT_PLAN_STAGE_H

#include "plan/config.h"

#define HOOK_PATH "bin/hook.cmake"

struct stage {
    int number;
    bool final, batch, pch;
    const char *folder;
    const char *cc, *cxx;
    struct strings projects, runtimes;
    json_object *cmake; /* NAME: value */
};

const char *stage_folder(const struct config *config, int number);
struct stage stage_plan(const struct config *config, int number);

#endif
