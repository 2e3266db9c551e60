/* The build root and the libraries that a recipe names. */
#ifndef LLBOOT_HOST_LIBRARIES_H
#define LLBOOT_HOST_LIBRARIES_H

#include "host/host.h"

/* The host's compiler must be known. */
void probe_libraries(const struct recipe *recipe, struct host *host);

#endif
