/* Which version is built, where its source comes from, and what is patched. */
#include "plan/config.h"

#include "base/data.h"
#include "model/releases.h"
#include "os/path.h"
#include "recipe/secrets.h"
#include "recipe/values.h"

#include <fnmatch.h>
#include <string.h>

#define RELEASES "stages/releases.yaml"

static const char *version_in_name(const char *name)
{
    for (const char *c = name; (c = strpbrk(c, "0123456789"));) {
        size_t length = strspn(c, "0123456789.");
        const char *number = text_slice(c, length - (c[length - 1] == '.'));
        if (fnmatch("[1-9][0-9].+([0-9]).+([0-9])", number, FNM_EXTMATCH) == 0)
            return number;
        c += length;
    }
    return NULL;
}

static bool has_commit(const struct config *config, struct diag *diag)
{
    const struct recipe *recipe = config->recipe;
    const char *source = recipe_text(recipe, OPT_SOURCE), *ref = recipe_text(recipe, OPT_REF),
               *place = recipe_place(recipe, OPT_REF);
    if (config->host->commit)
        return true;
    if (source && value_is_url(source)) {
        diag_error(diag, place, "%s has not been fetched from %s", ref,
                   url_without_secrets(source));
        return diag_remedy(
            diag, "run `llboot fetch` with the same recipe, on a machine that has a network");
    }
    if (!config->host->repository) {
        diag_error(diag, place, "ref needs a git repository, and %s",
                   source ? text_format("%s is none", source) : "no source is named");
        return diag_remedy(diag,
                           "give --source the top folder of a checkout, or a repository's URL");
    }
    diag_error(diag, place, "git finds no tag, branch or commit '%s' in %s", ref, source);
    return diag_remedy(diag, "check it with `git rev-parse` there, or run `git fetch` first");
}

static bool version_from_source(struct config *config, const char *source, struct diag *diag)
{
    const char *found = config->host->source_version;
    source = value_is_url(source) ? url_without_secrets(source) : source;
    if (!found) {
        diag_error(diag, recipe_place(config->recipe, OPT_SOURCE),
                   "%s is not LLVM's source: it has no llvm/CMakeLists.txt with a version", source);
        return diag_remedy(
            diag, "name the top folder of llvm-project, the one that holds llvm/ and clang/");
    }
    if (recipe_chose(config->recipe, OPT_LLVM) && version_compare(found, config->llvm) != 0) {
        diag_error(diag, recipe_place(config->recipe, OPT_LLVM),
                   "llvm is %s, but the source in %s is %s", config->llvm, source, found);
        return diag_remedy(diag, "leave llvm out: the version is read from the source");
    }
    config->llvm = found;
    return true;
}

/* The release of the installed clang, or else the newest of its series. */
static const char *version_of_clang(const struct config *config)
{
    const char *version = config->host->cc.version;
    if (config->monorepo || !config->host->is_clang || !version)
        return NULL;
    return release_facts(version) ? version
                                  : release_newest(text_format("%d", version_major(version)));
}

static bool version_of_archive(struct config *config, const char *source, struct diag *diag)
{
    bool chosen = recipe_chose(config->recipe, OPT_LLVM);
    if (chosen && !version_is_series(config->llvm))
        return true;
    const char *candidates[] = {source ? version_in_name(path_name(source)) : NULL,
                                chosen ? NULL : config->host->kept_version,
                                version_of_clang(config),
                                chosen ? release_newest(config->llvm) : config->llvm};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] && (!chosen || version_compare(candidates[i], config->llvm) == 0)) {
            config->llvm = candidates[i];
            return true;
        }
    }
    diag_error(diag, recipe_place(config->recipe, OPT_LLVM), "llboot knows no release of LLVM %s",
               config->llvm);
    return diag_remedy(diag, "use one of %s; or name a whole release, with its --sha256",
                       strings_join(releases_known(), ", "));
}

