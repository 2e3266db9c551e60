#include "host/gpu/detect.h"

#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

#define KFD_NODES "/sys/class/kfd/kfd/topology/nodes"
#define SEPARATORS WHITESPACE ",;[]'\""

struct gpu_source gpu_from_environment(enum vendor vendor)
{
    static const char *const variables[VENDOR_COUNT][5] = {
        [VENDOR_NVIDIA] = {"EASYBUILD_CUDA_COMPUTE_CAPABILITIES", "CUDAARCHS",
                           "TORCH_CUDA_ARCH_LIST"},
        [VENDOR_AMD] = {"EASYBUILD_AMDGCN_CAPABILITIES", "AMDGPU_TARGETS", "PYTORCH_ROCM_ARCH"},
    };
    for (const char *const *name = variables[vendor]; *name; name++) {
        const char *value = getenv(*name);
        if (value && *value)
            return (struct gpu_source){text_split(value, SEPARATORS), text_format("$%s", *name)};
    }
    return (struct gpu_source){0};
}

struct strings gpu_read_kfd(const char *nodes)
{
    struct strings names = {0}, files = path_glob(nodes, "*/properties");
    LIST_EACH (file, files) {
        const char *text = file_read(*file, NULL);
        const char *line = text ? strstr(text, "gfx_target_version ") : NULL;
        long version = line ? strtol(strchr(line, ' '), NULL, 10) : 0; /* 90010 is 9.0.10: gfx90a */
        if (version > 0)
            strings_add_once(&names, text_format("gfx%ld%lx%lx", version / 10000,
                                                 version / 100 % 100, version % 100));
    }
    return names;
}

static struct gpu_source ask(struct strings argv)
{
    if (!path_find_program(argv.items[0]))
        return (struct gpu_source){0};
    const char *answer = process_ask(argv);
    return (struct gpu_source){text_split(answer ? answer : "", SEPARATORS), argv.items[0]};
}

struct gpu_source gpu_from_machine(enum vendor vendor)
{
    if (vendor == VENDOR_NVIDIA)
        return ask(STRINGS("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"));
    struct strings names = gpu_read_kfd(KFD_NODES);
    return names.count ? (struct gpu_source){names, KFD_NODES}
                       : ask(STRINGS("rocm_agent_enumerator"));
}

bool gpu_all_hidden(enum vendor vendor)
{
    const char *visible = getenv(vendors[vendor].visible_devices);
    /* The last is what Slurm sets for a job that asked for no GPU. */
    return visible && strings_have(STRINGS("", "-1", "NoDevFiles"), visible);
}

struct strings gpu_names_in(enum vendor vendor, struct gpu_source source)
{
    struct strings names = {0};
    struct diag ignored = {0};
    LIST_EACH (word, source.words)
        gpu_read_name(vendor, *word, source.place, &names, &ignored);
    return names;
}
