#include "host/gpu/toolkit.h"

#include "base/facts.h"
#include "os/file.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

#define CUDA_HEADER "include/cuda.h"
#define ROCM_LIBRARIES "amdgcn/bitcode"
#define ROCM_MATHS ROCM_LIBRARIES "/ocml.bc"
#define BANNER "clang version "

/* NULL if the header does not say. There, 12040 is 12.4. */
static const char *cuda_version(const char *folder)
{
    const char *header = file_read(path_join(folder, CUDA_HEADER), NULL);
    const char *line = header ? strstr(header, "#define CUDA_VERSION ") : NULL;
    long number = line ? strtol(line + strlen("#define CUDA_VERSION "), NULL, 10) : 0;
    return number ? text_format("%ld.%ld", number / 1000, number % 1000 / 10) : NULL;
}

/* Bitcode keeps the banner of its compiler as plain text. */
static int bitcode_major(const char *folder)
{
    size_t length = 0;
    const char *bitcode = file_read(path_join(folder, ROCM_MATHS), &length);
    const char *banner = bitcode ? memmem(bitcode, length, BANNER, strlen(BANNER)) : NULL;
    return banner ? version_major(banner + strlen(BANNER)) : 0;
}

struct toolkit toolkit_at(enum vendor vendor, const char *named, const char *llvm)
{
    struct toolkit toolkit = {
        .vendor = vendor, .folder = named ? named : vendors[vendor].default_toolkit, .llvm = llvm};
    if (vendor == VENDOR_NVIDIA)
        toolkit.cuda_version = cuda_version(toolkit.folder);
    else
        toolkit.bitcode_major = bitcode_major(toolkit.folder);
    return toolkit;
}

/* conda keeps the headers where clang does not look. Links would not do: flang follows them. */
static const char *cuda_remedy(const char *folder)
{
    struct strings headers = path_glob(folder, "targets/*/" CUDA_HEADER);
    if (headers.count && !path_exists(path_join(folder, CUDA_HEADER)))
        return text_format("copy its bin, nvvm and %s into a new folder, and name that with "
                           "--cuda-path",
                           path_below(path_parent(headers.items[0]), folder));
    return "install the CUDA toolkit (ptxas), and name it with --cuda-path";
}

static struct toolkit_fault cuda_fault(const struct toolkit *toolkit, const char *name)
{
    const char *folder = toolkit->folder, *version = toolkit->cuda_version;
    struct strings files =
        STRINGS("bin/ptxas", "bin/nvlink", "nvvm/libdevice/libdevice.10.bc", CUDA_HEADER);
    struct strings missing = {0};
    LIST_EACH (file, files)
        if (!path_exists(path_join(folder, *file)))
            strings_add(&missing, *file);
    if (missing.count)
        return (struct toolkit_fault){
            missing.count == files.count
                ? text_format("there is no CUDA in %s", folder)
                : text_format("the CUDA in %s lacks %s", folder, strings_join(missing, ", ")),
            cuda_remedy(folder)};
    return version ? gpu_cuda_build_fault(name, version, folder) : (struct toolkit_fault){0};
}

/* conda, Debian and ROCm's own compiler keep the libraries deeper than clang looks. */
static const char *rocm_remedy(const char *folder)
{
    struct strings found = path_glob(folder, "lib{,/*,/llvm/lib/clang/*/lib}/" ROCM_LIBRARIES);
    if (found.count)
        return text_format("use --rocm-path %s", path_parent(path_parent(found.items[0])));
    return "install ROCm's device libraries (rocm-device-libs), and name them with --rocm-path";
}

static struct toolkit_fault rocm_fault(const struct toolkit *toolkit, const char *name)
{
    const char *folder = toolkit->folder;
    const char *libraries = path_join(folder, ROCM_LIBRARIES), *processor = gpu_processor(name);
    if (!path_exists(path_join(folder, ROCM_MATHS)))
        return (struct toolkit_fault){text_format("there is no ROCm in %s", folder),
                                      rocm_remedy(folder)};
    if (toolkit->llvm && toolkit->bitcode_major > version_major(toolkit->llvm))
        return (struct toolkit_fault){
            text_format("the ROCm in %s was made by LLVM %d, whose bitcode is too new for LLVM %s",
                        folder, toolkit->bitcode_major, toolkit->llvm),
            text_format("name an older ROCm with --rocm-path, or build LLVM %d or newer",
                        toolkit->bitcode_major)};
    struct strings abi = gpu_rocm_abi(toolkit->llvm);
    if (abi.count &&
        !path_exists(text_format("%s/oclc_abi_version_%s.bc", libraries, abi.items[0])))
        return (struct toolkit_fault){
            text_format("the ROCm in %s is too old for LLVM %s", folder, toolkit->llvm),
            text_format("name ROCm %s or newer with --rocm-path", abi.items[1])};
    const char *number = processor + strlen(vendors[VENDOR_AMD].prefix);
    if (!path_exists(text_format("%s/oclc_isa_version_%s.bc", libraries, number)))
        return (struct toolkit_fault){
            text_format("the ROCm in %s has no device library for %s", folder, processor),
            "name a ROCm that knows this GPU with --rocm-path"};
    return (struct toolkit_fault){0};
}

struct toolkit_fault toolkit_build_fault(const struct toolkit *toolkit, const char *name)
{
    return toolkit->vendor == VENDOR_NVIDIA ? cuda_fault(toolkit, name) : rocm_fault(toolkit, name);
}

struct toolkit_fault toolkit_load_fault(const struct toolkit *toolkit)
{
    const char *version = toolkit->cuda_version;
    return version && toolkit->llvm ? gpu_cuda_load_fault(version, toolkit->folder, toolkit->llvm)
                                    : (struct toolkit_fault){0};
}
