/* The one table behind recipe keys, flags and their help. */
#ifndef LLBOOT_RECIPE_OPTIONS_H
#define LLBOOT_RECIPE_OPTIONS_H

#include "base/text.h"

enum { MAX_JOBS = 4096 };

enum option_id {
    OPT_PRESET,
    OPT_LLVM,
    OPT_SOURCE,
    OPT_REF,
    OPT_SHA256,
    OPT_PATCHES,
    OPT_OFFLINE,
    OPT_PREFIX,
    OPT_WORK,
    OPT_CACHE,
    OPT_STORE,
    OPT_STORE_SIZE,
    OPT_JOBS,
    OPT_MAX_JOBS,
    OPT_MEMORY,
    OPT_STAGES,
    OPT_HOST_CC,
    OPT_HOST_CXX,
    OPT_PROJECTS,
    OPT_RUNTIMES,
    OPT_TARGETS,
    OPT_CUDA,
    OPT_AMDGPU,
    OPT_CUDA_PATH,
    OPT_ROCM_PATH,
    OPT_GPU_FORTRAN_RUNTIME,
    OPT_FULL_LLVM,
    OPT_SHARED,
    OPT_ASSERTIONS,
    OPT_RTTI,
    OPT_PIC,
    OPT_BUILD_TYPE,
    OPT_CPU,
    OPT_SYSROOT,
    OPT_BUILD_SYSROOT,
    OPT_GLIBC,
    OPT_COMPONENTS,
    OPT_STRIP,
    OPT_MULTICALL,
    OPT_STANDALONE,
    OPT_PYTHON,
    OPT_PYTHON_BINDINGS,
    OPT_PYTHON_FILES,
    OPT_OMPT,
    OPT_OMPD,
    OPT_OPENMP_ALIASES,
    OPT_GOLD_PLUGIN,
    OPT_ZLIB,
    OPT_ZSTD,
    OPT_LIBXML2,
    OPT_NCURSES,
    OPT_LIBFFI,
    OPT_LIBEDIT,
    OPT_Z3,
    OPT_HWLOC,
    OPT_CMAKE,
    OPT_ENV,
    OPT_KEEP_ENV,
    OPT_BATCH,
    OPT_PCH,
    OPT_BOOST,
    OPT_OPTIMIZE,
    OPT_PROFILE,
    OPT_TRAIN,
    OPT_COMPARE,
    OPT_TESTS,
    OPT_TEST_TIMEOUT,
    OPT_TEST_TIME_LIMIT,
    OPT_MAX_FAILED,
    OPT_KNOWN,
    OPT_IGNORE,
    OPT_IGNORE_TIMEOUTS,
    OPT_BASELINE,
    OPT_INSTALL,
    OPT_INSTALL_ANYWAY,
    OPT_GCC_MODULE,
    OPT_CUDA_MODULE,
    OPT_ROCM_MODULE,
    OPT_CCACHE,
    OPT_CCACHE_STORE,
    OPT_DISTCC,
    OPT_SLURM_PARTITION,
    OPT_SLURM_ACCOUNT,
    OPT_SLURM_TIME,
    OPT_SLURM_NODES,
    OPT_SLURM_TEST_JOBS,
    OPT_SLURM_ARGS,
    OPT_SLURM_GPU_PARTITION,
    OPT_SLURM_GPU_ARGS,
    OPTION_COUNT
};

enum option_kind {
    KIND_TEXT,
    KIND_PATH,    /* made absolute, from the recipe's folder */
    KIND_PROGRAM, /* a path or URL, or a bare name that stays as it is */
    KIND_SWITCH,
    KIND_LIBRARY, /* a switch, `static`, or the prefix that it is in */
    KIND_PLACE,   /* a switch, or a folder */
    KIND_COUNT,
    KIND_SIZE,
    KIND_DURATION,
    KIND_CHOICE, /* one of the words of `argument` */
    /* The rest hold several values, and their flags may repeat. */
    KIND_WORDS, /* split at commas, semicolons and spaces */
    KIND_TEXTS, /* never split */
    KIND_PATHS,
    KIND_LIMITS,    /* N, or SUITE=N */
    KIND_VARIABLES, /* NAME=VALUE */
};

struct option {
    const char *key;
    enum option_kind kind;
    const char *argument; /* as --help shows it */
    const char *help;
    const char *aliases; /* separated by spaces */
    bool local;          /* it says where or how fast to build, and not what */
};

extern const struct option options[OPTION_COUNT];

/* Letter case, and dashes for underscores, do not matter. OPTION_COUNT if there is none. */
enum option_id option_find(const char *name);
struct strings option_keys(void);
/* "--host-cc" */
const char *option_flag(enum option_id id);
bool option_repeats(enum option_id id);
/* It can be on or off. */
bool option_is_switch(enum option_id id);

#endif
