#include "recipe/easyconfig/translator.h"

#include "base/data.h"
#include "base/digest.h"
#include "os/path.h"
#include "recipe/values.h"

#include <ctype.h>
#include <string.h>

/* A checksum is {file: sum}, or a bare sum at the file's position among sources and patches. */
static const char *checksum_of(struct translator *translator, const char *file, size_t position)
{
    enum { SHA256_DIGITS = 64 };
    json_object *sums = eb_list(translator, "checksums"), *entry = json_at(sums, position);
    const char *sum =
        json_object_is_type(entry, json_type_string) ? json_object_get_string(entry) : NULL;
    JSON_EACH (named, sums)
        sum = json_text(named, file) ? json_text(named, file) : sum;
    if (sum && strlen(sum) == SHA256_DIGITS)
        return text_lower(sum);
    if (entry)
        eb_remark(translator, "checksums", "%s has no plain SHA-256, so its checksum is left out",
                  file);
    return NULL;
}

static void translate_archive(struct translator *translator)
{
    json_object *sources = eb_list(translator, "sources"),
                *urls = eb_list(translator, "source_urls"), *first = json_at(sources, 0);
    const char *name =
        json_object_is_type(first, json_type_string) ? eb_text(translator, "sources", first) : NULL;
    if (!name || json_count(sources) > 1 || !strstr(name, "llvm-project")) {
        if (sources)
            eb_remark(translator, "sources",
                      "sources = %s and their checksums are left out: llboot fetches all of "
                      "llvm-project",
                      json_compact(sources));
        return;
    }
    const char *folder = eb_text(translator, "source_urls", json_at(urls, 0)), *source = name;
    if (folder && !value_is_url(name))
        source = text_format("%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
    if (json_count(urls) > 1)
        eb_remark(translator, "source_urls", "only the first of source_urls = %s is used",
                  json_compact(urls));

    const char *upstream = text_replace(node_text(data_yaml("stages/releases.yaml"), "upstream"),
                                        "${llvm}", json_text(translator->file.values, "version"));
    if (!text_equal(source, upstream))
        eb_set(translator, "sources", OPT_SOURCE, source);
    eb_set(translator, "checksums", OPT_SHA256, checksum_of(translator, path_name(name), 0));
}

/* EasyBuild keeps its files in l/LLVM, c/Clang and so on. */
static const char *in_sibling_folder(const struct translator *translator, const char *folder,
                                     const char *name)
{
    const char *by_letter =
        text_format("../../%c/%s/%s", tolower((unsigned char)*folder), folder, name);
    return path_exists(path_absolute(by_letter, path_parent(translator->path)))
               ? by_letter
               : text_format("../%s/%s", folder, name);
}

static void translate_patch(struct translator *translator, json_object *patch, size_t position)
{
    /* (NAME, LEVEL) or {name, level, alt_location}: llboot works the level out. */
    const char *elsewhere = json_text(patch, "alt_location");
    if (json_count(patch) == 2 && json_object_is_type(json_at(patch, 1), json_type_int))
        patch = json_at(patch, 0);
    else if (json_get(patch, "name") &&
             json_keys(patch).count ==
                 1U + (json_get(patch, "level") != NULL) + (elsewhere != NULL))
        patch = json_get(patch, "name");
    if (!json_object_is_type(patch, json_type_string)) {
        diag_error(translator->diag, eb_place(translator, "patches"), "llboot cannot apply %s",
                   json_compact(patch));
        diag_remedy(
            translator->diag,
            "make it a patch whose paths start at the root of the source, and give only its name");
        return;
    }
    const char *name = eb_text(translator, "patches", patch);
    if (!name)
        return;
    const char *expected = checksum_of(translator, name, position);
    name = elsewhere ? in_sibling_folder(translator, elsewhere, name) : name;
    const char *found = digest_file(path_absolute(name, path_parent(translator->path)));
    eb_set(translator, "patches", OPT_PATCHES, name);
    if (!found) {
        eb_remark(translator, "patches", "%s is not beside the easyconfig: copy it there%s%s", name,
                  expected ? "; its SHA-256 is " : "", expected ? expected : "");
    } else if (expected && !text_equal(found, expected)) {
        diag_error(translator->diag, eb_place(translator, "checksums"),
                   "%s has the SHA-256 %s, and not %s", name, found, expected);
        diag_remedy(translator->diag, "get the patch again, or correct the checksum");
    }
}

void translate_sources(struct translator *translator)
{
    json_object *patches = eb_list(translator, "patches");
    eb_value(translator, "checksums");
    translate_archive(translator);
    JSON_EACH (patch, patches)
        translate_patch(translator, patch,
                        json_count(eb_list(translator, "sources")) + patch_index);
}
