#include "source/fetch.h"

#include "base/digest.h"
#include "base/facts.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "source/download.h"
#include "source/patch.h"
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
    printf("downloading %s\n", location);
    bool fetched = text_equal(json_text(origin, "kind"), "debian")
                       ? download_debian(location, json_text(origin, "name"), partial, diag)
                       : download_url(location, partial, diag);
    if (!fetched)
        return false;
    if (!check(partial, location, origin, archive, diag)) {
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

static enum exit_code unpack_tree(const struct checked_archive *archive, const char *tree,
                                  const char *version, struct diag *diag)
{
    const char *scratch = text_format("%s.unpacking", tree);
    printf("unpacking %s\n", archive->path);
    fflush(stdout);
    if (!tree_remove(scratch, diag) || !folder_make(scratch, diag) ||
        !unpack(archive->path, scratch, diag))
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
    bool ok = tree_remove(text_format("%s" ORIGINALS_SUFFIX, tree), diag) &&
              store_write(text_format("%s" ORIGIN_SUFFIX, tree), origin, diag) &&
              file_rename(top, tree, diag) && tree_remove(scratch, diag);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}

enum exit_code step_fetch(json_object *plan, json_object *with, struct diag *diag)
{
    const char *tree = json_text(with, "tree");
    /* A tree gets its name last, so one that is there is whole. */
    if (json_text(with, "folder") || path_is_folder(tree))
        return EXIT_OK;
    struct checked_archive archive;
    if (!get_archive(plan, json_get(with, "origins"), &archive, diag))
        return EXIT_JOB_FAILED;
    return unpack_tree(&archive, tree, json_text(with, "llvm"), diag);
}
