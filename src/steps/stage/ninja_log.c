#include "steps/stage/ninja_log.h"

#include "os/file.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

/* After this header come records of 32-bit words. Each starts with its size in bytes. A path is
 * text, padding and a check word. Dependencies are the output's number, two words of time, and the
 * inputs' numbers. */
#define DEPS_HEADER "# ninjadeps\n\4\0\0"
#define IS_DEPENDENCIES 0x80000000U
enum { OUTPUT_WORD = 1, FIRST_INPUT_WORD = 4, PATH_FIELD = 3 };

static size_t words_in(const unsigned *record)
{
    return 1 + (*record & ~IS_DEPENDENCIES) / sizeof *record;
}

struct ninja_deps ninja_deps_read(const char *build)
{
    struct ninja_deps deps = {0};
    size_t length = 0;
    const char *bytes = file_read(path_join(build, ".ninja_deps"), &length);
    if (length < sizeof DEPS_HEADER || memcmp(bytes, DEPS_HEADER, sizeof DEPS_HEADER) != 0)
        return deps;
    const unsigned *record = (const void *)(bytes + sizeof DEPS_HEADER),
                   *end = (const unsigned *)(const void *)bytes + length / sizeof *record;
    for (; record < end && words_in(record) > 2 && words_in(record) <= (size_t)(end - record);
         record += words_in(record)) {
        if (!(*record & IS_DEPENDENCIES)) {
            strings_add(&deps.paths,
                        text_slice((const char *)(record + 1), *record - sizeof *record));
            *LIST_ADD(deps.records) = NULL;
        } else if (record[OUTPUT_WORD] < deps.records.count) {
            deps.records.items[record[OUTPUT_WORD]] = record;
        }
    }
    return deps;
}

struct map ninja_deps_readers(const struct ninja_deps *deps,
                              bool (*matches)(const char *path, const void *context),
                              const void *context)
{
    struct map readers = {0};
    size_t count = deps->paths.count;
    bool *matched = mem_alloc(count + 1);
    for (size_t i = 0; i < count; i++)
        matched[i] = matches(deps->paths.items[i], context);
    for (size_t i = 0; i < count; i++) {
        const unsigned *record = deps->records.items[i];
        for (size_t word = FIRST_INPUT_WORD; record && word < words_in(record); word++)
            if (record[word] < count && matched[record[word]])
                map_put(&readers, deps->paths.items[i], deps->paths.items[i]);
    }
    return readers;
}

struct strings ninja_deps_read_by(const struct ninja_deps *deps,
                                  bool (*matches)(const char *path, const void *context),
                                  const void *context)
{
    struct strings files = {0};
    size_t count = deps->paths.count;
    bool *seen = mem_alloc(count + 1);
    for (size_t i = 0; i < count; i++) {
        const unsigned *record = deps->records.items[i];
        if (!record || !matches(deps->paths.items[i], context))
            continue;
        for (size_t word = FIRST_INPUT_WORD; word < words_in(record); word++) {
            if (record[word] >= count || seen[record[word]])
                continue;
            seen[record[word]] = true;
            strings_add(&files, deps->paths.items[record[word]]);
        }
    }
    return files;
}

/* A line is: start, end, time stamp, output and the hash of its command. The line stays, with
 * another hash, since `ninja -t cleandead` goes by these lines. */
bool ninja_log_forget(const char *build, bool (*is_stale)(const char *output, const void *context),
                      const void *context, struct diag *diag)
{
    const char *path = path_join(build, ".ninja_log");
    char *cursor = file_read(path, NULL);
    struct buffer log = {0};
    for (const char *line; (line = text_next_line(&cursor));) {
        struct strings fields = text_split(line, "\t");
        bool stale = fields.count == PATH_FIELD + 2 && is_stale(fields.items[PATH_FIELD], context);
        buffer_format(&log, "%.*s%s\n",
                      (int)(stale ? strrchr(line, '\t') - line : (long)strlen(line)), line,
                      stale ? "\t0" : "");
    }
    return !log.length || file_write(path, log.data, diag);
}

struct map ninja_log_runs(const char *build)
{
    struct map runs = {0};
    char *cursor = file_read(path_join(build, ".ninja_log"), NULL);
    for (const char *line; (line = text_next_line(&cursor));) {
        struct strings fields = text_split(line, "\t");
        if (fields.count <= PATH_FIELD)
            continue;
        struct logged_run *run = NEW(struct logged_run);
        *run = (struct logged_run){strtod(fields.items[0], NULL) / 1000,
                                   strtod(fields.items[1], NULL) / 1000};
        map_put(&runs, fields.items[PATH_FIELD], run);
    }
    return runs;
}
