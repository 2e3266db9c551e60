/* SHA-256, as lower-case hexadecimal. */
#ifndef LLBOOT_BASE_DIGEST_H
#define LLBOOT_BASE_DIGEST_H

#include <stddef.h>

enum { DIGEST_LENGTH = 64 };

char *digest_bytes(const void *bytes, size_t length);
/* The first 64 bits: enough to name a file or key a step. */
char *digest_short(const char *text);
/* NULL, with errno set, if the file cannot be read. */
char *digest_file(const char *path);

#endif
