#include "base/pairs.h"

const struct pair *pairs_find(struct pairs pairs, const char *name)
{
    LIST_EACH (pair, pairs)
        if (text_equal(pair->name, name))
            return pair;
    return NULL;
}

const char *pairs_get(struct pairs pairs, const char *name)
{
    const struct pair *pair = pairs_find(pairs, name);
    return pair ? pair->value : NULL;
}

void pairs_put(struct pairs *pairs, const char *name, const char *value)
{
    struct pair *pair = (struct pair *)pairs_find(*pairs, name);
    *(pair ? pair : LIST_ADD(*pairs)) = (struct pair){name, value};
}

struct strings pairs_names(struct pairs pairs)
{
    struct strings names = {0};
    LIST_EACH (pair, pairs)
        strings_add(&names, pair->name);
    return names;
}
