#include "gpu/support.h"

#include "base/data.h"
#include "base/facts.h"

#define TABLE "offload/architectures.yaml"

/* 0 if the row has no such version. */
static int version_in(const struct node *row, const char *key)
{
    const char *text = node_text(row, key);
    return text ? version_major(text) : 0;
}

static int first_version(const struct node *row, struct gpu_need need)
{
    return version_in(row, need.runtime ? "runtime" : "compiler");
}

static bool serves(const struct node *row, struct gpu_need need)
{
    int first = first_version(row, need), last = version_in(row, "last");
    return first && first <= need.llvm && (!last || need.llvm <= last);
}

struct strings gpu_supported(enum vendor vendor, struct gpu_need need)
{
    struct strings supported = {0};
    LIST_EACH (row, data_yaml(TABLE)->children) {
        struct strings names = node_words(row, "names");
        LIST_EACH (name, names)
            if (serves(row, need) && text_starts(*name, vendors[vendor].prefix))
                strings_add(&supported, *name);
    }
    return supported;
}

bool gpu_check(enum vendor vendor, const char *name, struct gpu_need need, enum severity severity,
               const char *place, struct diag *diag)
{
    const struct node *found = NULL;
    name = gpu_processor(name);
    LIST_EACH (row, data_yaml(TABLE)->children)
        if (strings_have(node_words(row, "names"), name))
            found = row;
    if (found && serves(found, need))
        return true;

    const char *others =
        text_format("LLVM %d serves %s", need.llvm, strings_join(gpu_supported(vendor, need), " "));
    if (!found) {
        diag_add(diag, severity, place, "no LLVM version that llboot knows has a GPU named %s",
                 name);
        return diag_remedy(diag, "%s", others);
    }
    bool compiles = serves(found, (struct gpu_need){need.llvm, false});
    diag_add(diag, severity, place,
             compiles ? "LLVM %d has no OpenMP device runtime for %s"
                      : "LLVM %d cannot compile for %s",
             need.llvm, name);
    int first = first_version(found, need);
    if (first > need.llvm)
        return diag_remedy(diag, "LLVM %d is the first version that serves it; %s", first, others);
    if (first)
        return diag_remedy(diag, "LLVM %d is the last version that serves it; %s",
                           version_in(found, "last"), others);
    return diag_remedy(diag, "no version has one; %s", others);
}
