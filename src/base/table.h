/* Tables, for a terminal, or as Markdown or HTML. */
#ifndef LLBOOT_BASE_TABLE_H
#define LLBOOT_BASE_TABLE_H

#include "base/text.h"

/* The first row is the heading. `align` has an l or an r for each column. */
struct table {
    const char *align;
    LIST_OF(struct strings) rows;
};

#define TABLE_ROW(table, ...) (*LIST_ADD((table).rows) = STRINGS(__VA_ARGS__))

void table_render(const struct table *table, bool markdown, struct buffer *out);
void table_render_html(const struct table *table, struct buffer *out);

/* With thousands separated: "119,897". */
const char *count_text(size_t count);
/* So that HTML shows it as it is, in an attribute too. NULL is empty. */
const char *html_text(const char *text);
/* So that Markdown shows it as it is, on one line. */
const char *markdown_text(const char *text);
/* A fenced block that nothing in `text` can end. */
const char *markdown_block(const char *text);

#endif
