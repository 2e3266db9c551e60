/* Strings, string buffers and lists of strings. Results live in the arena. */
#ifndef LLBOOT_BASE_TEXT_H
#define LLBOOT_BASE_TEXT_H

#include "base/mem.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(position, first) __attribute__((format(printf, position, first)))
#define WHITESPACE " \t\r\n"

char *text_copy(const char *text);
char *text_slice(const char *text, size_t length);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vformat(const char *format, va_list args) PRINTF_LIKE(1, 0);
char *text_trim(const char *text);
char *text_lower(const char *text);
char *text_replace(const char *text, const char *from, const char *to);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *prefix);
bool text_ends(const char *text, const char *suffix);
/* What follows `prefix`, borrowed from `text`; NULL if `text` starts otherwise. */
const char *text_after(const char *text, const char *prefix);
/* The whole of `text` as a decimal number, zero or more. */
bool text_to_count(const char *text, long *count);

/* Removes a terminal's escape sequences in place, and returns `text`. */
char *text_strip_escapes(char *text);

/* Cuts the next line off `*cursor` in place, without its LF or CRLF. NULL at the end. */
char *text_next_line(char **cursor);

/* All zeros is an empty buffer. */
struct buffer {
    char *data;
    size_t length, capacity;
};

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_clear(struct buffer *buffer);
/* Never NULL. Valid until the buffer next changes. */
char *buffer_text(struct buffer *buffer);

/* Borrows its strings. Once it has one, `items` ends in NULL and serves as an argv. */
struct strings {
    const char **items;
    size_t count, capacity;
};

#define STRINGS(...) strings_from((const char *const[]){__VA_ARGS__, NULL})

struct strings strings_from(const char *const *items);
void strings_add(struct strings *list, const char *item);
void strings_add_all(struct strings *list, struct strings more);
void strings_add_once(struct strings *list, const char *item);
bool strings_have(struct strings list, const char *item);
/* Whether one of the shell patterns, which may be extended ones, matches. NULL matches none. */
bool strings_match(struct strings patterns, const char *text);
void strings_sort(struct strings *list);
char *strings_join(struct strings list, const char *separator);
/* Splits at any of `separators`, dropping empty pieces. */
struct strings text_split(const char *text, const char *separators);

/* "a", or "a and 2 more"; the list is not empty. */
const char *strings_summary(struct strings list);

#endif
