#include "model/peaks.h"

#include "base/data.h"
#include "base/facts.h"
#include "base/units.h"
#include "model/quirks.h"

#include <fnmatch.h>
#include <sys/param.h>

#define TABLE "stages/memory.yaml"

/* 0 if no pattern matches. */
static long long peak_in(const char *table, const char *name)
{
    long long bytes = 0;
    LIST_EACH (entry, data_yaml(table)->children)
        if (fnmatch(entry->key, name, 0) == 0 && size_parse(entry->text, &bytes))
            break;
    return bytes;
}

long long shipped_peak(const char *name)
{
    return peak_in(TABLE, name);
}

long long shipped_lean_peak(const char *version, const char *name)
{
    const char *table = llvm_data_name(version ? version_major(version) : 0, "peaks.yaml");
    long long bytes = data_text(table) ? peak_in(table, name) : 0;
    return bytes ? bytes : shipped_peak(name);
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
