#include "install/package.h"

#include "base/digest.h"
#include "base/units.h"
#include "install/manifest.h"
#include "install/needs.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"
#include "os/store.h"
#include "report/table.h"

const char *package_name(json_object *manifest)
{
    return text_format("llvm-%s%s-%s", json_text(manifest, "clang_root") ? "runtimes-" : "",
                       json_text(manifest, "llvm_version"), json_text(manifest, "triple"));
}

static bool is_whole(const char *prefix, json_object *manifest, struct diag *diag)
{
    struct strings files = json_strings(manifest, "files");
    LIST_EACH (file, files) {
        const char *target = file_link_target(path_join(prefix, *file));
        if (!target && !path_exists(path_join(prefix, *file))) {
            diag_error(diag, NULL, "%s is missing from %s", *file, prefix);
            return diag_remedy(
                diag, "remove the prefix, and run the same `llboot build` to install it again");
        }
        if (target && *target == '/' && path_below(target, prefix))
            return diag_error(diag, NULL, "%s is a link to %s, which would break elsewhere", *file,
                              target);
    }
    return true;
}

static bool stands_alone(const char *prefix, json_object *manifest, struct strings run_paths,
                         struct diag *diag)
{
    const char *work = path_parent(json_text(json_at(json_get(manifest, "stages"), 0), "folder"));
    LIST_EACH (folder, run_paths) {
        if (path_below(*folder, prefix) || path_below(*folder, work)) {
            diag_error(diag, NULL,
                       "a program or library looks for its libraries in %s, so it would not work "
                       "elsewhere",
                       *folder);
            return diag_remedy(
                diag, "build without that run path; $ORIGIN stands for a file's own folder");
        }
    }
    return true;
}

enum exit_code package_write(const char *prefix, const char *path, json_object *description,
                             struct diag *diag)
{
    json_object *manifest = manifest_read(prefix);
    if (path_below(path, prefix)) {
        diag_error(diag, NULL, "the archive would lie inside the prefix that it packs");
        diag_remedy(diag, "give --output another folder");
        return EXIT_BAD_INPUT;
    }
    json_object *needs = needs_of(prefix, diag);
    if (!needs)
        return EXIT_JOB_FAILED;
    if (!is_whole(prefix, manifest, diag) ||
        !stands_alone(prefix, manifest, json_strings(needs, "run_paths"), diag))
        return EXIT_CHECK_FAILED;
    const char *top = package_name(manifest);
    if (!pack(path, prefix, top, json_int(manifest, "source_date"), diag))
        return EXIT_JOB_FAILED;

    const char *sum = digest_file(path);
    json_put_text(description, "llboot", "package");
    json_put_int(description, "format", STORE_FORMAT);
    json_put_text(description, "archive", path_name(path));
    json_put_text(description, "sha256", sum);
    json_put_int(description, "bytes", file_size(path));
    json_put_text(description, "folder", top);
    json_put_text(needs, "clang",
                  json_text(manifest, "clang_root") ? json_text(manifest, "host_cc") : NULL);
    json_put(description, "needs", needs);
    return file_write(text_format("%s.sha256", path), text_format("%s  %s\n", sum, path_name(path)),
                      diag) &&
                   store_write(text_format("%s.json", path), description, diag)
               ? EXIT_OK
               : EXIT_JOB_FAILED;
}

char *package_text(json_object *description)
{
    json_object *needs = json_get(description, "needs");
    struct table table = {.align = "ll"};
    TABLE_ROW(table, "archive",
              text_format("%s, %s", json_text(description, "archive"),
                          size_text(json_int(description, "bytes"))));
    TABLE_ROW(table, "SHA-256", json_text(description, "sha256"));
    static const char *const rows[][2] = {{"glibc", "glibc, at least"},
                                          {"glibcxx", "GLIBCXX, at least"},
                                          {"cpu", "CPU level"},
                                          {"clang", "clang"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (json_text(needs, rows[i][0]))
            TABLE_ROW(table, rows[i][1], json_text(needs, rows[i][0]));
    if (json_count(json_get(needs, "libraries")))
        TABLE_ROW(table, "other libraries", strings_join(json_strings(needs, "libraries"), " "));
    TABLE_ROW(table, "once unpacked",
              text_format("run %s/bin/llboot-relocate", json_text(description, "folder")));
    struct buffer text = {0};
    table_render(&table, false, &text);
    return text.data;
}
