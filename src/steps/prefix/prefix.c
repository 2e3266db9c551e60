#include "steps/prefix/prefix.h"

#include "base/map.h"

#include "base/facts.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "recipe/secrets.h"
#include "steps/prefix/site.h"

#include <errno.h>
#include <unistd.h>

json_object *manifest_read(const char *prefix)
{
    json_object *manifest = stored_peek(path_join(prefix, MANIFEST_PATH), "manifest");
    return manifest ? manifest_without_secrets(manifest) : NULL;
}

const char *manifest_identity(json_object *manifest)
{
    json_object *digests = json_get(manifest, "sha256");
    return manifest ? digest_short(json_compact(digests ? digests : manifest)) : NULL;
}

struct offload_table prefix_table(const char *prefix)
{
    return table_from_json(stored_peek(path_join(prefix, TABLE_PATH), "offload"));
}

bool prefix_write_table(const char *prefix, const struct offload_table *table, struct diag *diag)
{
    return file_update(
               path_join(prefix, TABLE_PATH),
               json_pretty(fields_write(stored_new("offload"), offload_table_fields, table)),
               diag) &&
           file_update(path_join(prefix, TABLE_TEXT_PATH), table_text(table, false), diag);
}

void prefix_note_readers(const char *prefix, struct diag *diag)
{
    /* The umask has made all files alike, so one stands for them. */
    const char *path = path_real(path_join(prefix, MANIFEST_PATH));
    struct stat status;
    for (mode_t needed = S_IROTH; path && !text_equal(path, "/") && stat(path, &status) == 0;
         path = path_parent(path), needed = S_IXOTH) {
        if (status.st_mode & needed)
            continue;
        diag_note(diag, NULL, "other users cannot read this install%s: %s has the mode %03o",
                  status.st_mode & needed << 3 ? ", unless they are in its group" : "", path,
                  status.st_mode & 0777);
        diag_remedy(diag, "if they should, run `chmod %s %s`",
                    path_below(path, path_real(prefix)) ? "-R o+rX" : "o+x",
                    shell_word(path_below(path, path_real(prefix)) ? prefix : path));
        return;
    }
}

struct strings prefix_python_folders(const char *root)
{
    return path_glob(root, "{{lib,lib64,local/lib}/python3*/{site,dist}-packages,python_packages/"
                           "mlir_core,lib/python}");
}

static bool has_changed(const struct prefix *prefix, const struct index_entry *entry,
                        struct map programs)
{
    json_object *digests = json_get(prefix->manifest, "sha256");
    if (!digests) /* a manifest of 0.1.0, which was written after all else */
        return entry->kind != ENTRY_LINK &&
               entry->modified > file_time(path_join(prefix->path, MANIFEST_PATH));
    return !text_equal(json_text(digests, entry->path), entry->digest) ||
           (map_get(programs, entry->path) && entry->kind != ENTRY_PROGRAM);
}

static void sort_files(struct prefix *prefix)
{
    struct strings listed = json_strings(prefix->manifest, "files");
    struct map is_listed = map_of(listed),
               programs = map_of(json_strings(prefix->manifest, "programs"));
    LIST_EACH (file, listed)
        if (!index_find(&prefix->files, *file))
            strings_add(&prefix->missing, *file);
    LIST_EACH (entry, prefix->files) {
        if (text_equal(entry->path, MANIFEST_PATH) || text_equal(entry->path, TABLE_PATH) ||
            text_equal(entry->path, TABLE_TEXT_PATH) || text_equal(entry->path, SYMBOLS_PATH) ||
            text_starts(entry->path, SITE_FOLDER "/") ||
            (text_equal(entry->path, PTXAS_LINK) && entry->kind == ENTRY_LINK))
            continue;
        if (!map_get(is_listed, entry->path))
            strings_add(&prefix->foreign, entry->path);
        else if (has_changed(prefix, entry, programs))
            strings_add(site_file_for(entry->path) ? &prefix->edited : &prefix->damaged,
                        entry->path);
    }
}

