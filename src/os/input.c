#include "os/input.h"

#include "os/path.h"

#include <archive.h>
#include <errno.h>
#include <libxml/encoding.h>

#include <string.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16, LONGEST_LINE = 1 << 20 };

bool input_fill(struct input *input)
{
    if (input->next < input->end)
        return true;
    size_t length = 0;
    while (input->archive && !input->damage && length < BLOCK_SIZE) {
        la_ssize_t got =
            archive_read_data(input->archive, input->block + length, BLOCK_SIZE - length);
        if (got < 0)
            input->damage = text_format("%s", archive_error_string(input->archive));
        if (got <= 0)
            break;
        length += (size_t)got;
    }
    if (length) {
        input->block[length] = '\0';
        input->next = input->block;
        input->end = input->block + length;
    }
    return length > 0;
}

/* Not iconv(), which loads modules that a static program cannot count on. */
static void decode(struct input *input, xmlCharEncodingHandler *decoder)
{
    xmlBuffer *bytes = xmlBufferCreate(), *decoded = xmlBufferCreate();
    for (; input_fill(input); input->next = input->end)
        xmlBufferAdd(bytes, (const xmlChar *)input->next, (int)(input->end - input->next));
    while (xmlBufferLength(bytes) && xmlCharEncInFunc(decoder, decoded, bytes) > 0)
        continue;
    if (xmlBufferLength(bytes))
        input->damage = text_format("it starts as %s and then is not", decoder->name);
    input->next =
        text_slice((const char *)xmlBufferContent(decoded), (size_t)xmlBufferLength(decoded));
    input->end = input->next + xmlBufferLength(decoded);
    xmlCharEncCloseFunc(decoder);
    xmlBufferFree(bytes);
    xmlBufferFree(decoded);
}

bool input_open(struct input *input, const char *path, struct diag *diag)
{
    bool standard = text_equal(path, "-");
    *input = input_from_memory(standard ? "standard input" : path, "", 0);
    if (!standard && (access(path, R_OK) != 0 || (path_is_folder(path) && (errno = EISDIR))))
        return diag_errno(diag, "read", path);

    input->block = mem_alloc(BLOCK_SIZE + 1);
    input->archive = archive_read_new();
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_bzip2(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_format_empty(input->archive);
    archive_read_support_format_raw(input->archive);
    struct archive_entry *entry;
    int status = archive_read_open_filename(input->archive, standard ? NULL : path, BLOCK_SIZE);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(input->archive, &entry);
    if (status < ARCHIVE_OK)
        input->damage = text_format("%s", archive_error_string(input->archive));
    if (status != ARCHIVE_OK)
        input_close(input);

    input_fill(input);
    xmlCharEncodingHandler *decoder = xmlGetCharEncodingHandler(
        xmlDetectCharEncoding((const xmlChar *)input->next, (int)(input->end - input->next)));
    if (decoder)
        decode(input, decoder);
    if (text_starts(input->next, "\ufeff"))
        input->next += strlen("\ufeff");
    return true;
}

struct input input_from_memory(const char *name, const char *bytes, size_t length)
{
    return (struct input){.name = name, .next = bytes, .end = bytes + length};
}

void input_close(struct input *input)
{
    archive_read_free(input->archive);
    input->archive = NULL;
}

bool input_line(struct input *input, struct buffer *line, bool *ended)
{
    buffer_clear(line);
    *ended = false;
    bool any = false;
    while (!*ended && input_fill(input)) {
        any = true;
        size_t length = strcspn(input->next, "\r\n");
        if (line->length < LONGEST_LINE)
            buffer_add_bytes(line, input->next, length);
        input->next += length;
        if (input->next == input->end)
            continue;
        char stop = *input->next++;
        *ended = stop != '\0';
        while (stop == '\r' && input_fill(input) && (*input->next == '\r' || *input->next == '\n'))
            stop = *input->next++;
    }
    return any;
}

const char *input_read_all(const char *path, struct diag *diag)
{
    struct input input;
    struct buffer text = {0};
    if (!input_open(&input, path, diag))
        return NULL;
    for (; input_fill(&input); input.next = input.end)
        buffer_add_bytes(&text, input.next, (size_t)(input.end - input.next));
    input_close(&input);
    if (input.damage)
        diag_error(diag, path, "this file is cut short or damaged: %s", input.damage);
    return input.damage ? NULL : buffer_text(&text);
}