bool resolve_version(struct config *config, struct diag *diag)
{
    const struct recipe *recipe = config->recipe;
    const char *source = recipe_text(recipe, OPT_SOURCE);
    config->llvm = recipe_text(recipe, OPT_LLVM);
    if (recipe_text(recipe, OPT_REF) && !has_commit(config, diag))
        return false;
    bool says_its_version = source && (config->host->source_is_folder || config->host->commit);
    if (!(says_its_version ? version_from_source : version_of_archive)(config, source, diag))
        return false;

    const char *alone = node_text(data_yaml(RELEASES), "oldest_minimal");
    bool minimal = text_equal(recipe_text(recipe, OPT_PRESET), "minimal");
    const char *oldest = minimal ? alone : node_text(data_yaml(RELEASES), "oldest"),
               *newest = node_text(data_yaml(RELEASES), "newest");
    if (version_compare(config->llvm, oldest) < 0) {
        diag_error(diag, recipe_place(recipe, source ? OPT_SOURCE : OPT_LLVM),
                   "LLVM %s is too old for the preset '%s'", config->llvm,
                   recipe_text(recipe, OPT_PRESET));
        return diag_remedy(diag, "use LLVM %s or newer; the preset 'minimal' goes back to %s",
                           node_text(data_yaml(RELEASES), "oldest"), alone);
    }
    if (version_compare(config->llvm, newest) > 0)
        diag_warning(diag, NULL, "LLVM %s is newer than this llboot, and is planned as LLVM %s",
                     config->llvm, newest);
    return true;
}

static void add_origin(struct config *config, const char *kind, const char *location,
                       const char *name, const char *sum)
{
    *LIST_ADD(config->sources.origins) =
        (struct origin){kind, location, name, text_split(sum, " ")};
}

static void resolve_archive(struct config *config, struct diag *diag)
{
    const struct recipe *recipe = config->recipe;
    const char *source = recipe_text(recipe, OPT_SOURCE), *sum = recipe_text(recipe, OPT_SHA256);
    const struct node *release = release_facts(config->llvm);
    const char *upstream_sum = node_text(release, "upstream"),
               *debian_sum = node_text(release, "debian");
    const char *known = text_trim(
        text_format("%s %s", upstream_sum ? upstream_sum : "", debian_sum ? debian_sum : ""));
    if (source && !value_is_url(source) && !config->host->source_exists) {
        diag_error(diag, recipe_place(recipe, OPT_SOURCE), "%s does not exist", source);
        diag_remedy(diag, "name a folder, an archive or a URL");
    } else if (!sum && !*known) {
        diag_error(diag, recipe_place(recipe, source ? OPT_SOURCE : OPT_LLVM),
                   "llboot has no checksum for LLVM %s", config->llvm);
        diag_remedy(diag, "give the archive's SHA-256 with --sha256, or use one of %s",
                    strings_join(releases_known(), ", "));
    }

    if (source) {
        add_origin(config, value_is_url(source) ? "url" : "file", source,
                   value_is_url(source) ? url_file_name(source) : path_name(source),
                   sum ? sum : known);
        return;
    }
    int major = version_major(config->llvm);
    if (debian_sum && (!sum || text_equal(sum, debian_sum)))
        add_origin(config, "debian",
                   text_format("llvm-toolchain-%d/%s", major, node_text(release, "debian_suite")),
                   text_format("llvm-toolchain-%d_%s.orig.tar.xz", major, config->llvm),
                   debian_sum);
    const char *url =
        text_replace(node_text(data_yaml(RELEASES), "upstream"), "${llvm}", config->llvm);
    if (sum ? !text_equal(sum, debian_sum) : upstream_sum != NULL)
        add_origin(config, "url", url, path_name(url), sum ? sum : upstream_sum);
}

void resolve_source(struct config *config, struct diag *diag)
{
    struct sources *sources = &config->sources;
    config->tree = path_join(config->work, TREE_FOLDER);
    LIST_EACH (patch, config->host->patches)
        *LIST_ADD(sources->patches) = *patch;
    struct facts facts = config_facts_of_all_stages(config);
    LIST_EACH (row, data_yaml("patches/series.yaml")->children)
        if (facts_hold(&facts, text_split(row->text, " ")))
            *LIST_ADD(sources->patches) = (struct patch){
                row->key, data_text(path_join("patches", row->key)), .shipped = true};
    sources->repository = config->host->repository;
    sources->commit = config->host->commit;
    sources->head = config->host->head;
    if (sources->commit)
        sources->folder = path_join(config->work, CHECKOUT_FOLDER);
    else if (config->host->source_is_folder)
        sources->folder = recipe_text(config->recipe, OPT_SOURCE);
    else
        resolve_archive(config, diag);
}
