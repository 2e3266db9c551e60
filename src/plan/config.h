/* A recipe with every default filled in and every name checked, for one host. */
#ifndef LLBOOT_PLAN_CONFIG_H
#define LLBOOT_PLAN_CONFIG_H

#include "base/facts.h"
#include "base/json.h"
#include "host/host.h"
#include "model/plan.h"

enum { WORKER_PORT = 3632, LAST_PORT = 65535, MOST_DISTCC_JOBS = 200 };

struct config {
    const struct recipe *recipe;
    const struct host *host;

    const char *llvm; /* the version */
    const char *work, *prefix, *cache;
    const char *variant; /* as in struct plan */
    bool replace;        /* the install may take components or GPUs out of the prefix */
    bool incremental;    /* as in struct plan */
    long jobs;
    long long memory;
    struct strings workers;  /* HOST:PORT/JOBS */
    bool workers_from_slurm; /* the other nodes of an allocation, if there are any */

    const char *store; /* NULL if it is off */

    const char *tree; /* the source that is built */
    struct sources sources;

    int stages;
    bool monorepo;                     /* false: only runtimes, for the host's clang */
    struct strings components;         /* all that ships, in the order of stages/components.yaml */
    struct strings projects, runtimes; /* those of them that CMake is told */
    struct strings tests;              /* components */
    struct strings distribution;       /* LLVM's names for what is installed; empty for all */
    struct strings ninja_targets;      /* of the last stage, to build on their own */

    const char *triple, *backend; /* of the host */
    struct strings targets;
    struct strings experimental_targets; /* those of them that LLVM calls so */
    struct strings gpus[VENDOR_COUNT];
    const char *toolkits[VENDOR_COUNT];
    const char *cpu_flag;      /* NULL for a generic CPU */
    const char *build_sysroot; /* may be NULL */
    const char *loader;        /* its path, below the sysroot if there is one */

    struct strings optimize; /* of pgo, thinlto and bolt, in that order */
    const char *train;       /* the user's program; may be NULL */

    struct strings switches;         /* the keys that are on */
    struct strings library_prefixes; /* of the libraries that do not come from the system */
    struct strings run_paths;        /* theirs, and that of the host's C++ library */
};

/* Reports every problem that it can find, not only the first. */
bool config_resolve(struct config *config, const struct recipe *recipe, const struct host *host,
                    struct diag *diag);

/* A work directory that has installed this toolchain goes on with the names that it used. `receipt`
 * is its manifest, and may be NULL. */
void config_keep_names(struct config *config, json_object *receipt);

/* What a build may use of a node. The arguments are the user's choice, or 0. */
struct resources config_share_of(struct resources available, long jobs, long long memory);

/* The version, the machine, the keys that are on, and optimize-WAY. */
struct facts config_facts_of_all_stages(const struct config *config);
/* Those, and the components that ship. */
struct facts config_facts(const struct config *config);
/* Every word that those can hold, and that stages/conflicts.yaml can ask for besides. */
struct strings config_vocabulary(void);
struct strings conflicts_vocabulary(void);
bool config_compares(const struct config *config);
bool config_has(const struct config *config, const char *component);
bool config_is_on(const struct config *config, enum option_id id);
bool config_optimizes(const struct config *config, const char *way);
/* Whether an instrumented stage is built and trained. */
bool config_makes_profile(const struct config *config);
/* For model/profile.h. */
struct strings config_profile_traits(const struct config *config);
/* Whether there is a device runtime for that vendor's GPUs. */
bool config_offloads_to(const struct config *config, enum vendor vendor);
/* As the recipe or else the environment spells it; with no place if neither has one. */
struct gpu_source config_gpu_list(const struct config *config, enum vendor vendor);
/* The architectures that get an OpenMP device runtime. */
struct strings config_device_architectures(const struct config *config);
/* It keeps the symbols of static libraries out of LLVM's shared ones; NULL if there are none. */
const char *config_static_link_flag(const struct config *config);

/* The parts of config_resolve(), each in a file of its own. */
bool resolve_version(struct config *config, struct diag *diag);
void resolve_source(struct config *config, struct diag *diag);
void resolve_components(struct config *config, struct diag *diag);
void resolve_targets(struct config *config, struct diag *diag);
void resolve_distribution(struct config *config, struct diag *diag);
void resolve_tests(struct config *config, struct diag *diag);
void resolve_switches(struct config *config, struct diag *diag);
void resolve_optimize(struct config *config, struct diag *diag);
void resolve_workers(struct config *config, struct diag *diag);
void check_conflicts(const struct config *config, struct diag *diag);

#endif
