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

static unsigned long long property(const char *text, const char *name)
{
    const char *line = text ? strstr(text, text_format("%s ", name)) : NULL;
    return line ? strtoull(line + strlen(name), NULL, 10) : 0;
}

struct gpu_source gpu_read_kfd(const char *nodes)
{
    struct gpu_source found = {.place = nodes};
    struct strings files = path_glob(nodes, "?/properties");
    strings_add_all(&files, path_glob(nodes, "??*/properties"));
    LIST_EACH (file, files) {
        const char *text = file_read(*file, NULL);
        unsigned long long version =
            property(text, "gfx_target_version"); /* 90010 is 9.0.10: gfx90a */
        if (!version)
            continue;
        strings_add(&found.words, text_format("gfx%llu%llx%llx", version / 10000,
                                              version / 100 % 100, version % 100));
        strings_add(&found.uuids, text_format("GPU-%016llx", property(text, "unique_id")));
    }
    return found;
}

/* Each line is a GPU: its name, and perhaps its UUID and the driver's version. */
static struct gpu_source ask(struct strings argv)
{
    enum { SECONDS = 60 };
    if (!path_find_program(argv.items[0]))
        return (struct gpu_source){0};
    struct gpu_source found = {.place = argv.items[0]};
    struct outcome outcome =
        process_capture(&(struct command){.argv = argv, .time_limit = SECONDS});
    const char *first = text_trim(outcome.output);
    if (outcome.status && !strstr(first, "No devices were found"))
        found.failure = *first ? text_slice(first, strcspn(first, "\n"))
                               : text_format("it ended with status %d", outcome.status);
    for (const char *line; !outcome.status && (line = text_next_line(&outcome.output));) {
        struct strings fields = text_split(line, SEPARATORS);
        if (!fields.count || text_equal(fields.items[0], "gfx000") ||
            (fields.count > 1 && !strchr(line, ',')))
            continue; /* the CPU, or a warning */
        strings_add(&found.words, fields.items[0]);
        strings_add(&found.uuids, fields.count > 1 ? fields.items[1] : "");
        found.driver = fields.count > 2 ? fields.items[2] : NULL;
    }
    return found;
}

struct gpu_source gpu_from_machine(enum vendor vendor)
{
    if (vendor == VENDOR_NVIDIA)
        return ask(STRINGS("nvidia-smi", "--query-gpu=compute_cap,uuid,driver_version",
                           "--format=csv,noheader"));
    struct gpu_source found = gpu_read_kfd(KFD_NODES);
    return found.words.count ? found : ask(STRINGS("rocm_agent_enumerator"));
}

struct strings gpu_names_in(enum vendor vendor, struct gpu_source source)
{
    struct strings names = {0};
    struct diag ignored = {0};
    LIST_EACH (word, source.words)
        gpu_read_name(vendor, *word, source.place, &names, &ignored);
    return names;
}

/* As the drivers read it: an entry that names no GPU ends the list. Nothing here says whose part a
 * MIG instance is. */
struct strings gpu_names_chosen(enum vendor vendor, struct gpu_source machine, const char *list)
{
    struct gpu_source chosen = {0};
    struct strings entries = text_split(list ? list : "", ", ");
    LIST_EACH (entry, entries) {
        size_t before = chosen.words.count;
        long index = -1;
        bool is_index = text_to_count(*entry, &index);
        for (size_t i = 0; i < machine.words.count; i++)
            if (is_index
                    ? (size_t)index == i
                    : text_starts(*entry, "MIG-") ||
                          (i < machine.uuids.count &&
                           text_starts(text_lower(machine.uuids.items[i]), text_lower(*entry))))
                strings_add(&chosen.words, machine.words.items[i]);
        if (chosen.words.count == before)
            break;
    }
    return gpu_names_in(vendor, list ? chosen : machine);
}

struct strings gpu_names_visible(enum vendor vendor, struct gpu_source machine)
{
    return gpu_names_chosen(vendor, machine, getenv(vendors[vendor].visible_devices));
}

struct strings gpu_driver_folders(void)
{
    struct strings all =
                       text_split(getenv("LD_LIBRARY_PATH") ? getenv("LD_LIBRARY_PATH") : "", ":"),
                   folders = {0};
    LIST_EACH (folder, all)
        for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
            if (!strstr(*folder, "/stubs") &&
                path_glob(*folder, text_format("%s{,.1}", vendors[vendor].driver)).count)
                strings_add_once(&folders, *folder);
    return folders;
}

const char *gpu_find_driver(const char *name)
{
    struct strings folders = gpu_driver_folders();
    strings_add_all(&folders, path_glob("/usr", "{lib/*-linux-gnu,lib64,lib}"));
    LIST_EACH (folder, folders)
        if (path_exists(path_join(*folder, name)))
            return path_join(*folder, name);
    char *cursor = process_ask(STRINGS("/sbin/ldconfig", "-p"));
    for (const char *line; (line = text_next_line(&cursor));)
        if (text_starts(line, text_format("\t%s ", name)) && strchr(line, '/'))
            return strchr(line, '/');
    return NULL;
}
