/* A build as a graph of steps, with all that the steps need to know. */
#ifndef LLBOOT_MODEL_PLAN_H
#define LLBOOT_MODEL_PLAN_H

#include "base/node.h"
#include "base/pairs.h"
#include "model/layout.h"

enum step_kind {
#define STEP_KIND(constant, ...) STEP_##constant,
#include "model/step_kinds.def"
#undef STEP_KIND
    STEP_KIND_COUNT
};

enum step_trait {
    ONLINE = 1,     /* it keeps the user's environment, for proxies and certificates */
    IN_STAGE = 2,   /* it runs CMake or Ninja in its stage's folder */
    NINJA = 4,      /* its command is `ninja -C FOLDER TARGET... -jN` */
    READS_TREE = 8, /* its work counts only if nobody has edited the tree meanwhile */
    URGENT = 16,    /* it starts before longer steps, which it may make pointless or shorter */
    ON_GPU = 32,    /* it may run programs on a GPU, and gets the drivers' folders */
    BESIDE = 64,    /* it changes nothing in its stage's folder, so Ninja may run there meanwhile */
};

struct step_kind_facts {
    const char *name;
    int version;
    unsigned traits;
    double seconds;
};

extern const struct step_kind_facts step_kinds[STEP_KIND_COUNT];

struct step {
    enum step_kind kind;
    const char *id;
    const char *stage;     /* the name of the one that it works on; may be NULL */
    const char *component; /* of a test */
    struct strings argv;
    struct strings env;   /* the recipe's variables for it */
    struct strings needs; /* steps whose results are inputs */
    struct strings after; /* steps that only come first */

    /* Digests of its settings, by names that a person can read. No path of the work directory or
     * the source is in them. */
    struct pairs inputs;
    struct strings watch;   /* files whose content is an input */
    struct strings outputs; /* it runs again if one is missing */
    double seconds;         /* a guess */
    bool go_on;             /* if it says no (exit 3), the build goes on, and ends with 3 */
};

/* Flags that the launcher adds to save time: a row of stages/shortcuts.yaml. */
struct shortcut {
    bool links;             /* it is for links, and not for compiles */
    struct strings outputs; /* patterns */
    const char *with;       /* a flag that the command must have; may be NULL */
    struct strings flags;
};

struct stage {
    const char *name, *folder;
    long long number;
    bool final, by_gcc, batch, pch;
    bool pruned;       /* it leaves out the files that it never runs */
    bool instrumented; /* it stands beside stage 2, and is built only to be trained */
    bool storable;
    /* Its bytes ship, or shape what ships. So they must follow from its key alone, and not from the
     * number of cores, a memory kill or the work directory's past. */
    bool exact;
    const char *previous; /* the folder of the stage that builds it; NULL for the first */
    const char *cc, *cxx;
    struct strings projects, runtimes;
    struct strings targets; /* Ninja's */
    struct pairs cmake;

    /* For the .cfg files that pin the host's GCC; with no gcc_folder there are none. */
    const char *gcc_folder, *sysroot;
    bool pins_flang;

    struct strings environment; /* NAME=DIGEST for each variable that the recipe gives its steps */
    struct strings techniques;  /* those of the launcher's that may change its objects */
    LIST_OF(struct shortcut) shortcuts;
    /* Of what changes its objects and is on no command line. If it changes, all are made again. */
    const char *hidden_inputs;
};

struct origin {
    const char *kind; /* file, url or debian */
    const char *location, *name;
    struct strings sha256; /* any of these */
};

struct patch {
    const char *name, *text;
    bool shipped; /* it is llboot's own, and is left out if it does not apply */
};

struct sources {
    const char *folder;              /* NULL for an archive */
    const char *repository, *commit; /* if that folder is llboot's checkout of these */
    const char *head; /* or else the commit that the user has checked out there; may be NULL */
    LIST_OF(struct origin) origins;
    LIST_OF(struct patch) patches;
};

struct test_run {
    const char *component, *folder, *target;
    struct strings suites; /* those that must report */
    long long timeout, time_limit;
    const char *cuda_path, *driver_config; /* may be NULL */
};

/* What a verdict is held against. */
struct criteria {
    struct pairs max_failed;
    struct strings known, ignore;
    bool ignore_timeouts;
    const char *baseline;
    const char *shipped_known; /* a data file */
};

