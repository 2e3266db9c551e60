/* Building what one component's tests need. */
#ifndef LLBOOT_STEPS_TEST_BUILD_H
#define LLBOOT_STEPS_TEST_BUILD_H

#include "steps/stage/graph.h"
#include "steps/test/invoke.h"

/* Builds the tests, once more serially if that fails, and sets `command`. If there is anything to
 * build, those of the components in `others` are built too: they could not be while these run. */
bool lit_build(struct lit *lit, struct strings others, struct diag *diag);
/* Only sets `command`, to nothing if Ninja must start lit. */
void lit_find_command(struct lit *lit);
/* Only sets `total`, with the command that it has. */
bool lit_count(struct lit *lit, struct diag *diag);
/* What the tests of these components need built in the graph's folder. */
struct strings lit_targets(const struct plan *plan, const struct graph *graph,
                           struct strings components);

#endif
