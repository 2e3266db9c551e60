#include "source/fetch.h"

#include "base/digest.h"
#include "base/facts.h"
#include "os/file.h"
#include "os/index.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "recipe/secrets.h"
#include "source/download.h"
#include "source/layout.h"
#include "source/tree.h"
#include "source/unpack.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct checked_archive {
    const char *path, *sha256;
};

static bool check(const char *path, const char *shown, json_object *origin,
                  struct checked_archive *archive, struct diag *diag)
{
    const char *sum = digest_file(path);
    struct strings allowed = json_strings(origin, "sha256");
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

static const char *cached_path(const char *downloads, json_object *origin)
{
    return path_join(downloads, json_text(origin, "name"));
}

static bool download(const char *downloads, json_object *origin, struct checked_archive *archive,
                     struct diag *diag)
{
    const char *location = json_text(origin, "location"), *path = cached_path(downloads, origin);
    const char *partial = text_format("%s.part", path);
    bool resumed = path_exists(partial);
    printf("downloading %s\n", url_without_secrets(location));
    bool fetched = text_equal(json_text(origin, "kind"), "debian")
                       ? download_debian(location, json_text(origin, "name"), partial, diag)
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

static bool find_archive(json_object *plan, const char *downloads, json_object *origins,
                         struct checked_archive *archive, struct diag *diag)
{
    struct diag attempts = {0};
    JSON_EACH (origin, origins) {
        const char *path = cached_path(downloads, origin);
        if (path_exists(path) && check(path, path, origin, archive, &attempts))
            return true;
    }
    if (!json_flag(plan, "offline"))
        JSON_EACH (origin, origins)
            if (download(downloads, origin, archive, &attempts))
                return true;

    diag_append(diag, &attempts);
    diag_error(diag, NULL, "the source of LLVM %s is not in %s, and %s",
               json_text(plan, "llvm_version"), downloads,
               json_flag(plan, "offline") ? "--offline forbids a download" : "no download worked");
    return diag_remedy(diag, "run `llboot fetch` on a machine that has a network and shares this "
                             "folder, or give --source an archive");
}

static bool get_archive(json_object *plan, json_object *origins, struct checked_archive *archive,
                        struct diag *diag)
{
    json_object *first = json_at(origins, 0);
    if (text_equal(json_text(first, "kind"), "file"))
        return check(json_text(first, "location"), json_text(first, "location"), first, archive,
                     diag);

    /* Builds in other work directories share the downloads. */
    const char *downloads = path_join(json_text(plan, "cache"), "downloads");
    if (!folder_make(downloads, diag))
        return false;
    int lock = open(downloads, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool ok = find_archive(plan, downloads, origins, archive, diag);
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
        return EXIT_JOB_FAILED;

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
    json_object *origin = store_new("origin");
    json_put_text(origin, "archive", path_name(archive->path));
    json_put_text(origin, "sha256", archive->sha256);
    json_put_text(origin, "llvm", version);
    struct index index;
    bool ok = index_scan(&index, top, INDEX_AS_IT_IS, &(struct index){0}, diag) &&
              index_save(path_join(work, ARCHIVE_INDEX), &index, diag) && folder_sync(top, diag) &&
              file_rename(top, unpacked, diag) && tree_remove(scratch, diag) &&
              store_write(path_join(work, ARCHIVE_FILE), origin, diag);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}

static json_object *settings_of(json_object *plan)
{
    return json_get(plan_step(plan, "fetch"), "with");
}

/* The description of the archive that was last unpacked, if that is one that the plan allows. */
static json_object *known_archive(json_object *plan)
{
    const char *work = json_text(plan, "work");
    json_object *known = store_peek(path_join(work, ARCHIVE_FILE), "origin"),
                *with = settings_of(plan);
    if (!text_equal(json_text(known, "llvm"), json_text(with, "llvm")) ||
        !path_exists(path_join(work, ARCHIVE_INDEX)))
        return NULL;
    JSON_EACH (origin, json_get(with, "origins"))
        if (strings_have(json_strings(origin, "sha256"), json_text(known, "sha256")))
            return known;
    return NULL;
}

/* NULL unless the archive is a file of the user's. */
static const char *users_file(json_object *plan)
{
    json_object *first = json_at(json_get(settings_of(plan), "origins"), 0);
    return text_equal(json_text(first, "kind"), "file") ? json_text(first, "location") : NULL;
}

/* It is read only if its time stamps have changed. */
static const char *digest_of_users_file(json_object *plan)
{
    const char *path = path_join(json_text(plan, "work"), GIVEN_INDEX);
    struct index known = index_load(path), now = index_of_paths(STRINGS(users_file(plan)), &known);
    if (now.refreshed)
        index_save(path, &now, &(struct diag){0});
    return now.items[0].digest;
}

const char *fetch_outdated(json_object *plan)
{
    json_object *known = known_archive(plan);
    if (!known)
        return "the unpacked archive is gone";
    return users_file(plan) && !text_equal(digest_of_users_file(plan), json_text(known, "sha256"))
               ? text_format("%s changed", users_file(plan))
               : NULL;
}

static enum exit_code get_and_unpack(json_object *plan, struct diag *diag)
{
    json_object *with = settings_of(plan);
    struct checked_archive archive;
    return get_archive(plan, json_get(with, "origins"), &archive, diag)
               ? unpack_tree(&archive, json_text(plan, "work"), json_text(with, "llvm"), diag)
               : EXIT_JOB_FAILED;
}

enum exit_code step_fetch(json_object *plan, json_object *with, struct diag *diag)
{
    if (json_text(with, "folder"))
        return EXIT_OK;
    if (fetch_outdated(plan))
        return get_and_unpack(plan, diag);
    json_object *known = known_archive(plan);
    if (users_file(plan))
        json_put_text(known, "archive", path_name(users_file(plan)));
    return store_write(path_join(json_text(plan, "work"), ARCHIVE_FILE), known, diag)
               ? EXIT_OK
               : EXIT_JOB_FAILED;
}

bool fetch_unpacked(json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work");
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
