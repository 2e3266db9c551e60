/* An install's bill of materials, in SPDX 2.3's JSON. */
#ifndef LLBOOT_STEPS_INSTALL_BILL_H
#define LLBOOT_STEPS_INSTALL_BILL_H

#include "base/json.h"

#define BILL_PATH "share/llboot/sbom.spdx.json"

json_object *bill_of_materials(json_object *manifest);

#endif
