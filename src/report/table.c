#include "report/table.h"

#include <string.h>
#include <sys/param.h>

const char *count_text(size_t count)
{
    return count < 1000 ? text_format("%zu", count)
                        : text_format("%s,%03zu", count_text(count / 1000), count % 1000);
}

const char *markdown_text(const char *text)
{
    struct buffer out = {0};
    for (; *text; text++) {
        buffer_add(&out, strchr("\\`*_[]<>|&~#@$", *text) ? "\\" : "");
        buffer_add_bytes(&out, strchr("\r\n", *text) ? " " : text, 1);
    }
    return buffer_text(&out);
}

const char *markdown_block(const char *text)
{
    const char *fence = "```";
    while (strstr(text, fence))
        fence = text_format("%s`", fence);
    return text_format("%s\n%s\n%s\n", fence, text_trim(text), fence);
}

static void render_markdown(const struct table *table, struct buffer *out)
{
    LIST_EACH (row, table->rows) {
        LIST_EACH (cell, *row)
            buffer_format(out, "| %s ", markdown_text(*cell));
        buffer_add(out, "|\n");
        for (const char *align = table->align; row == table->rows.items && *align; align++)
            buffer_format(out, "|---%s%s", *align == 'r' ? ":" : "", align[1] ? "" : "|\n");
    }
}

void table_render(const struct table *table, bool markdown, struct buffer *out)
{
    if (markdown) {
        render_markdown(table, out);
        return;
    }
    int *widths = mem_alloc(strlen(table->align) * sizeof *widths);
    LIST_EACH (row, table->rows)
        for (size_t i = 0; i < row->count; i++)
            widths[i] = MAX(widths[i], (int)strlen(row->items[i]));
    LIST_EACH (row, table->rows) {
        for (size_t i = 0; i < row->count; i++)
            buffer_format(out, "%*s  ", table->align[i] == 'r' ? widths[i] : -widths[i],
                          row->items[i]);
        while (out->length && out->data[out->length - 1] == ' ')
            out->length--;
        buffer_add(out, "\n");
    }
}
