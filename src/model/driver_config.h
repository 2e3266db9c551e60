/* The .cfg files that clang and flang read from beside themselves. */
#ifndef LLBOOT_MODEL_DRIVER_CONFIG_H
#define LLBOOT_MODEL_DRIVER_CONFIG_H

#include "base/diag.h"

/* Writes BIN/DRIVER.cfg for each driver, with one flag to a line. */
bool driver_config_write(const char *bin, struct strings flags, struct strings drivers,
                         struct diag *diag);

/* What follows `flag` in such a file; NULL if it has no such line. */
const char *driver_config_value(const char *path, const char *flag);

#endif
