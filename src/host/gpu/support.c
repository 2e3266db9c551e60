#include "host/gpu/support.h"

#include "base/data.h"
#include "base/facts.h"
#include "base/units.h"
#include "model/quirks.h"

#include <string.h>

#define TABLE "offload/architectures.yaml"
#define TOOLKITS "offload/toolkits.yaml"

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

static const struct node *row_naming(const struct node *rows, const char *name)
{
    LIST_EACH (row, rows->children)
        if (strings_have(node_words(row, "names"), name))
            return row;
    return NULL;
}

static const char *first_answer(const char *question, const char *llvm, struct strings words)
{
    struct facts facts = {llvm, words};
    LIST_EACH (row, node_get(data_yaml(TOOLKITS), question)->children)
        if (facts_hold(&facts, text_split(row->key, " ")))
            return row->text;
    return NULL;
}

const char *gpu_triple(enum vendor vendor, const char *llvm)
{
    return first_answer("triple", llvm, STRINGS(vendors[vendor].key));
}

struct strings gpu_rocm_abi(const char *llvm)
{
    const char *answer = first_answer("rocm_abi", llvm, (struct strings){0});
    return text_split(answer ? answer : "", " ");
}

struct toolkit_fault gpu_cuda_driver_fault(const char *cuda, const char *folder, const char *driver)
{
    const char *least = node_text(node_get(data_yaml(TOOLKITS), "driver_for_cuda"),
                                  text_format("%d", version_major(cuda)));
    if (least && version_compare(driver, least) < 0)
        return (struct toolkit_fault){
            text_format("the driver %s cannot load what CUDA %s in %s makes", driver, cuda, folder),
            text_format("use an older CUDA (--cuda-path), or a driver from %s on", least)};
    return (struct toolkit_fault){0};
}

const char *gpu_tests_component(const char *llvm)
{
    return llvm_has_quirk(llvm, "offload-is-part-of-openmp") ? "openmp" : "offload";
}

struct toolkit_fault gpu_cuda_build_fault(const char *name, const char *cuda, const char *folder)
{
    const struct node *row = row_naming(node_get(data_yaml(TOOLKITS), "cuda_by_gpu"), name);
    const char *first = node_text(row, "first"), *last = node_text(row, "last");
    if (first && (version_compare(cuda, first) < 0 || (last && version_compare(cuda, last) > 0)))
        return (struct toolkit_fault){
            text_format("CUDA %s in %s cannot compile for %s", cuda, folder, name),
            text_format("use CUDA %s %s%s (--cuda-path)", first, last ? "to " : "or newer",
                        last ? last : "")};
    return (struct toolkit_fault){0};
}

struct toolkit_fault gpu_cuda_load_fault(const char *cuda, const char *folder, const char *llvm)
{
    const char *newest = first_answer("newest_cuda", llvm, (struct strings){0});
    if (newest && version_compare(cuda, newest) > 0)
        return (struct toolkit_fault){
            text_format("programs from CUDA %s in %s link with LLVM %s, but its offload runtime "
                        "cannot load them",
                        cuda, folder, llvm),
            text_format("use CUDA %s with this LLVM (--cuda-path), or LLVM %s with this CUDA",
                        newest, node_text(data_yaml(TOOLKITS), "loads_every_cuda"))};
    return (struct toolkit_fault){0};
}

bool gpu_check(enum vendor vendor, const char *name, struct gpu_need need, enum severity severity,
               const char *place, struct diag *diag)
{
    struct strings parts = text_split(name, ":");
    name = gpu_processor(name);
    const struct node *found = row_naming(data_yaml(TABLE), name);
    for (size_t i = 1; found && i < parts.count; i++) {
        const char *feature = text_slice(parts.items[i], strcspn(parts.items[i], "+-"));
        if (!strings_have(node_words(node_get(data_yaml(TOOLKITS), "amd_features"), feature),
                          name)) {
            diag_add(diag, severity, place, "%s has no feature %s to turn on or off", name,
                     feature);
            return diag_remedy(diag, "write %s", name);
        }
    }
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
