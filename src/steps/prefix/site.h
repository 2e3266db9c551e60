/* A site's own flags and module lines. Each file that llboot writes for using an install ends by
 * reading one in SITE_FOLDER, and every install keeps that folder. */
#ifndef LLBOOT_STEPS_PREFIX_SITE_H
#define LLBOOT_STEPS_PREFIX_SITE_H

#include "steps/prefix/prefix.h"

struct site_file {
    const char *generated; /* a pattern, below the prefix */
    const char *name;      /* in SITE_FOLDER */
    const char *stub;      /* its text until the site adds to it */
};

/* Ends with a NULL name. */
extern const struct site_file site_files[];

/* NULL if that file reads none. */
const struct site_file *site_file_for(const char *generated);

/* Writes the stub for each generated file that the install at `root` has. */
bool site_write_stubs(const char *root, struct diag *diag);

/* Brings the old install's site folder to the new one at `root`. Lines that were added at the end
 * of a generated file move there too. Any other edit is saved and announced: in that folder, or
 * below `work` if it is to a file that is not meant for editing. */
bool site_carry_over(const struct prefix *old, const char *root, const char *work,
                     struct diag *diag);

#endif
