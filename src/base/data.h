/* The files of stages/, offload/, patches/ and share/, which are compiled into the program. */
#ifndef LLBOOT_BASE_DATA_H
#define LLBOOT_BASE_DATA_H

#include "base/node.h"

struct data_file {
    const char *name; /* as in "stages/presets.yaml" */
    const char *text;
};

/* Generated. Ends with a NULL name. */
extern const struct data_file data_files[];

/* NULL if there is no such file. */
const char *data_text(const char *name);
/* The file must exist and be valid. */
const struct node *data_yaml(const char *name);

#endif
