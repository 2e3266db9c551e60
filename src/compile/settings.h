/* What the launcher knows about the build that it serves. None of it changes an object's
 * meaning, so none of it is on a command line. */
#ifndef LLBOOT_COMPILE_SETTINGS_H
#define LLBOOT_COMPILE_SETTINGS_H

#include "admit/admit.h"
#include "base/diag.h"

/* Inside the work directory. The path is fixed, so that a new llboot causes no rebuild. */
#define LAUNCHER_NAME "llboot-cc"
#define LAUNCHER_PATH "bin/" LAUNCHER_NAME

/* Where clang leaves the files that reproduce a crash; a job's TMPDIR would not last. */
#define CRASH_FOLDER "crashes"

struct launcher_settings {
    struct budget budget;
    const char *source;        /* the root of LLVM's tree */
    const char *llvm;          /* its version */
    const char *throwaway_gcc; /* the g++ of a stage that does not ship; may be NULL */
    const char *instrumented;  /* the folder of that stage; may be NULL */
    const char *fat_lto;       /* of a ThinLTO stage whose tools know fat objects; may be NULL */
    bool shared;               /* that stage's programs keep their code in shared libraries */
    bool spread; /* cores are plenty, so a batch is cut finer and its parts compile side by side */
    bool ccache;
    const char *ccache_store;   /* a folder or a URL; NULL for ccache's own */
    struct strings environment; /* digests of the variables that any stage gets */
    struct strings workers;     /* HOST:PORT/JOBS */
};

bool launcher_settings_write(const struct launcher_settings *settings, struct diag *diag);
/* With no settings file: no budget and no tables. */
struct launcher_settings launcher_settings_read(const char *work);

long worker_jobs(const char *worker);

/* How tables name a file: from the root of the source, or else of the build in the current folder.
 */
const char *launcher_short_name(const struct launcher_settings *settings, const char *path);

#endif
