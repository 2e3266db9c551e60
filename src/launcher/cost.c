#include "launcher/cost.h"

#include "base/data.h"
#include "launcher/unity.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* CMake names the object of FOLDER/FILE so: FOLDER/CMakeFiles/TARGET.dir/FILE.o. The folders of
 * LLVM's other projects are below tools. */
static const char *source_of(const char *tree, const char *object)
{
    const char *own = strstr(object, "CMakeFiles/"), *file = own ? strstr(own, ".dir/") : NULL;
    if (!file)
        return object;
    const char *name = text_format("%.*s%s", (int)(own - object), object, file + strlen(".dir/")),
               *project = text_after(name, "tools/");
    return project && path_exists(path_join(tree, project)) ? path_join(tree, project)
                                                            : text_format("%s/llvm/%s", tree, name);
}

double cost_megabytes(const char *folder, const char *line)
{
    const char *object = text_after(strchrnul(line, ']'), "] Building CXX object "),
               *tree = path_join(path_parent(folder), TREE_FOLDER);
    if (!object)
        return 0;
    object = text_slice(object, strlen(object) - strlen(".o"));
    struct strings members = is_unity_file(object) ? unity_members(path_join(folder, object))
                                                   : STRINGS(source_of(tree, object));
    long long bytes = 0;
    LIST_EACH (member, members)
        bytes += code_size_of(*member, path_below(*member, tree));
    return (double)bytes / 1e6;
}

double cost_of_line(struct costed_stage stage, const char *line)
{
    if (stage.thinlto)
        line = text_format("thinlto %s", line);
    LIST_EACH (entry, data_yaml("stages/costs.yaml")->children) {
        if (fnmatch(entry->key, line, 0) != 0)
            continue;
        char *rest;
        double fixed = strtod(entry->text, &rest), per_megabyte = strtod(rest, NULL);
        return fixed + (per_megabyte > 0 ? per_megabyte * cost_megabytes(stage.folder, line) : 0);
    }
    return 0;
}

double cost_of_object(const char *folder, const char *object)
{
    return cost_of_line((struct costed_stage){folder},
                        text_format("[] Building CXX object %s", object));
}

long long code_size_of(const char *path, const char *name)
{
    const char *kilobytes = name ? node_text(data_yaml("stages/sizes.yaml"), name) : NULL;
    return kilobytes ? strtoll(kilobytes, NULL, 10) * 1000 : MAX(0, file_size(path)) * 3 / 4;
}
