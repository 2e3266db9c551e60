/* Writing a compressed tar archive. The same files always give the same bytes. */
#ifndef LLBOOT_OS_PACK_H
#define LLBOOT_OS_PACK_H

#include "base/diag.h"
#include "base/map.h"

/* The name without .tar.zst, .tar.xz or .tar.gz; NULL, with an error, if it ends otherwise. */
const char *pack_stem(const char *path, struct diag *diag);

bool pack_name_is_free(const char *path, struct diag *diag);

struct packing {
    const char *folder;
    struct strings files; /* below it */
    struct map texts;     /* for some of those, what to pack in their place */
    const char *top;      /* the folder's name in the archive */
    long long time;       /* of every file; all belong to root */
    bool replace;         /* a file of that name with other bytes */
    /* Sees the whole archive before it gets its name, which it does only on EXIT_OK. May be NULL.
     */
    enum exit_code (*prove)(const char *archive, const struct packing *packing, struct diag *diag);
};

/* The archive gets its name last, so one that is there is whole. */
enum exit_code pack(const char *path, const struct packing *packing, struct diag *diag);

#endif
