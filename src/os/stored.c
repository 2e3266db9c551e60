#include "os/stored.h"

#include "os/file.h"

static int format_of(const char *kind)
{
    return text_equal(kind, "plan") ? PLAN_FORMAT : STORED_FORMAT;
}

json_object *stored_new(const char *kind)
{
    json_object *object = json_new();
    json_put_text(object, "llboot", kind);
    json_put_int(object, "format", format_of(kind));
    return object;
}

bool stored_write(const char *path, json_object *object, struct diag *diag)
{
    char *text = json_pretty(object);
    bool ok = file_write(path, text, diag);
    mem_free(text);
    return ok;
}

json_object *stored_read(const char *path, const char *kind, struct diag *diag)
{
    char *text = file_read(path, NULL);
    if (!text) {
        diag_errno(diag, "read", path);
        return NULL;
    }
    json_object *object = json_parse(text);
    mem_free(text);
    if (!text_equal(json_text(object, "llboot"), kind)) {
        diag_error(diag, path, "this is not llboot's %s file, or it is damaged", kind);
        return NULL;
    }
    if (json_int(object, "format") > format_of(kind)) {
        diag_error(diag, path, "this file has format %lld, and this llboot reads up to %d",
                   json_int(object, "format"), format_of(kind));
        diag_remedy(diag, "use the newer llboot that wrote it");
        return NULL;
    }
    return object;
}

json_object *stored_peek(const char *path, const char *kind)
{
    struct diag ignored = {0};
    return stored_read(path, kind, &ignored);
}
