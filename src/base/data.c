#include "base/data.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

const char *data_text(const char *name)
{
    for (const struct data_file *file = data_files; file->name; file++)
        if (text_equal(file->name, name))
            return file->text;
    return NULL;
}

const struct node *data_yaml(const char *name)
{
    static struct map parsed;
    const struct node *root = map_get(parsed, name);
    if (root)
        return root;
    bool was_keeping = mem_keep(true);
    struct diag diag = {0};
    const char *text = data_text(name);
    root = text ? node_parse(name, text, strlen(text), &diag) : NULL;
    if (!root) {
        diag_error(&diag, name, "this llboot was built from broken data");
        diag_print(&diag, stderr);
        abort();
    }
    map_put(&parsed, text_copy(name), root);
    mem_keep(was_keeping);
    return root;
}
