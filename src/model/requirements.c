#include "model/requirements.h"

#include "base/data.h"

const struct node *requirement(const char *kind, const char *name)
{
    const struct node *entries = node_get(data_yaml("stages/requirements.yaml"), kind);
    return name ? node_get(entries, name) : entries;
}
