/* From the user's recipe to that of the workbench. */
#ifndef LLBOOT_HUNT_SETUP_H
#define LLBOOT_HUNT_SETUP_H

#include "plan/config.h"

/* One stage with assertions, in TRY_FOLDER of the user's work directory. It has the user's projects
 * and back ends, those that `paths` lie in, and those that it had before. NULL on an error. */
struct recipe *workbench_recipe(const struct config *config, struct strings paths,
                                struct diag *diag);

/* The tested components that these files of the source can reach. */
struct strings components_reached(const struct config *config, struct strings files);
/* The one that has this test, by its name or path; NULL if that does not tell. */
const char *component_of_test(const char *test);

#endif
