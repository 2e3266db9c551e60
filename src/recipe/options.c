#include "recipe/options.h"

const struct option options[OPTION_COUNT] = {
    [OPT_PRESET] = {"preset", KIND_TEXT, "NAME",
                    "default, core, full-llvm, minimal, ci or runtimes", NULL},
    [OPT_LLVM] = {"llvm", KIND_TEXT, "VERSION", "the LLVM release (default: 19.1.7)", NULL},
    [OPT_SOURCE] = {"source", KIND_PATH, "PATH|URL",
                    "your own source: a folder, an archive or a URL", NULL},
    [OPT_SHA256] = {"sha256", KIND_TEXT, "SUM", "the checksum of the source archive", NULL},
    [OPT_PATCHES] = {"patches", KIND_PATHS, "FILE", "your own patches", "patch"},
    [OPT_OFFLINE] = {"offline", KIND_SWITCH, NULL, "never download", NULL, true},
    [OPT_PREFIX] = {"prefix", KIND_PATH, "DIR",
                    "where to install (default: ~/.local/opt/llvm-VERSION)", NULL},
    [OPT_WORK] = {"work", KIND_PATH, "DIR", "the work directory (default: in the cache)", NULL,
                  true},
    [OPT_CACHE] = {"cache", KIND_PATH, "DIR",
                   "downloads and work directories (default: ~/.cache/llboot)", NULL, true},
    [OPT_STORE] = {"store", KIND_PLACE, "DIR|off",
                   "finished stages, for other builds to start from (default: CACHE/store)", NULL,
                   true},
    [OPT_STORE_SIZE] = {"store_size", KIND_SIZE, "SIZE",
                        "the most that the store may take (default: 8G)", NULL, true},
    [OPT_JOBS] = {"jobs", KIND_COUNT, "N", "parallel jobs (default: the cores that are available)",
                  NULL, true},
    [OPT_MEMORY] = {"memory", KIND_SIZE, "SIZE",
                    "memory for all jobs together (default: 90% of what is free)", NULL, true},
    [OPT_STAGES] = {"stages", KIND_CHOICE, "1|2|3", "how many stages to build", NULL},
    [OPT_HOST_CC] = {"host_cc", KIND_PROGRAM, "PROGRAM", "the C compiler of stage 1 (default: gcc)",
                     NULL},
    [OPT_HOST_CXX] = {"host_cxx", KIND_PROGRAM, "PROGRAM",
                      "its C++ compiler (default: the one beside it)", NULL},
    [OPT_PROJECTS] = {"projects", KIND_WORDS, "LIST",
                      "clang, flang, lld, mlir, ...; +NAME adds to the preset's", NULL},
    [OPT_RUNTIMES] = {"runtimes", KIND_WORDS, "LIST",
                      "compiler-rt, libcxx, openmp, offload, ..., or none; +NAME likewise", NULL},
    [OPT_TARGETS] = {"targets", KIND_WORDS, "LIST",
                     "back ends, or all (default: auto, the host's and the GPUs')",
                     "build_targets"},
    [OPT_CUDA] = {"cuda", KIND_WORDS, "LIST",
                  "NVIDIA compute capabilities (8.0,9.0), auto, all or none",
                  "cuda_compute_capabilities"},
    [OPT_AMDGPU] = {"amdgpu", KIND_WORDS, "LIST", "AMD architectures (gfx90a), auto, all or none",
                    "amd_gfx_list amdgcn_capabilities"},
    [OPT_CUDA_PATH] = {"cuda_path", KIND_PATH, "DIR",
                       "the CUDA toolkit for your programs (default: $CUDA_HOME)", NULL},
    [OPT_ROCM_PATH] = {"rocm_path", KIND_PATH, "DIR",
                       "ROCm for your programs (default: $ROCM_PATH)", NULL},
    [OPT_GPU_FORTRAN_RUNTIME] = {"gpu_fortran_runtime", KIND_SWITCH, NULL,
                                 "from LLVM 21, Fortran's runtime for the GPUs too (default: on)",
                                 NULL},
    [OPT_FULL_LLVM] = {"full_llvm", KIND_SWITCH, NULL,
                       "build on libc++ and compiler-rt, with no GCC runtime left", NULL},
    [OPT_SHARED] = {"shared", KIND_SWITCH, NULL, "build libLLVM.so, and link the tools with it",
                    "build_shared_libs"},
    [OPT_ASSERTIONS] = {"assertions", KIND_SWITCH, NULL, "keep LLVM's assertions", NULL},
    [OPT_RTTI] = {"rtti", KIND_SWITCH, NULL, "C++ type information (default: on)", "enable_rtti"},
    [OPT_PIC] = {"pic", KIND_SWITCH, NULL, "position-independent code (default: on)", "use_pic"},
    [OPT_BUILD_TYPE] = {"build_type", KIND_CHOICE, "Release|RelWithDebInfo|MinSizeRel|Debug",
                        "of the stage that ships", NULL},
    [OPT_CPU] = {"cpu", KIND_TEXT, "NAME",
                 "the oldest CPU to run on: generic (default), native, znver3, ...", NULL},
    [OPT_SYSROOT] = {"sysroot", KIND_PATH, "DIR",
                     "the C library and loader to build on, in the place of /", NULL},
    [OPT_PYTHON] = {"python", KIND_PROGRAM, "PROGRAM",
                    "the Python of lit and the bindings (default: python3)", NULL},
    [OPT_PYTHON_BINDINGS] = {"python_bindings", KIND_SWITCH, NULL, "for clang, MLIR and lldb",
                             NULL},
    [OPT_OMPT] = {"ompt", KIND_SWITCH, NULL, "OpenMP's interface for tools (default: on)",
                  "openmp_tools build_openmp_tools"},
    [OPT_OMPD] = {"ompd", KIND_SWITCH, NULL, "OpenMP's interface for debuggers (default: as ompt)",
                  NULL},
    [OPT_OPENMP_ALIASES] = {"openmp_aliases", KIND_SWITCH, NULL,
                            "install libgomp.so and libiomp5.so as links to libomp",
                            "build_openmp_library_aliases"},
    [OPT_ZLIB] = {"zlib", KIND_LIBRARY, "on|off|PREFIX", "for compressed sections (default: on)",
                  NULL},
    [OPT_ZSTD] = {"zstd", KIND_LIBRARY, "on|off|PREFIX", "for compressed sections (default: on)",
                  NULL},
    [OPT_LIBXML2] = {"libxml2", KIND_LIBRARY, "on|off|PREFIX",
                     "for llvm-mt, lld-link and lldb (default: on)", NULL},
    [OPT_NCURSES] = {"ncurses", KIND_LIBRARY, "on|off|PREFIX",
                     "for lldb, and colours before LLVM 19 (default: on)", NULL},
    [OPT_LIBFFI] = {"libffi", KIND_LIBRARY, "on|off|PREFIX", "for lli's interpreter (default: on)",
                    "ffi"},
    [OPT_LIBEDIT] = {"libedit", KIND_LIBRARY, "on|off|PREFIX",
                     "for editing lines in lldb and clang-repl (default: off)", NULL},
    [OPT_Z3] = {"z3", KIND_LIBRARY, "on|off|PREFIX", "for the static analyser (default: off)",
                NULL},
    [OPT_CMAKE] = {"cmake", KIND_VARIABLES, "NAME=VALUE",
                   "a CMake variable for the last stage; or stageN.NAME, all.NAME", NULL},
    [OPT_ENV] = {"env", KIND_VARIABLES, "NAME=VALUE",
                 "an environment variable for all steps; STEP.NAME for some", NULL},
    [OPT_KEEP_ENV] = {"keep_env", KIND_WORDS, "LIST",
                      "environment variables that the steps should see", NULL},
    [OPT_BATCH] = {"batch", KIND_CHOICE, "none|early|all",
                   "which stages compile many files at once (default: early)", NULL},
    [OPT_PCH] = {"pch", KIND_SWITCH, "on|off",
                 "precompiled headers wherever clang compiles (default: on)", NULL},
    [OPT_BOOST] =
        {"boost", KIND_CHOICE, "auto|always|none",
         "speed up the throwaway clangs with the host's BOLT (default: auto, where it pays)", NULL},
    [OPT_OPTIMIZE] = {"optimize", KIND_WORDS, "LIST",
                      "make the shipped compiler faster: pgo, thinlto, bolt, all or none",
                      "optimise"},
    [OPT_PROFILE] = {"profile", KIND_PATH, "FILE",
                     "a profile for pgo, in the place of a training; it turns pgo on", NULL},
    [OPT_TRAIN] = {"train", KIND_PROGRAM, "PROGRAM",
                   "your script that trains pgo and bolt, by compiling with $CC and $CXX", NULL},
    [OPT_COMPARE] = {"compare", KIND_CHOICE, "sample|all|none",
                     "how many of stage 3's objects to reproduce", NULL},
    [OPT_TESTS] = {"tests", KIND_WORDS, "LIST",
                   "whose lit suites to run: all, none, or names; -NAME leaves one out", NULL},
    [OPT_TEST_TIMEOUT] = {"test_timeout", KIND_DURATION, "TIME",
                          "limit for one test; 0 for none (default: 600s)",
                          "test_suite_timeout_single"},
    [OPT_TEST_TIME_LIMIT] = {"test_time_limit", KIND_DURATION, "TIME",
                             "limit for one component's tests (default: none)",
                             "test_suite_timeout_total"},
    [OPT_MAX_FAILED] = {"max_failed", KIND_LIMITS, "N|SUITE=N",
                        "test failures allowed, overall or in one suite", "test_suite_max_failed"},
    [OPT_KNOWN] = {"known", KIND_PATHS, "FILE", "a list of known failures", NULL},
    [OPT_IGNORE] = {"ignore", KIND_TEXTS, "TEXT", "do not count failures whose name contains this",
                    "test_suite_ignore_patterns"},
    [OPT_IGNORE_TIMEOUTS] = {"ignore_timeouts", KIND_SWITCH, NULL,
                             "do not count tests that timed out", "test_suite_ignore_timeouts"},
    [OPT_BASELINE] = {"baseline", KIND_PATH, "FILE",
                      "earlier results; any new failure fails the verdict", NULL},
    [OPT_INSTALL] = {"install", KIND_SWITCH, NULL,
                     "install and verify (default); --no-install stops before", NULL},
    [OPT_INSTALL_ANYWAY] = {"install_anyway", KIND_SWITCH, NULL,
                            "install after a failed verdict, and still exit with 3", NULL},
    [OPT_GCC_MODULE] = {"gcc_module", KIND_TEXT, "NAME",
                        "the module that the install's module loads (default: the GCC's own)",
                        NULL},
    [OPT_CCACHE] = {"ccache", KIND_SWITCH, NULL, "take objects from ccache, and leave them there",
                    NULL, true},
    [OPT_CCACHE_STORE] = {"ccache_store", KIND_PATH, "DIR|URL",
                          "ccache's folder, or a remote store; it turns ccache on", NULL, true},
    [OPT_DISTCC] = {"distcc", KIND_WORDS, "LIST",
                    "workers as HOST[:PORT][/JOBS], or none (default: auto, a Slurm job's nodes)",
                    NULL, true},
    [OPT_SLURM_PARTITION] = {"slurm_partition", KIND_TEXT, "NAME",
                             "the partition that `submit` uses", NULL, true},
    [OPT_SLURM_ACCOUNT] = {"slurm_account", KIND_TEXT, "NAME", "the account that it charges", NULL,
                           true},
    [OPT_SLURM_TIME] = {"slurm_time", KIND_DURATION, "TIME",
                        "each Slurm job's limit, at which it requeues (default: the partition's)", NULL,
                        true},
    [OPT_SLURM_NODES] = {"slurm_nodes", KIND_COUNT, "N",
                         "nodes for each stage; more than one need distcc (default: 1)", NULL,
                         true},
    [OPT_SLURM_TEST_JOBS] = {"slurm_test_jobs", KIND_COUNT, "N",
                             "the size of the tests' job array (default: 4)", NULL, true},
    [OPT_SLURM_ARGS] = {"slurm_args", KIND_TEXTS, "ARGUMENT",
                        "for every sbatch, as in --slurm-args=--qos=long", NULL, true},
    [OPT_SLURM_GPU_PARTITION] = {"slurm_gpu_partition", KIND_TEXT, "NAME",
                                 "the partition for offload's tests, the install and verify", NULL,
                                 true},
    [OPT_SLURM_GPU_ARGS] = {"slurm_gpu_args", KIND_TEXTS, "ARGUMENT",
                            "for sbatch on that partition (default: --gres=gpu:1)", NULL, true},
};

enum option_id option_find(const char *name)
{
    name = text_replace(text_lower(name), "-", "_");
    enum option_id id = 0;
    while (id < OPTION_COUNT && !text_equal(options[id].key, name) &&
           !(options[id].aliases && strings_have(text_split(options[id].aliases, " "), name)))
        id++;
    return id;
}

struct strings option_keys(void)
{
    struct strings keys = {0};
    for (size_t id = 0; id < OPTION_COUNT; id++)
        strings_add(&keys, options[id].key);
    return keys;
}

const char *option_flag(enum option_id id)
{
    return text_format("--%s", text_replace(options[id].key, "_", "-"));
}

bool option_repeats(enum option_id id)
{
    return options[id].kind >= KIND_WORDS;
}

bool option_is_switch(enum option_id id)
{
    return options[id].kind == KIND_SWITCH || options[id].kind == KIND_LIBRARY;
}
