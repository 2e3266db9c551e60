#include "model/driver_config.h"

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

const char *driver_config_value(const char *path, const char *flag)
{
    char *cursor = file_read(path, NULL);
    for (const char *line; (line = text_next_line(&cursor));) {
        struct buffer value = {0};
        for (const char *c = text_after(line, flag); c && *c; c++) {
            c += *c == '\\' && c[1];
            buffer_add_bytes(&value, c, 1);
        }
        if (value.length)
            return value.data;
    }
    return NULL;
}
