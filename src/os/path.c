#include "os/path.h"

#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name)
{
    return text_format("%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? text_slice(path, slash == path ? 1 : (size_t)(slash - path)) : text_copy(".");
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *expand_tilde(const char *path)
{
    if (*path != '~')
        return path;
    const char *rest = strchrnul(path, '/');
    if (rest == path + 1)
        return text_format("%s%s", path_home(), rest);
    const struct passwd *user = getpwnam(text_slice(path + 1, (size_t)(rest - path - 1)));
    return user ? text_format("%s%s", user->pw_dir, rest) : path;
}

char *path_absolute(const char *path, const char *base)
{
    path = expand_tilde(path);
    if (*path != '/') {
        const char *start = base ? path_absolute(base, NULL) : path_real(".");
        path = path_join(start ? start : "/", path);
    }
    struct strings parts = text_split(path, "/"), kept = {0};
    LIST_EACH (part, parts) {
        if (text_equal(*part, ".."))
            kept.count -= kept.count > 0;
        else if (!text_equal(*part, "."))
            strings_add(&kept, *part);
    }
    return text_format("/%s", strings_join(kept, "/"));
}

char *path_real(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? text_copy(real) : NULL;
}

const char *path_below(const char *path, const char *folder)
{
    const char *rest = text_after(path, folder);
    if (!rest || (*rest && *rest != '/' && !text_ends(folder, "/")))
        return NULL;
    return rest + (*rest == '/');
}

const char *path_existing_part(const char *path)
{
    while (!path_exists(path) && strlen(path) > 1)
        path = path_parent(path);
    return path;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_program(const char *path)
{
    return access(path, X_OK) == 0 && !path_is_folder(path);
}

struct strings path_find_programs(const char *name)
{
    const char *search = getenv("PATH");
    struct strings found = {0};
    struct strings folders =
        strchr(name, '/') ? STRINGS(".") : text_split(search ? search : "/usr/bin:/bin", ":");
    LIST_EACH (folder, folders) {
        const char *candidate = path_absolute(name, *folder);
        if (path_is_program(candidate))
            strings_add_once(&found, candidate);
    }
    return found;
}

const char *path_find_program(const char *name)
{
    struct strings found = path_find_programs(name);
    return found.count ? found.items[0] : NULL;
}

struct strings path_glob(const char *folder, const char *pattern)
{
    struct buffer escaped = {0};
    for (const char *c = folder; *c; c++)
        buffer_format(&escaped, "%s%c", strchr("*?[{\\", *c) ? "\\" : "", *c);
    struct strings matches = {0};
    glob_t found;
    if (glob(path_join(buffer_text(&escaped), pattern), GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(&matches, text_copy(found.gl_pathv[i]));
        globfree(&found);
    }
    return matches;
}

const char *path_home(void)
{
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? text_copy(user->pw_dir) : "/";
}

const char *path_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

const char *path_self(void)
{
    const char *self = path_real("/proc/self/exe");
    return self ? self : "/proc/self/exe";
}
