#include "steps/source/fetch.h"

#include "base/digest.h"
#include "base/facts.h"
#include "os/file.h"
#include "os/index.h"
#include "os/path.h"
#include "os/stored.h"

#include "host/llvm_source.h"
#include "model/layout.h"
#include "recipe/secrets.h"
#include "steps/source/download.h"
#include "steps/source/unpack.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct checked_archive {
    const char *path, *sha256;
};

static bool check(const char *path, const char *shown, const struct origin *origin,
                  struct checked_archive *archive, struct diag *diag)
{
    const char *sum = digest_file(path);
    struct strings allowed = origin->sha256;
    if (!sum)
        return diag_errno(diag, "read", path);
    if (!strings_have(allowed, sum)) {
        diag_error(diag, NULL, "%s has the SHA-256 %s, and should have %s", shown, sum,
                   strings_join(allowed, " or "));
        return diag_remedy(
            diag,
            "get the archive again or, if you trust this one, give its checksum with --sha256");
    }
    *archive = (struct checked_archive){path, sum};
    return true;
}

static const char *cached_path(const char *downloads, const struct origin *origin)
{
    return path_join(downloads, origin->name);
}

static bool download(const char *downloads, const struct origin *origin,
                     struct checked_archive *archive, struct diag *diag)
{
    const char *location = origin->location, *path = cached_path(downloads, origin);
    const char *partial = text_format("%s.part", path);
    bool resumed = path_exists(partial);
    printf("downloading %s\n", url_without_secrets(location));
    bool fetched = text_equal(origin->kind, "debian")
                       ? download_debian(location, origin->name, partial, diag)
                       : download_url(location, partial, diag);
    if (!fetched)
        return false;
    if (!check(partial, url_without_secrets(location), origin, archive, diag)) {
        unlink(partial);
        /* The fault may have been in the part that an earlier run left. */
        return resumed && download(downloads, origin, archive, diag);
    }
    archive->path = path;
    return file_rename(partial, path, diag);
}

static bool find_archive(const struct plan *plan, const char *downloads,
                         struct checked_archive *archive, struct diag *diag)
{
    struct diag attempts = {0};
    LIST_EACH (origin, plan->sources.origins) {
        const char *path = cached_path(downloads, origin);
        if (path_exists(path) && check(path, path, origin, archive, &attempts))
            return true;
    }
    if (!plan->offline)
        LIST_EACH (origin, plan->sources.origins)
            if (download(downloads, origin, archive, &attempts))
                return true;

    diag_append(diag, &attempts);
    diag_error(diag, NULL, "the source of LLVM %s is not in %s, and %s", plan->llvm_version,
               downloads, plan->offline ? "--offline forbids a download" : "no download worked");
    return diag_remedy(diag, "run `llboot fetch` on a machine that has a network and shares this "
                             "folder, or give --source an archive");
}

/* NULL unless the archive is a file of the user's. */
static const char *users_file(const struct plan *plan)
{
    const struct origin *first = plan->sources.origins.items;
    return text_equal(first->kind, "file") ? first->location : NULL;
}

