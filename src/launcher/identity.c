#include "launcher/identity.h"

#include "base/digest.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/process.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char *digest_of_files(struct strings paths)
{
    struct buffer digests = {0};
    LIST_EACH (path, paths) {
        const char *digest = digest_file(*path);
        buffer_format(&digests, "%s\n", digest ? digest : "missing");
    }
    return digest_bytes(buffer_text(&digests), digests.length);
}

static const char *helper_of(const char *compiler, const char *name)
{
    const char *said = process_ask(STRINGS(compiler, text_format("-print-prog-name=%s", name)));
    return said ? path_find_program(said) : NULL;
}

/* The compiler is asked, since it may be a site's wrapper, or a link to ccache. */
static struct strings files_of(const char *compiler)
{
    const char *proper = helper_of(compiler, strstr(path_name(compiler), "++") ? "cc1plus" : "cc1");
    struct strings programs = STRINGS(compiler, helper_of(compiler, proper ? "as" : "clang")),
                   files = {0};
    if (proper)
        strings_add(&programs, proper);
    LIST_EACH (program, programs) {
        strings_add_once(&files, path_real(*program));
        struct libraries libraries = elf_libraries(path_real(*program), "");
        LIST_EACH (library, libraries)
            if (library->path &&
                fnmatch("lib@(LLVM|clang|bfd|isl|gmp|mpc|mpfr)*", library->name, FNM_EXTMATCH) == 0)
                strings_add_once(&files, library->path);
    }
    return files;
}

static struct strings configs_of(const char *real)
{
    return path_glob(path_parent(real), "*clang*.cfg");
}

struct strings compiler_files(const char *compiler)
{
    struct strings files = STRINGS(compiler);
    if (path_exists(compiler)) {
        strings_add_all(&files, files_of(compiler));
        strings_add_all(&files, configs_of(path_real(compiler)));
    }
    return files;
}

struct strings linker_files(const char *compiler)
{
    struct strings files = {0}, names = STRINGS("ld", "ld.lld");
    LIST_EACH (name, names) {
        const char *path = helper_of(compiler, *name);
        if (path)
            strings_add(&files, path);
    }
    return files;
}

/* They are hundreds of megabytes, so one process of each node reads them for all. */
static const char *digest_once(const char *work, const char *compiler, const char *real)
{
    const char *stamp = text_format("%s %lld %lld", compiler, file_size(real), file_time(real));
    int memo = local_open(work, text_format("compiler-%s", digest_short(stamp)), O_CLOEXEC);
    struct buffer known = {0};
    flock(memo, LOCK_EX);
    file_read_rest(memo, &known);
    const char *digest =
        known.length == DIGEST_LENGTH ? known.data : digest_of_files(files_of(compiler));
    if (!known.length)
        file_write_all(memo, digest, DIGEST_LENGTH);
    close(memo);
    return digest;
}

const char *compiler_identity(const char *work, const char *compiler)
{
    const char *real = path_real(compiler);
    if (!real)
        return NULL;
    return text_format("%s%s", digest_once(work, compiler, real),
                       digest_of_files(configs_of(real)));
}
