#include "launcher/groups.h"

#include "base/digest.h"
#include "base/map.h"
#include "launcher/cost.h"
#include "model/quirks.h"
#include "os/file.h"

/* A table is this line, then paragraphs: each is a group, with one file to a line. */
#define TABLE_HEADER "llboot batches 1"

/* So that no group takes longer than LLVM's longest files do alone, which a stage on many cores
 * waits for anyway. */
enum { GROUP_CODE_BYTES = 900000 };
/* Nearly all else waits for TableGen and its libraries, while most cores have nothing to do. */
enum { EARLY_GROUP_CODE_BYTES = 200000 };
#define EARLY_FILES "@(llvm/lib/Support|*/TableGen)/*"

static const char *record_path(const struct launcher_settings *settings, struct strings members)
{
    struct strings names = {0};
    LIST_EACH (member, members)
        strings_add(&names, launcher_short_name(settings, *member));
    return text_format("%s/batches/%s", settings->work, digest_short(strings_join(names, "\n")));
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

struct room {
    const char *leader;
    long long bytes;
};

struct groups groups_guess(const struct launcher_settings *settings, struct strings members,
                           bool exact)
{
    struct map leaders = {0};
    struct strings tables =
        settings->llvm ? llvm_batch_tables(settings->llvm) : (struct strings){0};
    LIST_EACH (table, tables)
        read_table(*table, &leaders);
    if (!exact)
        read_table(file_read(record_path(settings, members), NULL), &leaders);

    struct groups groups = {0};
    LIST_OF(struct room) rooms = {0};
    LIST_EACH (member, members) {
        const char *name = launcher_short_name(settings, *member), *leader = map_get(leaders, name);
        long long bytes = code_size_of(*member, name);
        size_t i = 0;
        while (i < rooms.count && (rooms.items[i].leader != leader || rooms.items[i].bytes < bytes))
            i++;
        if (i == rooms.count) {
            *LIST_ADD(rooms) = (struct room){leader, strings_match(STRINGS(EARLY_FILES), name)
                                                         ? EARLY_GROUP_CODE_BYTES
                                                         : GROUP_CODE_BYTES};
            *LIST_ADD(groups) = (struct strings){0};
        }
        rooms.items[i].bytes -= bytes;
        strings_add(&groups.items[i], *member);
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
    return file_write(record_path(settings, members), table.data, diag);
}
