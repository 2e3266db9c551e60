/* The steps `install` and `verify`. A toolchain is installed beside the prefix and verified
 * there. It then changes places with the old one, which is kept until the new one has passed
 * in its final place: a broken toolchain never replaces a working one. */
#ifndef LLBOOT_INSTALL_INSTALL_H
#define LLBOOT_INSTALL_INSTALL_H

#include "base/diag.h"
#include "base/json.h"

#define VERIFY_FILE "verify.json"
/* A copy of the manifest, for as long as the prefix holds what this work directory built. */
#define RECEIPT_FILE "installed.json"

enum exit_code step_install(json_object *plan, json_object *with, struct diag *diag);
enum exit_code step_verify(json_object *plan, json_object *with, struct diag *diag);

#endif
