/* Programs and shared libraries, as the system's own loader sees them. */
#ifndef LLBOOT_OS_ELF_H
#define LLBOOT_OS_ELF_H

#include "base/text.h"

/* Those below `folder` that are made for this machine, as whole paths; no links. */
struct strings elf_files(const char *folder);

struct library {
    const char *name, *path; /* the path is NULL if the loader does not find it */
};

struct libraries {
    struct library *items;
    size_t count, capacity;
};

/* All that the file loads, directly or not. `search` is the LD_LIBRARY_PATH; "" for none. */
struct libraries elf_libraries(const char *file, const char *search);

/* Whether it is a part of glibc, which a program must take from the machine that it runs on. */
bool elf_is_c_library(const char *name);
bool elf_is_gcc_runtime(const char *name);

struct elf_facts {
    struct strings sections;
    const char *soname; /* may be NULL */
    struct strings needed, run_paths;
    struct strings versions; /* of the symbols that it needs, such as GLIBC_2.34 */
};

/* False if it cannot be read as ELF. */
bool elf_examine(const char *path, struct elf_facts *facts);

/* The later of `newest`, which may be NULL, and all that it needs of a family such as "GLIBC_". */
const char *elf_newest_version(const struct elf_facts *facts, const char *family,
                               const char *newest);

struct elf_symbols {
    struct strings defined, needed; /* a weak reference is no need */
};

/* The global symbols of this object, or of this archive's. */
void elf_add_symbols(const char *path, struct elf_symbols *symbols);

/* "zlib" and "zstd", as far as sections of this object, or of this archive's, are compressed so. */
struct strings elf_compressions(const char *path);

#endif
