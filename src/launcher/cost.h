/* How much work each command is that Ninja prints, by stages/costs.yaml. */
#ifndef LLBOOT_LAUNCHER_COST_H
#define LLBOOT_LAUNCHER_COST_H

#include "base/text.h"

struct costed_stage {
    const char *folder; /* where Ninja runs */
    bool thinlto;
    struct strings runtimes; /* that its nested builds make */
};

/* Of machine code that the command is expected to make. */
double cost_megabytes(const char *folder, const char *line);
double cost_of_line(struct costed_stage stage, const char *line);
double cost_of_object(const char *folder, const char *object);
/* The bytes of machine code to expect of a source file. `name` is its path in LLVM's tree, and may
 * be NULL. */
long long code_size_of(const char *path, const char *name);

#endif
