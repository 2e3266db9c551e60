/* Which tests a change can reach. A test is left out only if its file, lit's settings, its tools
 * and every path that it names are unchanged. */
#ifndef LLBOOT_HUNT_AFFECTED_H
#define LLBOOT_HUNT_AFFECTED_H

#include "hunt/workbench.h"

struct change {
    struct strings files; /* below the root of the source */
    struct map paths;   /* those as whole paths, the outputs made of them, and all folders above */
    struct map outputs; /* as the graph names them */
    struct map names;   /* the last part of each file's path */
    struct strings strays; /* whole paths of the files that no test is, and no build reads */
    struct map test_files;
    bool is_built; /* some output is made of it */
    bool in_doubt; /* it can reach any test */
};

/* `tests` are all that there are. */
struct change change_of(const struct workbench *bench, struct strings files,
                        struct described_tests tests);
bool change_reaches(const struct change *change, const struct workbench *bench,
                    const struct described_test *test);
/* Higher if the test is more likely to fail. 0 if nothing speaks for it. */
int change_affinity(const struct change *change, const struct described_test *test);

#endif
