#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_slice(const char *text, size_t length)
{
    return memcpy(mem_alloc(length + 1), text, length);
}

char *text_copy(const char *text)
{
    return text_slice(text, strlen(text));
}

char *text_vformat(const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = mem_alloc(size);
    vsnprintf(text, size, format, args);
    return text;
}

char *text_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return text;
}

char *text_trim(const char *text)
{
    text += strspn(text, WHITESPACE);
    size_t length = strlen(text);
    while (length && strchr(WHITESPACE, text[length - 1]))
        length--;
    return text_slice(text, length);
}

char *text_lower(const char *text)
{
    char *lower = text_copy(text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

char *text_replace(const char *text, const char *from, const char *to)
{
    struct buffer result = {0};
    for (const char *hit; (hit = strstr(text, from)); text = hit + strlen(from)) {
        buffer_add_bytes(&result, text, (size_t)(hit - text));
        buffer_add(&result, to);
    }
    buffer_add(&result, text);
    return result.data;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_starts(const char *text, const char *prefix)
{
    return text_after(text, prefix) != NULL;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool text_to_count(const char *text, long *count)
{
    char *end;
    errno = 0;
    *count = strtol(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

char *text_strip_escapes(char *text)
{
    char *out = strchr(text, '\033');
    if (!out)
        return text;
    for (const char *in = out; *in;) {
        if (in[0] == '\033' && (in[1] == '[' || in[1] == '(')) {
            in += 2 + strspn(in + 2, "0123456789;:?");
            in += isalpha((unsigned char)*in) != 0;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return text;
}

char *text_next_line(char **cursor)
{
    char *line = *cursor;
    if (!line || !*line)
        return NULL;
    char *end = strchrnul(line, '\n');
    *cursor = *end ? end + 1 : end;
    if (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    return line;
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
    size_t needed = buffer->length + length + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = needed + buffer->length / 2;
        buffer->data = mem_resize(buffer->data, buffer->capacity);
    }
    memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    buffer_add(buffer, text);
    mem_free(text);
}

void buffer_clear(struct buffer *buffer)
{
    buffer->length = 0;
    buffer_add(buffer, "");
}

char *buffer_text(struct buffer *buffer)
{
    buffer_add(buffer, "");
    return buffer->data;
}

struct strings strings_from(const char *const *items)
{
    struct strings list = {0};
    while (*items)
        strings_add(&list, *items++);
    return list;
}

void strings_add(struct strings *list, const char *item)
{
    *LIST_ADD(*list) = item;
}

void strings_add_all(struct strings *list, struct strings more)
{
    LIST_EACH (item, more)
        strings_add(list, *item);
}

bool strings_have(struct strings list, const char *item)
{
    LIST_EACH (candidate, list)
        if (text_equal(*candidate, item))
            return true;
    return false;
}

bool strings_match(struct strings patterns, const char *text)
{
    LIST_EACH (pattern, patterns)
        if (text && fnmatch(*pattern, text, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

void strings_add_once(struct strings *list, const char *item)
{
    if (!strings_have(*list, item))
        strings_add(list, item);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare_strings);
}

char *strings_join(struct strings list, const char *separator)
{
    struct buffer joined = {0};
    LIST_EACH (item, list) {
        if (item != list.items)
            buffer_add(&joined, separator);
        buffer_add(&joined, *item);
    }
    return buffer_text(&joined);
}

struct strings text_split(const char *text, const char *separators)
{
    struct strings pieces = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        strings_add(&pieces, text_slice(text, length));
        text += length;
    }
    return pieces;
}

const char *strings_summary(struct strings list)
{
    return list.count > 1 ? text_format("%s and %zu more", list.items[0], list.count - 1)
                          : list.items[0];
}
