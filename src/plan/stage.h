/* One stage of the bootstrap: its compiler and its CMake variables, from stages/cmake.yaml. */
#ifndef LLBOOT_PLAN_STAGE_H
#define LLBOOT_PLAN_STAGE_H

#include "plan/config.h"

#define HOOK_PATH "bin/hook.cmake"
/* Matches the name of every stage's folder, for path_glob(). */
#define STAGE_FOLDERS "{stage[1-3],instrumented}"

struct stage {
    int number;
    bool final, by_gcc, batch, pch;
    bool instrumented; /* it stands beside stage 2, and is built only to be trained */
    const char *folder;
    const char *cc, *cxx;
    struct strings projects, runtimes;
    struct strings tools; /* the Ninja targets of a stage that is thrown away */
    json_object *cmake;   /* NAME: value */
};

const char *stage_folder(const struct config *config, int number);
struct stage stage_plan(const struct config *config, int number);
struct stage stage_plan_instrumented(const struct config *config);

#endif
