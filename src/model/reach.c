#include "model/reach.h"

#include "base/data.h"

const struct node *reach_data(const char *part)
{
    return node_get(data_yaml("stages/reach.yaml"), part);
}

bool path_is_of_kind(const char *path, const char *kind)
{
    return strings_match(text_split(reach_data(kind)->text, " "), path);
}

bool cmake_ignores(const char *path)
{
    return !path_is_of_kind(path, "settings") &&
           (path_is_of_kind(path, "compiled") || path_is_of_kind(path, "prose") ||
            path_is_of_kind(path, "tests"));
}