/* What is NULL does not apply. */
struct installation {
    const char *cmake, *python;
    const char *host_cc, *host_cxx, *host_version;
    const char *clang_root; /* of the installed clang that only runtimes are built for */
    const char *gcc_folder, *gcc_libraries, *gcc_module;
    const char *sysroot, *loader;
    const char *cuda_path, *rocm_path;
    struct strings toolkit_modules;
    struct strings device_architectures;
    const char *batch;
    bool pch;
    const char *glibc; /* the oldest that it must run on; may be NULL */
    bool strip;
    struct strings distribution; /* LLVM's names for what is installed; empty for all */
};

struct optimization {
    struct strings ways;         /* of pgo, thinlto and bolt */
    const char *profile, *train; /* the user's; may be NULL */
    struct strings profile_traits;
    bool always_boost;
};

/* What the step `probe` tries. */
struct probes {
    struct strings files; /* of stages/probes.yaml */
    struct strings
        configure; /* a CMake command with llboot's own variables; empty if there is no need */
    struct strings variables; /* the user's, as -D flags */
    const char *cpu, *backend;
};

struct slurm_job {
    const char *name;
    struct pairs after; /* a job's name, and Slurm's word for how it must have ended */
    long long array;
    struct strings sbatch;
    /* It does one of these: steps up to one, building components' tests, or running them. */
    const char *until;
    struct strings prepare, test;
};

struct slurm_jobs {
    struct slurm_job *items;
    size_t count, capacity;
};

struct gpu_lists {
    struct strings nvptx, amdgpu;
};

/* A key that the user chose, to repeat the build with. */
struct choice {
    const char *key;
    struct strings values;
};

struct choices {
    struct choice *items;
    size_t count, capacity;
};

struct plan {
    const char *llvm_version, *preset, *triple;
    const char *cpu;
    const char *variant; /* what tells its names from the plain default's, such as core-znver3; may
                            be NULL */
    const char *work, *prefix, *cache;
    const char *source; /* the tree */
    const char *ninja;
    struct strings targets, components, switches;
    struct strings tests;   /* components */
    struct strings partial; /* Ninja's targets, if only those are asked for */
    struct gpu_lists gpus;
    struct pairs fortran_offload; /* for each GPU, what flang can do on it */
    struct choices recipe;

    struct sources sources;
    LIST_OF(struct stage) stages; /* in the order in which they are built */
    struct optimization optimization;
    struct probes probes;
    const char *compare;
    LIST_OF(struct test_run) test_runs; /* also those that only `llboot test` would run */
    struct criteria criteria;
    struct installation installation;
    LIST_OF(struct step) steps; /* each comes after those that it waits for */
    struct slurm_jobs slurm;

    /* Changing these settings runs no step again. */
    long long jobs, memory;
    struct strings workers; /* HOST:PORT/JOBS */
    struct strings keep_environment;
    bool workers_from_slurm, offline, ccache;
    /* Nothing of it ships, so CMake runs again only for the changes that it is known to read. */
    bool incremental;
    bool replace; /* the install may take components or GPUs out of the prefix */
    const char *ccache_store;
    const char *store; /* NULL if it is off */
    long long store_size;
    bool gathers_tests;    /* Slurm jobs have run their slices */
    const char *slurm_job; /* the name of the one that runs it now; may be NULL */

    bool from_format_1; /* its steps have no inputs, so only the journal says how they stand */
};

/* These give NULL if the plan has none. */
struct step *plan_step(const struct plan *plan, const char *id);
struct step *plan_step_of(const struct plan *plan, enum step_kind kind, const char *stage);
struct stage *plan_stage(const struct plan *plan, const char *name);
struct test_run *plan_test_run(const struct plan *plan, const char *component);

struct stage *plan_last_stage(const struct plan *plan);
bool step_has(const struct step *step, enum step_trait trait);
/* Whether `step` uses what `other` makes, itself or through other steps. */
bool plan_step_needs(const struct plan *plan, const struct step *step, const struct step *other);

/* Fits a plan to the machines that run it. */
void plan_tune(struct plan *plan, long long jobs, long long memory, struct strings workers);
/* This node's jobs and the workers' together. */
long plan_ninja_jobs(const struct plan *plan);
long worker_jobs(const char *worker);

/* The libraries of stages/requirements.yaml that a stage, or any stage, is built with. */
bool stage_has_library(const struct stage *stage, const struct node *library);
struct strings plan_libraries(const struct plan *plan);
/* With the user's own folder in the place of the tree, if that is a plain copy of it. */
const char *plan_in_users_paths(const struct plan *plan, const char *text);

const char *plan_test_results(const struct plan *plan, const char *component);
const char *plan_log(const struct plan *plan, const char *name);

#endif
