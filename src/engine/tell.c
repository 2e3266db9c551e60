#include "engine/tell.h"

#include <stdlib.h>

const char *tell_text(const char *text)
{
    struct buffer lines = {0};
    char *cursor = text_copy(text);
    for (const char *line; (line = text_next_line(&cursor));)
        buffer_format(&lines, TELL_MARK "%s\n", line);
    return buffer_text(&lines);
}

void tell(const char *text)
{
    fputs(tell_text(text), stdout);
}

const char *tell_messages_text(struct diag *diag)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    diag_print(diag, stream);
    fclose(stream);
    const char *lines = tell_text(text);
    free(text);
    return lines;
}

void tell_messages(struct diag *diag)
{
    fputs(tell_messages_text(diag), stdout);
}

void tell_count(size_t done, size_t total)
{
    printf("[%zu/%zu]\n", done, total);
}
