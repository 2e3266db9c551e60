/* What the files of `verify` share. */
#ifndef LLBOOT_STEPS_VERIFY_VERIFIER_H
#define LLBOOT_STEPS_VERIFY_VERIFIER_H

#include "steps/verify/offload.h"
#include "steps/verify/verify.h"

struct verifier {
    struct toolchain toolchain;
    struct verify_extras extras;
    struct machine machine;
    const char *scratch;
    json_object *checks;
    struct programs programs; /* of the table and the suite */
    struct programs checked;  /* of the checks, for a bundle to repeat */
    struct diag *diag;
};

/* check.c */
bool verify_rows(struct verifier *verifier);
/* files.c: the installed files, and the libraries that they load. */
void verify_files(struct verifier *verifier);
/* project.c */
void verify_project(struct verifier *verifier, const char *project);
/* features.c and suite.c: they add to `programs`. */
bool verify_build_features(struct verifier *verifier);
bool verify_build_suite(struct verifier *verifier);
/* bundle.c */
void verify_bundle(struct verifier *verifier, const char *path);
/* verify.c: runs them, and enters what came of it. */
void verify_run_programs(struct verification *found, struct programs programs,
                         const struct machine *machine);

#endif
