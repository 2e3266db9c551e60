#include "steps/clean.h"

#include "base/data.h"
#include "os/file.h"
#include "os/path.h"

#include "engine/busy.h"
#include "engine/lock.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

struct cleaning {
    struct idle_times idle;
    long long freed;
    struct diag *diag;
};

static bool remove_own(struct cleaning *cleaning, const char *path)
{
    char *roots[] = {text_copy(path), NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(tree));) {
        const struct stat *status = entry->fts_statp;
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, status->st_mode | S_IRWXU); /* tests leave locked folders */
        else if (entry->fts_info != FTS_DP && entry->fts_level &&
                 was_written_when_idle(&cleaning->idle, status))
            continue;
        else if (remove(entry->fts_path) == 0)
            cleaning->freed += status->st_blocks * 512LL;
        else if (errno != ENOENT && errno != ENOTEMPTY && errno != EEXIST)
            ok = diag_errno(cleaning->diag, "remove", entry->fts_path);
    }
    fts_close(tree);
    return ok;
}

/* The journal goes first and the mark last, so that a clean which is cut short is safe. */
static struct strings own_paths(const char *work)
{
    const char *components = strings_join(node_keys(data_yaml("stages/components.yaml")), ",");
    struct strings
        paths = {0},
        patterns = STRINGS(
            "journal.jsonl", "{ready.txt,bisect.json}", STAGE_FOLDERS,
            "history/[0-9]*.{run,results}.json{,.*.tmp}",
            "{compiler,history,probe,profile,training,bolt,compare,batches,crashes}",
            "source/{tree,checkout,checkout.git-index,originals,unpacking,unpacked,patching}",
            "source/{tree,pending,base,checkout,folder,archive,given}.index{,.*.tmp}",
            "source/{tree,archive}.json{,.*.tmp}",
            text_format("tests/{%s}{,.json,.json.*.tmp}", components),
            "logs/{fetch,patch,probe,profile,compare,verdict,install,verify}.log{,.previous}",
            text_format("logs/%s.{%s}.log{,.previous}", STAGE_FOLDERS,
                        "prepare,configure,headers,boost,target,fit,clang,bolt,libcxx,build"),
            text_format("logs/test.{%s}.log{,.previous}", components),
            "logs/{build.log,script.log,workers.log,memory.txt}",
            "logs/slurm-{stage[1-3],suites,tests-[0-9]*,gpu-tests,verdict,install}.log",
            "bin/{llboot{,-cc,-miss},hook.cmake,key.json,lit_{driver,describe}.py}{,.*.tmp}",
            "{plan,submitted,launcher,progress,compare}.json{,.*.tmp}",
            "{results,baseline,verdict,installed,verify}.json{,.*.tmp}", "prefix.index{,.*.tmp}");
    LIST_EACH (pattern, patterns)
        strings_add_all(&paths, path_glob(work, *pattern));
    /* The trees of 0.1.0. */
    struct strings origins = path_glob(work, "source/llvm-*.origin.json");
    LIST_EACH (origin, origins) {
        const char *tree = text_slice(*origin, strlen(*origin) - strlen(".origin.json"));
        strings_add_all(&paths, STRINGS(tree, text_format("%s.originals", tree), *origin));
    }
    strings_add_all(
        &paths, path_glob(work, "{source/{copy,llvm-*.unpacking}," BUSY_FILE "," LOCK_FILE "}"));
    return paths;
}

bool workdir_clean(const char *work, bool only_headers, long long *freed, struct diag *diag)
{
    struct cleaning cleaning = {idle_times_of(work), .diag = diag};
    struct strings paths =
        only_headers ? path_glob(work, STAGE_FOLDERS "/" PCH_FOLDER "/*.pch") : own_paths(work);
    LIST_EACH (path, paths)
        if (!remove_own(&cleaning, *path))
            return false;
    *freed = cleaning.freed;
    lock_release();
    if (only_headers)
        return true;
    struct strings shared = path_glob(work, "{source,tests,logs,bin,}");
    LIST_EACH (folder, shared)
        rmdir(*folder);
    struct strings left = folder_files(work, NULL);
    if (left.count)
        diag_note(diag, NULL, "%s is kept, since llboot did not make %s", work,
                  strings_summary(left));
    return true;
}
