#include "compile/peaks.h"

#include "base/data.h"
#include "base/units.h"

#include <fnmatch.h>
#include <sys/param.h>

#define TABLE "stages/memory.yaml"

long long shipped_peak(const char *name)
{
    long long bytes = 0;
    LIST_EACH (entry, data_yaml(TABLE)->children)
        if (fnmatch(entry->key, name, 0) == 0 && size_parse(entry->text, &bytes))
            break;
    return bytes;
}

long long shipped_largest_peak(const char *component)
{
    const char *folder = text_format("%s/", component);
    long long largest = shipped_peak(folder), bytes = 0;
    LIST_EACH (entry, data_yaml(TABLE)->children)
        if (text_starts(entry->key, folder) && size_parse(entry->text, &bytes))
            largest = MAX(largest, bytes);
    return largest;
}
