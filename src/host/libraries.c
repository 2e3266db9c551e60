#include "host/libraries.h"

#include "model/requirements.h"
#include "os/path.h"
#include "os/process.h"

#include <stdlib.h>

#define LIBRARY_FOLDERS "{lib,lib64,lib/*-linux-gnu}"
/* Where a conda environment keeps the package sysroot_linux-64, beside libraries that were made for
 * it. */
#define CONDA_SYSROOT "*-conda-linux-gnu/sysroot"

/* The libraries of this machine were made for its own glibc, so a build root rules them out. */
static struct strings prefixes_of(const struct recipe *recipe, const char *build_sysroot)
{
    const char *listed = getenv("CMAKE_PREFIX_PATH"),
               *root = build_sysroot ? build_sysroot : recipe_text(recipe, OPT_SYSROOT);
    struct strings prefixes = text_split(listed ? listed : "", ":");
    if (root)
        strings_add(&prefixes, path_join(root, "usr"));
    if (strings_match(STRINGS("*/" CONDA_SYSROOT), root))
        strings_add(&prefixes, path_parent(path_parent(root)));
    if (!root)
        strings_add(&prefixes, "");
    return prefixes;
}

/* The prefix "" is wherever the compiler looks. */
static const char *archive_in(const struct host *host, const char *prefix, const char *name)
{
    const char *file = text_format("lib%s.a", name);
    if (!*prefix) {
        const char *found =
            process_ask(STRINGS(host->cc.path, text_format("-print-file-name=%s", file)));
        return found && *found == '/' ? path_absolute(found, NULL) : NULL;
    }
    struct strings found =
        path_glob(path_absolute(prefix, NULL), text_format(LIBRARY_FOLDERS "/%s", file));
    return found.count ? found.items[0] : NULL;
}

static void add_needs(const struct host *host, struct strings prefixes, const struct node *known,
                      struct static_library *library)
{
    const char *package = node_text(known, "pkg_config");
    struct strings files =
        library->prefix
            ? path_glob(library->prefix, text_format(LIBRARY_FOLDERS "/pkgconfig/%s.pc", package))
            : STRINGS(package);
    const char *answer =
        files.count
            ? process_ask(STRINGS("pkg-config", "--static", "--libs-only-l", files.items[0]))
            : NULL;
    struct strings flags = text_split(answer ? answer : "", " ");
    LIST_EACH (flag, flags) {
        const char *archive =
            strings_match(STRINGS("-l@(m|dl|rt|pthread|stdc++)"), *flag) ? *flag : NULL;
        LIST_EACH (prefix, prefixes)
            archive = archive ? archive : archive_in(host, *prefix, text_after(*flag, "-l"));
        if (!archive)
            library->missing = text_format("lib%s.a", text_after(*flag, "-l"));
        else if (!text_equal(*flag, node_text(known, "link")))
            strings_add(&library->needs, archive);
    }
}

static struct static_library find_static(const struct host *host, struct strings prefixes,
                                         const struct node *known)
{
    const char *name = text_after(node_text(known, "link"), "-l");
    struct static_library library = {0};
    LIST_EACH (prefix, prefixes) {
        if (!archive_in(host, *prefix, name))
            continue;
        library.prefix = **prefix ? path_absolute(*prefix, NULL) : NULL;
        LIST_EACH (variable, node_get(known, "static")->children)
            pairs_put(&library.variables, variable->key, archive_in(host, *prefix, variable->text));
        add_needs(host, prefixes, known, &library);
        return library;
    }
    return (struct static_library){.missing = text_format("lib%s.a", name)};
}

static const char *find_binutils_headers(struct strings prefixes)
{
    LIST_EACH (prefix, prefixes) {
        const char *folder =
            path_absolute("include", **prefix ? path_absolute(*prefix, NULL) : "/usr");
        if (path_exists(path_join(folder, "plugin-api.h")))
            return folder;
    }
    return NULL;
}

void probe_libraries(const struct recipe *recipe, struct host *host)
{
    const char *root = recipe_text(recipe, OPT_BUILD_SYSROOT);
    struct strings inner = root ? path_glob(root, CONDA_SYSROOT) : (struct strings){0};
    host->build_sysroot = inner.count == 1 ? inner.items[0] : root;
    struct strings prefixes = prefixes_of(recipe, host->build_sysroot);
    host->binutils_headers = find_binutils_headers(prefixes);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const char *value = options[id].kind == KIND_LIBRARY ? recipe_text(recipe, id) : NULL;
        if (value && *value == '/')
            host->library_folders[id] = path_glob(value, LIBRARY_FOLDERS "/.");
        if (text_equal(value, "static"))
            host->static_libraries[id] =
                find_static(host, prefixes, requirement("libraries", options[id].key));
    }
}
