#include "model/profile.h"

#include "os/file.h"
#include "os/stored.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Then the format, the traits, and LABEL_END. */
#define LABEL_START "(llboot profile "
#define LABEL_END ")"

/* An indexed profile starts with this, and its eighth byte after that holds flags. */
#define INDEXED_MAGIC "\xfflprofi\x81"
enum { MAGIC_SIZE = 8, FLAGS_AT = 15, FLAG_IR = 1 };

const char *profile_label(struct strings traits)
{
    /* After the name: a hash, the number of counters, and the one counter. */
    return text_format(":ir\n" LABEL_START "%d %s" LABEL_END "\n1\n1\n0\n", STORED_FORMAT,
                       strings_join(traits, " "));
}

static bool examine_label(const char *path, const char *label, struct strings traits,
                          const char *place, struct diag *diag)
{
    struct strings found = text_split(text_slice(label, strcspn(label, LABEL_END)), " ");
    if (strtol(label, NULL, 10) > STORED_FORMAT) {
        diag_error(diag, place, "%s was made by a newer llboot", path);
        return diag_remedy(diag, "upgrade llboot, or leave --profile out to make a new one");
    }
    LIST_EACH (trait, traits) {
        const char *key = text_slice(*trait, strcspn(*trait, "=") + 1);
        LIST_EACH (other, found) {
            if (!text_starts(*other, key) || text_equal(*other, *trait))
                continue;
            diag_error(diag, place, "%s is stale: it was made for %s, and this recipe has %s", path,
                       *other, *trait);
            return diag_remedy(diag, "leave --profile out; --optimize pgo then makes a new one");
        }
    }
    return true;
}

static bool examine_bytes(const char *path, const char *bytes, size_t length, struct strings traits,
                          const char *place, struct diag *diag)
{
    if (length <= FLAGS_AT || memcmp(bytes, INDEXED_MAGIC, MAGIC_SIZE) != 0) {
        diag_error(diag, place, "%s is not a profile in the form that clang reads", path);
        return diag_remedy(diag, "name a .profdata file, as `llvm-profdata merge` writes it");
    }
    if (!(bytes[FLAGS_AT] & FLAG_IR)) {
        diag_error(diag, place, "%s comes from clang's front end, and llboot uses IR profiles",
                   path);
        return diag_remedy(diag, "make it with LLVM_BUILD_INSTRUMENTED=IR, or leave --profile out");
    }
    const char *label = memmem(bytes, length, LABEL_START, strlen(LABEL_START));
    if (label)
        return examine_label(path, label + strlen(LABEL_START), traits, place, diag);
    diag_note(diag, place,
              "llboot did not make %s, so only the last stage can tell whether it is stale", path);
    return true;
}

bool profile_examine(const char *path, struct strings traits, const char *place, struct diag *diag)
{
    size_t length;
    char *bytes = file_read(path, &length);
    if (!bytes) {
        diag_error(diag, place, "cannot read the profile %s: %s", path, strerror(errno));
        return diag_remedy(diag, "correct its path, or leave --profile out to make a new one");
    }
    bool ok = examine_bytes(path, bytes, length, traits, place, diag);
    mem_free(bytes);
    return ok;
}
