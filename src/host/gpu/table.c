#include "host/gpu/table.h"

#include "base/data.h"
#include "host/gpu/spelling.h"

#include <string.h>

const struct field cell_fields[] = {
    FIELD(cell, language), FIELD(cell, device), FIELD(cell, feature), FIELD(cell, level),
    FIELD(cell, result),   FIELD(cell, detail), FIELD(cell, was_run), {0},
};

const struct field offload_table_fields[] = {
    FIELD(offload_table, toolchain),
    LIST_FIELD(offload_table, cells, cell_fields),
    {0},
};

const struct node *table_data(const char *part)
{
    const struct node *all = data_yaml("offload/features.yaml");
    return part ? node_get(all, part) : all;
}

static const struct node *first_row(const char *part, const struct cell *cell,
                                    struct facts toolchain)
{
    struct facts facts = {
        toolchain.llvm,
        STRINGS(node_text(node_get(table_data("languages"), cell->language), "word"), cell->level,
                text_equal(cell->device, HOST_DEVICE) ? HOST_DEVICE
                                                      : vendors[gpu_vendor_of(cell->device)].key)};
    strings_add_all(&facts.words, toolchain.words);
    LIST_EACH (row, table_data(part)->children)
        if (facts_hold(&facts, node_words(row, "when")) &&
            (!node_get(row, "features") ||
             strings_have(node_words(row, "features"), cell->feature)))
            return row;
    return NULL;
}

struct forecast cell_forecast(const struct cell *cell, struct facts toolchain)
{
    const struct node *row = first_row("unsupported", cell, toolchain);
    return (struct forecast){node_text(row, "cause"), node_get(row, "perhaps") != NULL};
}

bool cell_is_essential(const struct cell *cell)
{
    return first_row("essential", cell, (struct facts){0}) != NULL;
}

/* `groups` has a list of words for each cause. */
static void add_to_group(struct pairs *groups, const char *cause, const char *word)
{
    const char *earlier = pairs_get(*groups, cause);
    struct strings words = text_split(earlier ? earlier : "", ", ");
    strings_add_once(&words, word);
    pairs_put(groups, cause, strings_join(words, ", "));
}

const char *forecast_text(const char *language, const char *device, struct facts toolchain)
{
    struct pairs groups = {0};
    struct strings exceptions = {0};
    bool any_works = false;
    LIST_EACH (feature, table_data("features")->children) {
        struct forecast best = cell_forecast(&(struct cell){language, device, feature->key, "O2"},
                                             toolchain),
                        plain = cell_forecast(&(struct cell){language, device, feature->key, "O0"},
                                              toolchain);
        bool fails = best.cause && !best.perhaps;
        any_works |= !fails;
        if (fails || (plain.cause && !plain.perhaps))
            add_to_group(&groups, fails ? best.cause : plain.cause, fails ? feature->key : "-O0");
    }
    LIST_EACH (group, groups)
        strings_add(&exceptions,
                    any_works ? text_format("%s (%s)", group->value, group->name) : group->name);
    return !groups.count ? "yes"
                         : text_format("%s%s", any_works ? "yes, except for " : "no, ",
                                       strings_join(exceptions, "; "));
}

const char *cell_name(const struct cell *cell)
{
    return text_format("%s :: %s -%s %s", cell->device, cell->language, cell->level, cell->feature);
}

size_t table_count(const struct offload_table *table, const char *result)
{
    size_t count = 0;
    LIST_EACH (cell, table->cells)
        count += text_equal(cell->result, result);
    return count;
}

const char *table_summary(const struct offload_table *table, const char *device)
{
    struct offload_table own = {0};
    LIST_EACH (cell, table->cells)
        if (text_equal(cell->device, device))
            *LIST_ADD(own.cells) = *cell;
    size_t ran = table_count(&own, "ran"), failed = table_count(&own, "failed");
    if (!own.cells.count)
        return "not verified";
    if (table_count(&own, "unsupported") == own.cells.count)
        return text_format("unusable, since %s", own.cells.items[0].detail);
    return text_format("%s%s",
                       ran ? text_format("%zu of %zu programs ran", ran, own.cells.count)
                           : "compiled for, and not run",
                       failed ? text_format("; %zu failed", failed) : "");
}

