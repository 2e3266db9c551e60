#include "compile/groups.h"

#include "base/data.h"
#include "base/digest.h"
#include "base/facts.h"
#include "base/map.h"
#include "os/file.h"

/* A table is this line, then paragraphs: each is a group, with one file to a line. */
#define TABLE_HEADER "llboot batches 1"

/* A compiler's memory and time follow the size of its input. */
enum { GROUP_BYTES = 2500000, SPREAD_GROUP_BYTES = 300000 };

/* The finer cuts are kept apart: they are no clashes, and must not shape a stage that ships. */
static const char *record_path(const struct launcher_settings *settings, struct strings members,
                               bool fine)
{
    struct strings names = {0};
    LIST_EACH (member, members)
        strings_add(&names, launcher_short_name(settings, *member));
    return text_format("%s/batches/%s%s", settings->budget.work, fine ? "fine/" : "",
                       digest_short(strings_join(names, "\n")));
}

/* Maps each file to the first file of its group. */
static void read_table(const char *text, struct map *leaders)
{
    char *cursor = text ? text_copy(text) : NULL;
    if (!text_equal(text_next_line(&cursor), TABLE_HEADER))
        return;
    const char *leader = NULL;
    for (const char *line; (line = text_next_line(&cursor));) {
        if (!*line || !leader)
            leader = *line ? line : NULL;
        if (leader)
            map_put(leaders, line, leader);
    }
}

/* Most clashes outlive a release, and a table knows only the projects that were built for it. So
 * each version's corrects those before it, and a version older than all takes the oldest. */
static void read_shipped_tables(int major, struct map *leaders)
{
    enum { NEWEST = 99 };
    bool found = false;
    for (int version = 1; version <= (found ? major : NEWEST); version++) {
        const char *table = data_text(text_format("stages/batches/%d.txt", version));
        read_table(table, leaders);
        found = found || table;
    }
}

struct open_group {
    size_t index;
    long long bytes;
};

struct groups groups_guess(const struct launcher_settings *settings, struct strings members)
{
    struct map leaders = {0}, open = {0};
    if (settings->llvm)
        read_shipped_tables(version_major(settings->llvm), &leaders);
    read_table(file_read(record_path(settings, members, false), NULL), &leaders);
    if (settings->spread)
        read_table(file_read(record_path(settings, members, true), NULL), &leaders);

    struct groups groups = {0};
    LIST_EACH (member, members) {
        const char *leader = map_get(leaders, launcher_short_name(settings, *member));
        struct open_group *group = map_get(open, leader ? leader : "");
        long long bytes = file_size(*member);
        if (!group ||
            group->bytes + bytes > (settings->spread ? SPREAD_GROUP_BYTES : GROUP_BYTES)) {
            group = NEW(struct open_group);
            group->index = groups.count;
            *LIST_ADD(groups) = (struct strings){0};
            map_put(&open, leader ? leader : "", group);
        }
        group->bytes += bytes;
        strings_add(&groups.items[group->index], *member);
    }
    return groups;
}

bool groups_remember(const struct launcher_settings *settings, struct strings members,
                     struct groups groups, struct diag *diag)
{
    struct buffer table = {0};
    buffer_add(&table, TABLE_HEADER "\n");
    LIST_EACH (group, groups) {
        buffer_add(&table, "\n");
        LIST_EACH (member, *group)
            buffer_format(&table, "%s\n", launcher_short_name(settings, *member));
    }
    return file_write(record_path(settings, members, settings->spread), table.data, diag);
}
