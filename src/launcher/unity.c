#include "launcher/unity.h"

#include "launcher/directives.h"
#include "os/path.h"

#include <fnmatch.h>
#include <string.h>

bool is_unity_file(const char *source)
{
    return fnmatch("*/Unity/unity_*", source, 0) == 0;
}

struct strings unity_members(const char *unity_file)
{
    struct strings members = {0};
    struct directives found = directives_of_file(unity_file);
    LIST_EACH (include, found.includes)
        strings_add(&members, path_absolute(include->name, path_parent(unity_file)));
    return members;
}

struct strings unity_join_command(const char *compiler, struct strings parts, const char *object)
{
    const char *lld = path_join(path_parent(compiler), "ld.lld");
    bool use_lld = strstr(path_name(compiler), "clang") && path_is_program(lld);
    struct strings argv = STRINGS(use_lld ? lld : "ld", "-r", "-o", object);
    strings_add_all(&argv, parts);
    return argv;
}