static bool get_archive(const struct plan *plan, struct checked_archive *archive, struct diag *diag)
{
    if (users_file(plan))
        return check(users_file(plan), users_file(plan), plan->sources.origins.items, archive,
                     diag);

    /* Builds in other work directories share the downloads. */
    const char *downloads = path_join(plan->cache, "downloads");
    if (!folder_make(downloads, diag))
        return false;
    int lock = open(downloads, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool ok = find_archive(plan, downloads, archive, diag);
    close(lock);
    return ok;
}

static enum exit_code unpack_tree(const struct checked_archive *archive, const char *work,
                                  const char *version, struct diag *diag)
{
    const char *scratch = path_join(work, UNPACKING_FOLDER),
               *unpacked = path_join(work, UNPACKED_FOLDER);
    printf("unpacking %s\n", archive->path);
    fflush(stdout);
    if (!tree_remove_all(STRINGS(path_join(work, ARCHIVE_FILE), scratch, unpacked), diag) ||
        !folder_make(scratch, diag) || !unpack(archive->path, scratch, diag))
        return EXIT_FAILED;

    struct strings tops = path_glob(scratch, "{llvm,*/llvm}/CMakeLists.txt");
    const char *top = tops.count ? path_parent(path_parent(tops.items[0])) : scratch;
    const char *found = tree_version(top);
    if (!found || version_compare(found, version) != 0) {
        diag_error(diag, archive->path, "this archive holds %s%s, and the plan is for LLVM %s",
                   found ? "LLVM " : "no llvm/CMakeLists.txt", found ? found : "", version);
        diag_remedy(diag,
                    "use an archive of the whole llvm-project, and give its version with --llvm");
        tree_remove(scratch, diag);
        return EXIT_BAD_INPUT;
    }
    json_object *origin = stored_new("origin");
    json_put_text(origin, "archive", path_name(archive->path));
    json_put_text(origin, "sha256", archive->sha256);
    json_put_text(origin, "llvm", version);
    struct index index;
    bool ok = index_scan(&index, top, INDEX_AS_IT_IS, &(struct index){0}, diag) &&
              index_save(path_join(work, ARCHIVE_INDEX), &index, diag) && folder_sync(top, diag) &&
              file_rename(top, unpacked, diag) && tree_remove(scratch, diag) &&
              stored_write(path_join(work, ARCHIVE_FILE), origin, diag);
    return ok ? EXIT_OK : EXIT_FAILED;
}

/* The description of the archive that was last unpacked, if that is one that the plan allows. */
static json_object *known_archive(const struct plan *plan)
{
    json_object *known = stored_peek(path_join(plan->work, ARCHIVE_FILE), "origin");
    if (!text_equal(json_text(known, "llvm"), plan->llvm_version) ||
        !path_exists(path_join(plan->work, ARCHIVE_INDEX)))
        return NULL;
    LIST_EACH (origin, plan->sources.origins)
        if (strings_have(origin->sha256, json_text(known, "sha256")))
            return known;
    return NULL;
}

/* It is read only if its time stamps have changed. */
static const char *digest_of_users_file(const struct plan *plan)
{
    const char *path = path_join(plan->work, GIVEN_INDEX);
    struct index known = index_load(path), now = index_of_paths(STRINGS(users_file(plan)), &known);
    if (now.refreshed)
        index_save(path, &now, &(struct diag){0});
    return now.items[0].digest;
}

static const char *archive_outdated(const struct plan *plan)
{
    json_object *known = known_archive(plan);
    if (!known)
        return "the unpacked archive is gone";
    return users_file(plan) && !text_equal(digest_of_users_file(plan), json_text(known, "sha256"))
               ? text_format("%s changed", users_file(plan))
               : NULL;
}

static enum exit_code get_and_unpack(const struct plan *plan, struct diag *diag)
{

    struct checked_archive archive;
    return get_archive(plan, &archive, diag)
               ? unpack_tree(&archive, plan->work, plan->llvm_version, diag)
               : EXIT_FAILED;
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    (void)step;
    if (plan->sources.folder)
        return EXIT_OK;
    if (archive_outdated(plan))
        return get_and_unpack(plan, diag);
    json_object *known = known_archive(plan);
    if (users_file(plan))
        json_put_text(known, "archive", path_name(users_file(plan)));
    return stored_write(path_join(plan->work, ARCHIVE_FILE), known, diag) ? EXIT_OK : EXIT_FAILED;
}

bool fetch_unpacked(const struct plan *plan, struct diag *diag)
{
    const char *work = plan->work;
    if (path_is_folder(path_join(work, UNPACKED_FOLDER)))
        return true;
    const char *sum = json_text(known_archive(plan), "sha256");
    if (get_and_unpack(plan, diag) != EXIT_OK)
        return false;
    if (text_equal(sum, json_text(known_archive(plan), "sha256")))
        return true;
    diag_error(diag, NULL, "another archive of this release has taken the place of the first");
    return diag_remedy(diag, "run the same command again");
}

/* A Slurm job builds the source as it was submitted. */
static const char *outdated(const struct plan *plan, const struct step *step)
{
    (void)step;
    return plan->sources.folder || plan->slurm_job ? NULL : archive_outdated(plan);
}

static bool conclude(const struct plan *plan, const struct step *step, struct aftermath *aftermath,
                     struct diag *diag)
{
    (void)step;
    (void)diag;
    aftermath->result =
        plan->sources.folder ? "a folder" : json_text(known_archive(plan), "sha256");
    return aftermath->result != NULL;
}

const struct action fetch_action = {run, outdated, .conclude = conclude};
