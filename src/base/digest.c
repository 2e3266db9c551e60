#include "base/digest.h"

#include "base/mem.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

static char *to_hex(const unsigned char sum[SHA256_DIGEST_LENGTH])
{
    char *hex = mem_alloc(DIGEST_LENGTH + 1);
    for (size_t i = 0; i < DIGEST_LENGTH; i++)
        hex[i] = "0123456789abcdef"[i % 2 ? sum[i / 2] & 15 : sum[i / 2] >> 4];
    return hex;
}

char *digest_bytes(const void *bytes, size_t length)
{
    unsigned char sum[SHA256_DIGEST_LENGTH];
    return to_hex(SHA256(bytes, length, sum));
}

char *digest_short(const char *text)
{
    char *hex = digest_bytes(text, strlen(text));
    hex[16] = '\0';
    return hex;
}

char *digest_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    unsigned char block[1 << 16], sum[SHA256_DIGEST_LENGTH];
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_DigestInit(context, EVP_sha256());
    for (size_t length; (length = fread(block, 1, sizeof block, file));)
        EVP_DigestUpdate(context, block, length);
    EVP_DigestFinal(context, sum, NULL);
    EVP_MD_CTX_free(context);
    char *hex = ferror(file) ? NULL : to_hex(sum);
    fclose(file);
    return hex;
}
