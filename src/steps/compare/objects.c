#include "steps/compare/objects.h"

#include "base/digest.h"
#include "base/map.h"

#include "launcher/launch.h"
#include "steps/stage/ninja.h"

#include <string.h>
#include <sys/param.h>

struct strings objects_of_target(const char *ninja, const char *target)
{
    struct strings objects = {0}, lines = ninja_commands(ninja, ".", target, false);
    LIST_EACH (line, lines) {
        struct strings argv = strstr(*line, " -c ") ? ninja_launched(*line) : (struct strings){0};
        struct invocation invocation = argv.count ? invocation_parse(argv) : (struct invocation){0};
        if (invocation.source)
            strings_add(&objects, invocation.object);
    }
    strings_sort(&objects);
    return objects;
}

struct strings objects_sample(struct strings objects, size_t count)
{
    /* Each key sorts by a digest first, and ends in the object's name. */
    struct strings shuffled = {0}, ranked = {0}, sample = {0};
    LIST_EACH (object, objects)
        strings_add(&shuffled, text_format("%s %s", digest_short(*object), *object));
    strings_sort(&shuffled);
    struct map taken = {0};
    LIST_EACH (key, shuffled) {
        const char *object = strchr(*key, ' ') + 1, *end = strstr(object, ".dir/");
        const char *library = end ? text_slice(object, (size_t)(end - object)) : "";
        size_t *rank = map_get(taken, library);
        if (!rank)
            map_put(&taken, library, rank = NEW(size_t));
        strings_add(&ranked, text_format("%08zu%s %s", (*rank)++, digest_short(library), object));
    }
    strings_sort(&ranked);
    for (size_t i = 0; i < MIN(count, ranked.count); i++)
        strings_add(&sample, strchr(ranked.items[i], ' ') + 1);
    return sample;
}

struct strings objects_holding(struct strings objects, size_t files)
{
    struct strings taken = {0};
    for (size_t held = 0; held < files && taken.count < objects.count;) {
        const char *object = objects.items[taken.count];
        const struct record *record = record_read(object, NULL);
        held += record ? record_members(record).count : 0;
        strings_add(&taken, object);
    }
    return taken;
}
