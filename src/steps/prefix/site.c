#include "steps/prefix/site.h"

#include "os/file.h"
#include "os/path.h"
#include "steps/edits.h"

#include <fnmatch.h>
#include <string.h>

#define KEPT " Every rebuild keeps this file.\n"

const struct site_file site_files[] = {
    {"bin/clang.cfg", "clang.cfg", "# Your own flags for clang." KEPT},
    {"bin/clang++.cfg", "clang++.cfg", "# Your own flags for clang++." KEPT},
    {"bin/flang.cfg", "flang.cfg", "# Your own flags for flang." KEPT},
    {"share/llboot/env.sh", "env.sh", "# Your own lines for env.sh." KEPT},
    {"share/llboot/lmod/llvm/*.lua", "module.lua",
     "-- Your own lines for the Lua module." KEPT "local root = ...\n"},
    {"share/llboot/modulefiles/llvm/*", "module.tcl", "# Your own lines for the Tcl module." KEPT},
    {"share/llboot/toolchain.cmake", "toolchain.cmake",
     "# Your own lines for toolchain.cmake." KEPT},
    {NULL},
};

const struct site_file *site_file_for(const char *generated)
{
    for (const struct site_file *file = site_files; file->name; file++)
        if (fnmatch(file->generated, generated, FNM_PATHNAME) == 0)
            return file;
    return NULL;
}

static const char *path_in(const char *root, const struct site_file *file)
{
    return text_format("%s/" SITE_FOLDER "/%s", root, file->name);
}

bool site_write_stubs(const char *root, struct diag *diag)
{
    for (const struct site_file *file = site_files; file->name; file++)
        if (path_glob(root, file->generated).count &&
            !file_write(path_in(root, file), file->stub, diag))
            return false;
    return true;
}

/* What follows the lines that llboot wrote; NULL if those have changed too. */
static const char *added_lines(const char *text, const char *digest)
{
    for (const char *end = text; end && (end = strchr(end, '\n'));) {
        end++;
        if (text_equal(digest_bytes(text, (size_t)(end - text)), digest))
            return end;
    }
    return NULL;
}

static bool keep_edit(const struct prefix *old, const char *name, const char *root,
                      struct diag *diag)
{
    const struct site_file *file = site_file_for(name);
    const char *path = path_join(old->path, name), *site = path_in(root, file),
               *added = added_lines(file_read(path, NULL),
                                    json_text(json_get(old->manifest, "sha256"), name));
    /* A link leads to a file of the site's that the old install still reads. */
    if (added && !file_link_target(site)) {
        const char *before = file_read(site, NULL);
        before = before ? before : file->stub;
        diag_note(diag, NULL, "the lines that were added to %s have moved to %s", name,
                  path_in(old->path, file));
        return file_update(site,
                           text_format("%s%s%s%s", before, text_ends(before, "\n") ? "" : "\n",
                                       added, text_ends(added, "\n") ? "" : "\n"),
                           diag);
    }
    const char *copy = text_format(SITE_FOLDER "/replaced/%s/%s", edits_date(), name);
    diag_warning(diag, NULL, "%s was edited, and is written anew; the edited one is saved as %s/%s",
                 name, old->path, copy);
    diag_remedy(diag, "put what you want to keep in %s", path_in(old->path, file));
    return file_clone(path, path_join(root, copy), diag);
}

bool site_carry_over(const struct prefix *old, const char *root, const char *work,
                     struct diag *diag)
{
    bool ok = true;
    LIST_EACH (entry, old->files)
        if (text_starts(entry->path, SITE_FOLDER "/"))
            ok = ok &&
                 file_clone(path_join(old->path, entry->path), path_join(root, entry->path), diag);
    LIST_EACH (name, old->edited)
        ok = ok && keep_edit(old, *name, root, diag);
    const char *saved = text_format("%s/" EDITS_FOLDER "/%s-prefix", work, edits_date());
    LIST_EACH (name, old->damaged)
        ok = ok && file_clone(path_join(old->path, *name), path_join(saved, *name), diag);
    if (ok && old->damaged.count)
        diag_warning(diag, NULL, "%s had changed in the prefix; what was there is saved in %s",
                     strings_summary(old->damaged), saved);
    return ok;
}
