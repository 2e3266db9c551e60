#include "os/elf.h"

#include "base/facts.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* All zeros unless the file is ELF. */
static ElfW(Ehdr) header_of(const char *path, int flags)
{
    ElfW(Ehdr) header = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    bool is_elf = read(descriptor, &header, sizeof header) == sizeof header &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    close(descriptor);
    return is_elf ? header : (ElfW(Ehdr)){0};
}

struct strings elf_files(const char *folder)
{
    ElfW(Ehdr) own = header_of("/proc/self/exe", 0);
    struct strings names = folder_files(folder, NULL), files = {0};
    LIST_EACH (name, names) {
        ElfW(Ehdr) header = header_of(path_join(folder, *name), O_NOFOLLOW);
        if (header.e_machine == own.e_machine &&
            (header.e_type == ET_EXEC || header.e_type == ET_DYN))
            strings_add(&files, path_join(folder, *name));
    }
    return files;
}

struct libraries elf_libraries(const char *file, const char *search)
{
    struct command ldd = {.argv = STRINGS("ldd", file),
                          .environment = STRINGS("LC_ALL=C", "LD_PRELOAD=",
                                                 text_format("LD_LIBRARY_PATH=%s", search))};
    struct libraries libraries = {0};
    char *cursor = process_capture(&ldd).output;
    for (char *line; (line = text_next_line(&cursor));) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        if (!arrow)
            continue;
        *arrow = '\0';
        const char *path = arrow + strlen(" => ");
        *LIST_ADD(libraries) = (struct library){
            path_name(text_trim(line)),
            address ? text_trim(text_slice(path, (size_t)(address - path))) : NULL};
    }
    return libraries;
}

const char *elf_newest_version(const struct elf_facts *facts, const char *family,
                               const char *newest)
{
    LIST_EACH (version, facts->versions) {
        /* Packed relocations have a name in the place of a number. */
        const char *number =
            text_after(text_equal(*version, "GLIBC_ABI_DT_RELR") ? "GLIBC_2.36" : *version, family);
        /* 2.2 is older than 2.2.5. */
        if (number && isdigit((unsigned char)*number) &&
            (!newest ||
             version_compare(text_format("%s.0", number), text_format("%s.0", newest)) > 0))
            newest = number;
    }
    return newest;
}

bool elf_is_c_library(const char *name)
{
    return fnmatch("@(lib@(c|m|mvec|dl|rt|util|pthread|resolv|anl)|ld-linux*|ld64).so*", name,
                   FNM_EXTMATCH) == 0;
}

bool elf_is_gcc_runtime(const char *name)
{
    return fnmatch("lib@(stdc++|gcc_s|atomic|gomp).so*", name, FNM_EXTMATCH) == 0;
}
