#include "base/table.h"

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

const char *html_text(const char *text)
{
    struct buffer out = {0};
    for (; text && *text; text++) {
        if (strchr("<>&\"'", *text))
            buffer_format(&out, "&#%d;", *text);
        else
            buffer_add_bytes(&out, text, 1);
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

void table_render_html(const struct table *table, struct buffer *out)
{
    buffer_add(out, "<div class=\"scroll\"><table>\n");
    LIST_EACH (row, table->rows) {
        const char *tag = row == table->rows.items ? "th" : "td";
        buffer_add(out, "<tr>");
        for (size_t i = 0; i < row->count; i++) {
            /* The second column may hold a state, which the page's style colours. */
            const char *text = html_text(row->items[i]);
            buffer_format(out, "<%s class=\"%s\">%s</%s>", tag,
                          table->align[i] == 'r'         ? "r"
                          : i == 1 && !strchr(text, ' ') ? text
                                                         : "l",
                          text, tag);
        }
        buffer_add(out, "</tr>\n");
    }
    buffer_add(out, "</table></div>\n");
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
