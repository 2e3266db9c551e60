/* The addresses by which this node and another reach each other, over IPv4. */
#ifndef LLBOOT_OS_ROUTE_H
#define LLBOOT_OS_ROUTE_H

#include "base/diag.h"

struct route {
    const char *here, *there;
    long port; /* free, here */
};

/* Sends nothing to `host`. Port 0 is any that is free. */
bool route_find(const char *host, long port, struct route *route, struct diag *diag);

#endif
