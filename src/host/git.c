#include "host/git.h"

#include "base/digest.h"
#include "host/llvm_source.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "recipe/secrets.h"

#include <string.h>

/* Inside a hook, `git bisect run` or `git rebase --exec`, these name another repository. A name
 * with no value is unset. */
static struct command git(const char *repository, struct strings arguments)
{
    struct command command = {
        .argv =
            STRINGS("git", "--no-optional-locks", "-C", repository, "-c", "core.quotePath=false"),
        .environment = STRINGS("LC_ALL=C", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")};
    strings_add_all(&command.argv, arguments);
    return command;
}

static bool run(const struct command *command, const char *what, struct diag *diag)
{
    struct outcome outcome = process_capture(command);
    return outcome.status == 0 || diag_error(diag, NULL, "git cannot %s: %s", what,
                                             text_without_passwords(text_trim(outcome.output)));
}

char *git_ask(const char *repository, struct strings arguments)
{
    struct command command = git(repository, arguments);
    return process_answer(&command);
}

bool git_is_repository(const char *folder)
{
    return path_exists(path_join(folder, ".git")) ||
           (path_exists(path_join(folder, "HEAD")) && path_is_folder(path_join(folder, "objects")));
}

const char *git_commit(const char *repository, const char *revision)
{
    if (*revision == '-' || !git_is_repository(repository))
        return NULL;
    return git_ask(repository, STRINGS("rev-parse", "--verify", "--quiet",
                                       text_format("%s^{commit}", revision)));
}

/* git puts an odd name in quotes, and then it matches no pattern and counts as unknown. */
static bool add_lines(const char *text, struct strings *paths)
{
    struct strings lines = text_split(text ? text : "", "\n");
    LIST_EACH (line,
               lines) /* after the counts of --numstat, which leaves out what was only touched */
        strings_add(paths, strrchr(*line, '\t') ? strrchr(*line, '\t') + 1 : *line);
    return text != NULL;
}

bool git_changes(const char *repository, const char *from, const char *to, struct strings *paths)
{
    /* Otherwise git diff writes the index, to note files that were only touched. */
    return add_lines(
               git_ask(repository, STRINGS("-c", "diff.autoRefreshIndex=false", "diff", "--numstat",
                                           "--no-renames", "--no-ext-diff", from, to)),
               paths) &&
           (to ||
            add_lines(git_ask(repository, STRINGS("ls-files", "--others", "--exclude-standard")),
                      paths));
}

bool git_is_clean(const char *checkout, const char *commit)
{
    struct strings changed = {0};
    return git_changes(checkout, commit, NULL, &changed) && !changed.count;
}

const char *git_llvm_version(const char *repository, const char *commit)
{
    return version_in_cmake(
        git_ask(repository, STRINGS("cat-file", "blob", text_format("%s:" TOP_CMAKE_FILE, commit))),
        git_ask(repository,
                STRINGS("cat-file", "blob", text_format("%s:" VERSION_CMAKE_FILE, commit))));
}

const char *git_mirror(const char *cache, const char *url)
{
    return text_format("%s/git/%s.git", cache, digest_short(url_without_secrets(url)));
}

const char *git_mirrored(const char *revision)
{
    return text_format("refs/llboot/%s", digest_short(revision));
}

bool git_fetch(const char *mirror, const char *url, const char *revision, struct diag *diag)
{
    struct command make = git(mirror, STRINGS("init", "--quiet", "--bare")),
                   fetch = git(mirror,
                               STRINGS("fetch", "--quiet", "--no-tags", "--depth=1", url,
                                       text_format("+%s:%s", revision, git_mirrored(revision))));
    return (folder_make(mirror, diag) && run(&make, "make a repository", diag) &&
            run(&fetch, text_format("fetch %s from %s", revision, url_without_secrets(url)),
                diag)) ||
           diag_remedy(diag, "name a tag, a branch, or a commit by its whole hash; --offline takes "
                             "the one that was fetched last");
}

bool git_check_out(const char *repository, const char *commit, const char *folder,
                   struct diag *diag)
{
    const char *index = text_format("%s.git-index", folder);
    const struct strings steps[] = {
        STRINGS("read-tree", "--reset", "-u", "--no-recurse-submodules", commit),
        STRINGS("clean", "-qxdff")};
    /* The work directory's lock keeps others out, so git's own can only be left from a kill. */
    bool ok = folder_make(folder, diag) && tree_remove(text_format("%s.lock", index), diag);
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        struct command command =
            git(repository, STRINGS("--work-tree", folder, "-c", "core.sparseCheckout=false", "-c",
                                    "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c",
                                    "core.hooksPath=/dev/null", "-c", "core.autocrlf=false"));
        strings_add_all(&command.argv, steps[i]);
        strings_add(&command.environment, text_format("GIT_INDEX_FILE=%s", index));
        ok = run(&command, text_format("check out %s", commit), diag);
    }
    return ok;
}
