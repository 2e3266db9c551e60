#include "model/releases.h"

#include "base/data.h"
#include "base/facts.h"

static const struct node *table(void)
{
    return node_get(data_yaml("stages/releases.yaml"), "releases");
}

struct strings releases_known(void)
{
    return node_keys(table());
}

const struct node *release_facts(const char *version)
{
    return node_get(table(), version);
}

const char *release_newest(const char *series)
{
    const char *newest = NULL;
    LIST_EACH (release, table()->children)
        if (!series || version_compare(release->key, series) == 0)
            newest = release->key;
    return newest;
}

bool version_is_series(const char *version)
{
    return text_split(version, ".").count < 3;
}
