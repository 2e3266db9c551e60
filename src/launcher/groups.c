#include "launcher/groups.h"

#include "base/digest.h"
#include "base/map.h"
#include "model/quirks.h"
#include "os/file.h"

/* A table is this line, then paragraphs: each is a group, with one file to a line. */
#define TABLE_HEADER "llboot batches 1"

/* A compiler's memory and time follow the size of its input. */
enum { GROUP_BYTES = 2500000, FINE_GROUP_BYTES = 300000 };

/* The finer cuts are kept apart: they are no clashes. */
static const char *record_path(const struct launcher_settings *settings, struct strings members,
                               bool fine)
{
    struct strings names = {0};
    LIST_EACH (member, members)
        strings_add(&names, launcher_short_name(settings, *member));
    return text_format("%s/batches/%s%s", settings->work, fine ? "fine/" : "",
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

struct open_group {
    size_t index;
    long long bytes;
};

struct groups groups_guess(const struct launcher_settings *settings, struct strings members,
                           enum grouping grouping)
{
    struct map leaders = {0}, open = {0};
    struct strings tables =
        settings->llvm ? llvm_batch_tables(settings->llvm) : (struct strings){0};
    LIST_EACH (table, tables)
        read_table(*table, &leaders);
    if (grouping != GROUPS_SHIPPED)
        read_table(file_read(record_path(settings, members, false), NULL), &leaders);
    if (grouping == GROUPS_FINE)
        read_table(file_read(record_path(settings, members, true), NULL), &leaders);

    struct groups groups = {0};
    LIST_EACH (member, members) {
        const char *leader = map_get(leaders, launcher_short_name(settings, *member));
        struct open_group *group = map_get(open, leader ? leader : "");
        long long bytes = file_size(*member);
        if (!group ||
            group->bytes + bytes > (grouping == GROUPS_FINE ? FINE_GROUP_BYTES : GROUP_BYTES)) {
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
                     struct groups groups, enum grouping grouping, struct diag *diag)
{
    struct buffer table = {0};
    buffer_add(&table, TABLE_HEADER "\n");
    LIST_EACH (group, groups) {
        buffer_add(&table, "\n");
        LIST_EACH (member, *group)
            buffer_format(&table, "%s\n", launcher_short_name(settings, *member));
    }
    return file_write(record_path(settings, members, grouping == GROUPS_FINE), table.data, diag);
}