void table_merge(struct offload_table *table, const struct offload_table *more)
{
    LIST_EACH (new, more->cells) {
        const char *name = cell_name(new);
        LIST_EACH (cell, table->cells)
            if (new->was_run && text_equal(cell_name(cell), name))
                *cell = *new;
    }
}

struct offload_table table_from_json(json_object *stored)
{
    struct offload_table table = {0}, whole = {0};
    fields_read(stored, offload_table_fields, &table);
    whole.toolchain = table.toolchain;
    LIST_EACH (cell, table.cells)
        if (cell->language && cell->device && cell->feature && cell->level && cell->result)
            *LIST_ADD(whole.cells) = *cell;
    return whole;
}

/* One word, or one for each level if they differ. */
static const char *results_at(const struct offload_table *table, const struct cell *row,
                              const char *feature)
{
    struct strings results = {0};
    LIST_EACH (cell, table->cells)
        if (text_equal(cell->device, row->device) && text_equal(cell->language, row->language) &&
            text_equal(cell->feature, feature))
            strings_add_once(&results,
                             text_equal(cell->result, "unsupported") ? "no" : cell->result);
    return results.count ? strings_join(results, "/") : "-";
}

struct table table_grid(const struct offload_table *table)
{
    struct strings features = {0}, heading = STRINGS("device", "language"), seen = {0},
                   filled = {0};
    LIST_EACH (cell, table->cells)
        strings_add_once(&filled, cell->feature);
    LIST_EACH (feature, table_data("features")->children)
        if (strings_have(filled, feature->key))
            strings_add(&features, feature->key);
    strings_add_all(&heading, features);
    struct table grid = {.align = memset(mem_alloc(heading.count + 1), 'l', heading.count)};
    *LIST_ADD(grid.rows) = heading;
    LIST_EACH (cell, table->cells) {
        struct strings row = STRINGS(cell->device, cell->language);
        if (strings_have(seen, strings_join(row, " ")))
            continue;
        strings_add(&seen, strings_join(row, " "));
        LIST_EACH (feature, features)
            strings_add(&row, results_at(table, cell, *feature));
        *LIST_ADD(grid.rows) = row;
    }
    return grid;
}

struct strings table_remarks(const struct offload_table *table)
{
    struct strings remarks = {0};
    struct pairs devices = {0};
    LIST_EACH (cell, table->cells) {
        const char *detail =
            cell->detail ? text_slice(cell->detail, strcspn(cell->detail, "\n")) : NULL;
        if (text_equal(cell->result, "failed"))
            strings_add(&remarks,
                        text_format("failed: %s: %s", cell_name(cell), detail ? detail : ""));
        else if (detail)
            add_to_group(&devices,
                         text_format("%s: %s",
                                     text_equal(cell->result, "compiled") ? "not run" : "no",
                                     detail),
                         cell->device);
    }
    LIST_EACH (group, devices)
        strings_add(&remarks, text_format("%s (%s)", group->name, group->value));
    if (table->cells.count)
        strings_add(&remarks, "Two results are those of -O0 and -O2.");
    return remarks;
}

const char *table_text(const struct offload_table *table, bool markdown)
{
    if (!table->cells.count)
        return "";
    struct buffer text = {0};
    struct table grid = table_grid(table);
    struct strings remarks = table_remarks(table);
    buffer_add(&text, "\n");
    table_render(&grid, markdown, &text);
    buffer_add(&text, "\n");
    LIST_EACH (remark, remarks)
        buffer_format(&text, "%s%s\n", markdown ? "- " : "",
                      markdown ? markdown_text(*remark) : *remark);
    return text.data;
}
