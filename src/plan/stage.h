/* One stage of the bootstrap: its compiler, its CMake variables from stages/cmake.yaml, and what
 * the launcher does in it. */
#ifndef LLBOOT_PLAN_STAGE_H
#define LLBOOT_PLAN_STAGE_H

#include "plan/config.h"

const char *stage_folder(const struct config *config, int number);
struct stage stage_plan(const struct config *config, int number);
struct stage stage_plan_instrumented(const struct config *config);

/* Every word that the `when` of a stage's rule can ask for. */
struct strings stage_vocabulary(void);

/* In stage_launcher.c: sets its techniques, shortcuts and hidden inputs. */
void stage_choose_techniques(const struct config *config, struct stage *stage,
                             const struct facts *facts);

#endif
