/* What the files of `verify` share. */
#ifndef LLBOOT_STEPS_VERIFY_VERIFIER_H
#define LLBOOT_STEPS_VERIFY_VERIFIER_H

#include "base/node.h"
#include "steps/verify/toolchain.h"

/* A program that was built, for a bundle. */
struct kept_program {
    const char *name, *path;
    const char *architecture; /* NULL for the host */
    const struct node *check;
};

struct verifier {
    struct toolchain toolchain;
    const char *scratch, *work;
    json_object *checks;
    LIST_OF(struct kept_program) kept;
    struct diag *diag;
};

/* check.c: one row of share/verify/checks.yaml. */
void verify_row(struct verifier *verifier, const struct node *check);
/* files.c: the installed files, and the libraries that they load. */
void verify_files(struct verifier *verifier);
/* project.c */
void verify_project(struct verifier *verifier, const char *project);
/* bundle.c */
void verify_bundle(struct verifier *verifier, const char *path);

#endif
