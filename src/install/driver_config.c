#include "install/driver_config.h"

#include "os/file.h"

#include <string.h>

bool driver_config_write(const char *bin, struct strings flags, struct strings drivers,
                         struct diag *diag)
{
    /* A stage's compiler is known by this text too: changing it rebuilds the next stage. */
    struct buffer text = {0};
    buffer_add(&text, "# Written by llboot, format 1.\n");
    LIST_EACH (flag, flags) {
        for (const char *c = *flag; *c; c++)
            buffer_format(&text, "%s%c", strchr(" \t\\'\"", *c) ? "\\" : "", *c);
        buffer_add(&text, "\n");
    }
    LIST_EACH (driver, drivers)
        if (!file_write(text_format("%s/%s.cfg", bin, *driver), text.data, diag))
            return false;
    return true;
}
