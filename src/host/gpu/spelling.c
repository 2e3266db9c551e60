#include "host/gpu/spelling.h"

#include "base/data.h"

#include <fnmatch.h>
#include <string.h>

const struct vendor_names vendors[VENDOR_COUNT] = {
    [VENDOR_NVIDIA] = {"NVIDIA", "cuda", "NVPTX", "cuda", "nvptx", "sm_", "CUDA", "/usr/local/cuda",
                       "CUDA_VISIBLE_DEVICES", "libcuda.so"},
    [VENDOR_AMD] = {"AMD", "amdgpu", "AMDGPU", "amdgpu", "amdgpu", "gfx", "ROCm", "/opt/rocm",
                    "ROCR_VISIBLE_DEVICES", "libhsa-runtime64.so"},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

enum vendor gpu_vendor_of(const char *name)
{
    return text_starts(name, vendors[VENDOR_NVIDIA].prefix) ? VENDOR_NVIDIA : VENDOR_AMD;
}

const char *gpu_processor(const char *name)
{
    return text_slice(name, strcspn(name, ":"));
}

const char *gpu_hardware(const char *name)
{
    return matches("sm_+([0-9])[af]", name) ? text_slice(name, strlen(name) - 1)
                                            : gpu_processor(name);
}

static bool read_nvidia(const char *typed, const char *place, struct strings *names,
                        struct diag *diag)
{
    char *word = text_lower(typed);
    if (text_equal(word, "compute_cap"))
        return true;
    const char *dropped = NULL;
    if (matches("*@(+ptx|-real|-virtual)", word)) {
        size_t length = strcspn(word, "+-");
        dropped = typed + length;
        word[length] = '\0';
    }
    bool prefixed = matches("@(sm|compute)?(_)[0-9]*", word);
    const char *number = prefixed ? strpbrk(word, "0123456789") : word;
    const char *name;
    if (!prefixed && matches("@([2-9]|1[0-9])", number)) {
        name = text_format("sm_%s0", number);
        diag_note(diag, place, "'%s' is read as compute capability %s.0 (%s)", typed, number, name);
    } else if (matches("[1-9]?([0-9])?(.)[0-9]?([af])", number)) {
        name = text_format("sm_%s", text_replace(number, ".", ""));
    } else {
        diag_error(diag, place, "'%s' is not a CUDA compute capability", typed);
        if (text_starts(word, "gfx"))
            return diag_remedy(diag, "that is an AMD GPU: put it in the amdgpu list");
        return diag_remedy(diag,
                           "use the number that `nvidia-smi --query-gpu=compute_cap --format=csv` "
                           "prints: 7.0 for V100, 8.0 for A100 (Ampere), 9.0 for H100 (Hopper)");
    }
    if (dropped)
        diag_note(diag, place, "'%s' is read as %s: the suffix %s is dropped", typed, name,
                  dropped);
    strings_add_once(names, name);
    return true;
}

static bool read_amd(const char *typed, const char *place, struct strings *names, struct diag *diag)
{
    const char *word = text_lower(typed);
    const char *name = text_after(word, "amdgcn-amd-amdhsa--");
    name = name ? name : word;
    if (text_equal(name, "gfx000")) /* rocm_agent_enumerator's name for the CPU */
        return true;
    if (!matches("gfx+([0-9a-f])?(?(-[0-9])-generic)*(:@(xnack|sramecc)[+-])", name)) {
        diag_error(diag, place, "'%s' is not an AMD GPU architecture", typed);
        if (matches("@(sm_*|+([0-9]).[0-9]*)", word))
            return diag_remedy(diag, "that is an NVIDIA GPU: put it in the cuda list");
        return diag_remedy(diag, "use the name that rocm_agent_enumerator prints: gfx908 for "
                                 "MI100, gfx90a for MI250, gfx942 for MI300");
    }
    strings_add_once(names, name);
    return true;
}

static const char *product_architecture(const char *typed)
{
    const char *word = text_lower(typed);
    struct strings forms =
        STRINGS(text_replace(word, "-", ""), text_slice(word, strcspn(word, "-_")));
    LIST_EACH (row, data_yaml("offload/products.yaml")->children) {
        struct strings products = text_split(text_lower(row->text), " ");
        LIST_EACH (form, forms)
            if (strings_have(products, *form))
                return row->key;
    }
    return NULL;
}

bool gpu_read_name(enum vendor vendor, const char *typed, const char *place, struct strings *names,
                   struct diag *diag)
{
    const char *name = product_architecture(typed);
    if (!name)
        return (vendor == VENDOR_NVIDIA ? read_nvidia : read_amd)(typed, place, names, diag);
    if (gpu_vendor_of(name) != vendor) {
        diag_error(diag, place, "'%s' is a GPU from %s", typed, vendors[gpu_vendor_of(name)].maker);
        return diag_remedy(diag, "put it in the %s list", vendors[gpu_vendor_of(name)].key);
    }
    diag_note(diag, place, "'%s' is read as %s", typed, name);
    strings_add_once(names, name);
    return true;
}
