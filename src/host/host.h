/* Facts about the machine. Planning reads nothing else of it, so a test can describe any host. */
#ifndef LLBOOT_HOST_HOST_H
#define LLBOOT_HOST_HOST_H

#include "host/gpu/detect.h"
#include "model/plan.h"
#include "os/resources.h"
#include "recipe/recipe.h"

/* A program that was not found keeps its bare name and has no version. */
struct tool {
    const char *path, *version;
};

/* A library that is to be linked statically. */
struct static_library {
    const char *prefix;     /* that its first archive is below; NULL if that is the system's own */
    struct pairs variables; /* CMake's, each with an archive; NULL if there is none */
    struct strings needs;   /* the archives that it needs in turn, or -lNAME */
    const char *missing;    /* the name of an archive that it cannot do without; may be NULL */
};

struct host {
    const char *machine; /* uname -m */
    struct resources resources;
    long slurm_nodes; /* of the allocation that llboot runs in; 0 outside one */
    const char *cache;
    bool root;

    struct tool cc, cxx;
    bool is_clang;
    const char *clang_triple;
    const char *clang_root;    /* the folder above the real clang's bin/ */
    const char *gcc_folder;    /* PREFIX/lib/gcc/TRIPLE/VERSION */
    const char *gcc_libraries; /* where its libstdc++ is, unless the loader looks there anyway */
    struct tool cmake, ninja, python;
    bool has_psutil;
    bool needs_library_path; /* one of these tools does not start without LD_LIBRARY_PATH */

    struct gpu_source listed_gpus[VENDOR_COUNT], present_gpus[VENDOR_COUNT];
    const char *toolkits[VENDOR_COUNT]; /* CUDA and ROCm, from the environment; may be NULL */

    const char *gcc_module; /* the loaded module that the compiler comes from; may be NULL */

    const char *toolkit_modules[VENDOR_COUNT]; /* the same for those toolkits */

    const char *kept_version;        /* of the work directory or install that the recipe names */
    const char *repository, *commit; /* that `ref` leads to; each may be NULL */
    const char *head; /* of the recipe's source, if that is a checkout and there is no `ref` */
    const char *source_version; /* of that commit, or of the recipe's source if that is a folder */
    bool source_is_folder, source_exists;

    /* What the recipe names. */
    LIST_OF(struct patch) patches;
    struct strings library_folders[OPTION_COUNT]; /* below each library's prefix */
    struct static_library static_libraries[OPTION_COUNT];
    const char *build_sysroot;
    const char *binutils_headers; /* the folder of plugin-api.h; may be NULL */
    const char *train;            /* its path, if it is a program */
    bool train_exists;
    struct pairs variables;         /* those of keep_env that are set, and the search paths */
    const char *assembler, *linker; /* on PATH; may be NULL */
};

/* On PATH; its version is the first number that it prints for that flag. */
struct tool host_find_tool(const char *name, const char *version_flag);

const char *host_cache(const struct recipe *recipe);
struct host host_probe(const struct recipe *recipe, struct diag *diag);

#endif
