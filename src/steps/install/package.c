#include "steps/install/package.h"

#include "base/digest.h"
#include "base/table.h"
#include "base/units.h"
#include "model/checks.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"
#include "os/resources.h"
#include "os/stored.h"
#include "steps/install/needs.h"
#include "steps/install/neutral.h"
#include "steps/prefix/site.h"
#include "steps/source/unpack.h"
#include "steps/verify/verify.h"

#include <string.h>

const char *package_name(json_object *manifest)
{
    const char *variant = json_text(manifest, "variant");
    if (!variant && json_text(manifest, "clang_root"))
        variant = "runtimes";
    return text_format("llvm-%s%s%s-%s", variant ? variant : "", variant ? "-" : "",
                       json_text(manifest, "llvm_version"), json_text(manifest, "triple"));
}

static bool is_whole(const struct prefix *prefix, struct diag *diag)
{
    bool changed = prefix->damaged.count && json_get(prefix->manifest, "sha256");
    if (prefix->missing.count || changed) {
        diag_error(diag, NULL, "%s %s %s", (changed ? prefix->damaged : prefix->missing).items[0],
                   changed ? "has changed in" : "is missing from", prefix->path);
        return diag_remedy(diag, "run the same `llboot build`, which repairs the prefix");
    }
    struct strings files = json_strings(prefix->manifest, "files");
    LIST_EACH (file, files) {
        const char *target = file_link_target(path_join(prefix->path, *file));
        if (target && *target == '/' && path_below(target, prefix->path) &&
            !text_starts(*file, SITE_FOLDER))
            return diag_error(diag, NULL, "%s is a link to %s, which would break elsewhere", *file,
                              target);
    }
    return true;
}

