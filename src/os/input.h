/* A file or standard input as a stream of UTF-8, however it was compressed or saved. */
#ifndef LLBOOT_OS_INPUT_H
#define LLBOOT_OS_INPUT_H

#include "base/diag.h"

struct input {
    const char *name;
    const char *next, *end; /* bytes not yet taken; a NUL follows them */
    const char *damage;     /* why the stream ended early, or NULL */
    struct archive *archive;
    char *block;
};

/* "-" is standard input. On success the first block is there to look at. */
bool input_open(struct input *input, const char *path, struct diag *diag);
/* Borrows `bytes`, which must be followed by a NUL. */
struct input input_from_memory(const char *name, const char *bytes, size_t length);
void input_close(struct input *input);

/* Makes sure that there are bytes to take. False at the end. */
bool input_fill(struct input *input);
/* The next line without its end, which is LF, CRLF or CR. NUL bytes are dropped.
 * `ended` says whether it had one. False at the end of the input. */
bool input_line(struct input *input, struct buffer *line, bool *ended);

/* All of a file. NULL on failure. */
const char *input_read_all(const char *path, struct diag *diag);

#endif
