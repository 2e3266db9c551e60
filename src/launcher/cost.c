#include "launcher/cost.h"

#include "base/data.h"
#include "launcher/unity.h"
#include "os/file.h"
#include "os/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The line ends with the batch's object, which CMake names after its unity file. */
static double megabytes_in_batch(const char *folder, const char *line)
{
    const char *object = text_after(strchrnul(line, ']'), "] Building CXX object ");
    if (!object)
        return 0;
    struct strings members =
        unity_members(path_join(folder, text_slice(object, strlen(object) - strlen(".o"))));
    long long bytes = 0;
    LIST_EACH (member, members)
        bytes += MAX(file_size(*member), 0); /* a generated one may not be there yet */
    return (double)bytes / 1e6;
}

struct cost cost_explain(struct costed_stage stage, const char *line)
{
    if (stage.thinlto)
        line = text_format("thinlto %s", line);
    LIST_EACH (entry, data_yaml("stages/costs.yaml")->children) {
        if (fnmatch(entry->key, line, 0) != 0)
            continue;
        char *rest;
        double fixed = strtod(entry->text, &rest), per_megabyte = strtod(rest, NULL);
        double megabytes = per_megabyte > 0 ? megabytes_in_batch(stage.folder, line) : 0;
        return (struct cost){entry->key, megabytes, fixed + per_megabyte * megabytes};
    }
    return (struct cost){0};
}

double cost_of_line(struct costed_stage stage, const char *line)
{
    return cost_explain(stage, line).total;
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