bool prefix_examine(struct prefix *prefix, const char *path, const char *work, struct diag *diag)
{
    *prefix = (struct prefix){path, manifest_read(path)};
    if (access(path, R_OK | X_OK) != 0 && errno != ENOENT) {
        diag_errno(diag, "list the prefix", path);
        return diag_remedy(diag, "make it readable, or give --prefix a new or empty folder");
    }
    json_object *receipt = work ? stored_peek(path_join(work, RECEIPT_FILE), "manifest") : NULL;
    if (!prefix->manifest && text_equal(json_text(receipt, "prefix"), path))
        prefix->manifest = receipt;
    if (!prefix->manifest) {
        prefix->foreign = folder_names(path);
        return true;
    }
    struct index known = work ? index_load(path_join(work, PREFIX_INDEX)) : (struct index){0};
    if (!index_scan(&prefix->files, path, INDEX_AS_IT_IS, &known, diag))
        return diag_remedy(diag, "make it readable, or give --prefix a new or empty folder");
    if (known.count && prefix->files.refreshed)
        index_save(path_join(work, PREFIX_INDEX), &prefix->files, &(struct diag){0});
    sort_files(prefix);
    return true;
}

static struct strings parts_of(struct strings components, struct gpu_lists gpus)
{
    struct strings parts = {0};
    strings_add_all(&parts, components);
    strings_add_all(&parts, gpus.nvptx);
    strings_add_all(&parts, gpus.amdgpu);
    return parts;
}

static bool keeps_all_parts(const struct prefix *prefix, const struct plan *plan, struct diag *diag)
{
    json_object *gpus = json_get(prefix->manifest, "gpus");
    struct strings had = parts_of(json_strings(prefix->manifest, "components"),
                                  (struct gpu_lists){json_strings(gpus, "nvptx"),
                                                     json_strings(gpus, "amdgpu")}),
                   planned = parts_of(plan->components, plan->gpus), lost = {0};
    LIST_EACH (part, had)
        if (!strings_have(planned, *part))
            strings_add(&lost, *part);
    struct strings shipped = json_strings(prefix->manifest, "distribution"),
                   chosen = plan->installation.distribution;
    if (chosen.count && !shipped.count)
        strings_add(&lost, "all but the chosen components");
    LIST_EACH (name, shipped)
        if (chosen.count && !strings_have(chosen, *name))
            strings_add_once(&lost, *name);
    const char *version = json_text(prefix->manifest, "llvm_version");
    if (!prefix->files.count || plan->replace)
        return true;
    if (version && version_major(version) != version_major(plan->llvm_version)) {
        diag_error(diag, NULL,
                   "the prefix %s holds LLVM %s, which this install would replace with %s",
                   prefix->path, version, plan->llvm_version);
        return diag_remedy(diag, "give --prefix another folder, or add --replace");
    }
    if (!lost.count)
        return true;
    diag_error(diag, NULL, "this install would take %s out of the prefix %s",
               strings_join(lost, ", "), prefix->path);
    return diag_remedy(diag, "build %s too, give --prefix another folder, or add --replace",
                       lost.count == 1 ? "that" : "those");
}

bool prefix_is_replaceable(struct prefix *prefix, const struct plan *plan, struct diag *diag)
{
    const char *path = plan->prefix;
    if (!path_is_folder(path) && (path_exists(path) || file_link_target(path))) {
        diag_error(diag, NULL, "the prefix %s is %s", path,
                   path_exists(path) ? "a file" : "a link to nothing");
        return diag_remedy(diag, "give --prefix a new or empty folder");
    }
    if (!prefix_examine(prefix, path, plan->work, diag))
        return false;
    if (access(path, W_OK) != 0 && errno != ENOENT) {
        diag_errno(diag, "write to the prefix", path);
        return diag_remedy(diag, "make it writable, or give --prefix a new or empty folder");
    }
    if (!prefix->foreign.count)
        return keeps_all_parts(prefix, plan, diag);
    diag_error(diag, NULL, "the prefix %s holds files that llboot did not put there, such as %s",
               path, prefix->foreign.items[0]);
    return diag_remedy(diag, "move them away, or give --prefix a new or empty folder; an install "
                             "replaces the whole prefix");
}

const char *prefix_fault(const struct plan *plan)
{
    struct prefix prefix;
    struct diag found = {0};
    if (!file_equal(path_join(plan->prefix, MANIFEST_PATH), path_join(plan->work, RECEIPT_FILE)))
        return text_format("%s does not hold this build's toolchain", plan->prefix);
    if (!prefix_examine(&prefix, plan->prefix, plan->work, &found))
        return found.messages.items[0].what;
    struct strings faults = prefix.missing.count ? prefix.missing : prefix.damaged;
    if (!faults.count)
        return NULL;
    return text_format("%s %s the prefix", strings_summary(faults),
                       prefix.missing.count ? "went missing from" : "changed in");
}