static struct packing contents_of(const struct prefix *prefix, struct neutral neutral,
                                  struct diag *diag)
{
    struct packing packing = {prefix->path, neutral.files, neutral.texts,
                              package_name(prefix->manifest),
                              json_int(prefix->manifest, "source_date")};
    struct strings left_out = prefix->foreign;
    for (const struct site_file *file = site_files; file->name; file++) {
        const char *name = path_join(SITE_FOLDER, file->name),
                   *text = file_read(path_join(prefix->path, name), NULL);
        map_put(&packing.texts, name, file->stub);
        if (text && !text_equal(text, file->stub))
            strings_add(&left_out, text_format("the lines in %s", name));
    }
    if (left_out.count)
        diag_note(diag, NULL, "what is not the toolchain's is not packed: %s",
                  strings_summary(left_out));
    return packing;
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

static struct strings files_naming(const struct packing *packing, const char *work)
{
    struct strings names = {0};
    for (size_t i = 0; work && *work == '/' && i < packing->files.count; i++) {
        const char *name = packing->files.items[i], *path = path_join(packing->folder, name);
        size_t length = 0;
        char *bytes = map_get(packing->texts, name) || file_link_target(path)
                          ? NULL
                          : file_read(path, &length);
        if (bytes && memmem(bytes, length, text_format("%s/", work), strlen(work) + 1))
            strings_add(&names, name);
        mem_free(bytes);
    }
    return names;
}

/* Beside the archive, since a temporary folder is often too small for a toolchain. */
static enum exit_code prove(const char *archive, const struct packing *packing, struct diag *diag)
{
    const char *scratch = folder_make_temporary(path_parent(archive), ".llboot-package-", diag);
    if (!scratch)
        return EXIT_FAILED;
    struct verification found;
    enum exit_code code =
        unpack(archive, scratch, diag) &&
                verify_toolchain(&found, path_join(scratch, packing->top),
                                 (struct verify_extras){.jobs = resources_allocated().cores,
                                                        .without_table = true},
                                 diag)
            ? EXIT_OK
            : EXIT_FAILED;
    if (code == EXIT_OK && !checks_passed(found.checks)) {
        diag_error(diag, NULL,
                   "the toolchain does not work once it is unpacked elsewhere, so no archive is "
                   "written:\n%s",
                   text_trim(checks_text(found.checks, false)));
        diag_remedy(
            diag,
            "if `llboot verify %s` passes, something in it depends on its own place or on site/",
            packing->folder);
        code = EXIT_CHECK_FAILED;
    }
    return tree_remove(scratch, diag) ? code : EXIT_FAILED;
}

enum exit_code package_write(const char *prefix, const char *path, bool replace,
                             json_object *description, struct diag *diag)
{
    json_object *manifest = manifest_read(prefix);
    if (path_below(path, prefix)) {
        diag_error(diag, NULL, "the archive would lie inside the prefix that it packs");
        diag_remedy(diag, "give --output another folder");
        return EXIT_BAD_INPUT;
    }
    struct prefix found;
    json_object *needs =
        prefix_examine(&found, prefix, NULL, diag) ? needs_of(prefix, manifest, diag) : NULL;
    if (!needs)
        return EXIT_FAILED;
    if (!is_whole(&found, diag) ||
        !stands_alone(prefix, manifest, json_strings(needs, "run_paths"), diag))
        return EXIT_CHECK_FAILED;
    struct neutral neutral = neutral_of(prefix, manifest);
    struct packing packing = contents_of(&found, neutral, diag);
    packing.replace = replace;
    packing.prove = prove;
    const char *kept = path_join(prefix, SYMBOLS_PATH),
               *symbols = path_exists(kept) ? text_format("%s/%s-symbols.tar.zst",
                                                          path_parent(path), pack_stem(path, diag))
                                            : NULL;
    if (symbols && !replace && !file_equal(kept, symbols) && !pack_name_is_free(symbols, diag))
        return EXIT_BAD_INPUT;
    enum exit_code code = pack(path, &packing, diag);
    if (code != EXIT_OK)
        return code;
    if (symbols && !file_copy(kept, symbols, 0666, diag))
        return EXIT_FAILED;

    const char *sum = digest_file(path);
    json_put_text(description, "llboot", "package");
    json_put_int(description, "format", STORED_FORMAT);
    json_put_text(description, "archive", path_name(path));
    json_put_text(description, "sha256", sum);
    json_put_int(description, "bytes", file_size(path));
    json_put_text(description, "symbols", symbols ? path_name(symbols) : NULL);
    json_put_text(description, "folder", packing.top);
    json_put_text(needs, "clang",
                  json_text(manifest, "clang_root") ? json_text(manifest, "host_cc") : NULL);
    json_put(description, "needs", needs);
    json_put_bool(description, "standalone",
                  strings_have(json_strings(manifest, "switches"), "standalone"));
    json_put(description, "build", neutral.run);
    json_put_strings(description, "files_with_build_paths",
                     files_naming(&packing, json_text(neutral.run, "work")));
    return file_write(text_format("%s.sha256", path), text_format("%s  %s\n", sum, path_name(path)),
                      diag) &&
                   stored_write(text_format("%s.json", path), description, diag)
               ? EXIT_OK
               : EXIT_FAILED;
}

char *package_text(json_object *description)
{
    json_object *needs = json_get(description, "needs");
    struct table table = {.align = "ll"};
    TABLE_ROW(table, "archive",
              text_format("%s, %s", json_text(description, "archive"),
                          size_text(json_int(description, "bytes"))));
    TABLE_ROW(table, "SHA-256", json_text(description, "sha256"));
    if (json_text(description, "symbols"))
        TABLE_ROW(table, "symbols", json_text(description, "symbols"));
    static const char *const rows[][2] = {{"glibc", "glibc, at least"},
                                          {"glibcxx", "GLIBCXX, at least"},
                                          {"cpu", "CPU level"},
                                          {"clang", "clang"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (json_text(needs, rows[i][0]))
            TABLE_ROW(table, rows[i][1], json_text(needs, rows[i][0]));
    if (json_count(json_get(needs, "libraries")))
        TABLE_ROW(table, "other libraries", strings_join(json_strings(needs, "libraries"), " "));
    if (json_count(json_get(description, "files_with_build_paths")))
        TABLE_ROW(table, "the build's paths are in",
                  strings_summary(json_strings(description, "files_with_build_paths")));
    TABLE_ROW(table, "once unpacked",
              json_flag(description, "standalone")
                  ? "it works as it is"
                  : text_format("run %s/bin/llboot-relocate", json_text(description, "folder")));
    struct buffer text = {0};
    table_render(&table, false, &text);
    return text.data;
}
