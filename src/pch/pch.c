#include "pch/pch.h"

#include "base/digest.h"
#include "compile/cache.h"
#include "compile/shortcuts.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "pch/includes.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool pch_applies(const struct invocation *invocation)
{
    /* These put text before the file's first line, or are a project's own precompiled header. */
    LIST_EACH (flag, invocation->flags)
        if (text_starts(*flag, "-include") || text_starts(*flag, "-imacros") ||
            text_starts(*flag, "-x") || text_starts(*flag, "-fmodules") || **flag == '@')
            return false;
    return invocation->use_pch;
}

const char *pch_family(const struct invocation *invocation)
{
    struct strings flags = {0};
    /* All but the first are the launcher's, which the survey of the stage does not see. */
    LIST_EACH (flag, invocation->flags)
        if (!text_starts(*flag, "-I") && !text_starts(*flag, PORTABLE_FLAG) &&
            !text_starts(*flag, "-mllvm=") && !text_equal(*flag, FAT_LTO_FLAG))
            strings_add(&flags, *flag);
    return digest_short(strings_join(flags, "\n"));
}

const char *pch_sets_path(const char *stage, const char *family)
{
    return text_format("%s/" PCH_FOLDER "/%s.json", stage, family);
}

static struct strings make_command(const struct invocation *invocation, const char *header,
                                   const char *output, const char *depfile)
{
    struct invocation maker = *invocation;
    maker.flags = STRINGS("-fpch-instantiate-templates", "-x", "c++-header");
    strings_add_all(&maker.flags, invocation->flags);
    return invocation_command(&maker, header, output, depfile);
}

struct strings pch_use_flags(const char *precompiled)
{
    return STRINGS("-include-pch", precompiled);
}

static const char *header_text(struct headers roots)
{
    struct buffer text = {0};
    LIST_EACH (root, roots)
        buffer_format(&text, *(*root)->path == '<' ? "#include %s\n" : "#include \"%s\"\n",
                      (*root)->path);
    return buffer_text(&text);
}

/* An edited header, another compiler or an include that resolves elsewhere gives another name. */
static const char *stem_for(const struct invocation *invocation, struct headers contents)
{
    struct buffer key = {0};
    buffer_format(&key, "%s %s\n", pch_family(invocation), invocation->compiler_id);
    LIST_EACH (flag, invocation->flags)
        if (text_starts(*flag, PORTABLE_FLAG))
            buffer_format(&key, "%s\n", *flag);
    LIST_EACH (header, contents)
        buffer_format(&key, "%s %lld %lld\n", (*header)->path, (*header)->size, (*header)->time);
    return path_absolute(digest_short(key.data), PCH_FOLDER);
}

bool pch_make(struct job *job, const char *header, const char *stem, long long expected_memory)
{
    const char *precompiled = text_format("%s.pch", stem);
    const char *failed = text_format("%s.failed", stem);
    if (path_exists(precompiled))
        return true;
    int lock = open(text_format("%s.lock", stem), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    flock(lock, LOCK_EX);
    struct diag ignored = {0}; /* the compile itself reports a full disk */
    if (!path_exists(precompiled) && !path_exists(failed)) {
        const char *partial = text_format("%s.%d.partial", stem, getpid());
        struct outcome outcome =
            job_run(job, make_command(&job->invocation, header, partial, text_format("%s.d", stem)),
                    expected_memory);
        job->header_seconds += outcome.cpu_seconds;
        if (outcome.status == 0)
            rename(partial, precompiled);
        else if (failure_of(&outcome) == FAILURE_SOURCE)
            file_write(failed, outcome.output, &ignored);
    }
    close(lock);
    return path_exists(precompiled);
}

/* Empty unless the files include every header of the set. */
static struct headers roots_among(json_object *set, struct map leading)
{
    struct headers roots = {0};
    JSON_EACH (name, json_get(set, "headers")) {
        struct header *header = map_get(leading, json_object_get_string(name));
        if (!header)
            return (struct headers){0};
        *LIST_ADD(roots) = header;
    }
    return roots;
}

bool pch_is_hopeless(const char *stem)
{
    return path_exists(text_format("%s.failed", stem));
}

const char *pch_choose(const struct job *job, struct strings members)
{
    const struct invocation *invocation = &job->invocation;
    json_object *stored = pch_applies(invocation)
                              ? store_peek(pch_sets_path(".", pch_family(invocation)), "headers")
                              : NULL;
    if (!stored)
        return NULL;
    struct header_cache *cache = NEW(struct header_cache);
    struct search *search = search_for(cache, invocation->flags);
    struct headers files = {0};
    LIST_EACH (member, members)
        *LIST_ADD(files) = header_at(cache, path_absolute(*member, NULL));
    struct headers leading = headers_leading(search, files), all = headers_reachable(search, files);
    struct map is_leading = {0};
    LIST_EACH (header, leading)
        map_put(&is_leading, (*header)->path, *header);

    JSON_EACH (set, json_get(stored, "sets")) {
        struct headers roots = roots_among(set, is_leading);
        struct headers contents = headers_reachable(search, roots);
        if (!roots.count || headers_order_matters(search, contents, all))
            continue;
        const char *stem = stem_for(invocation, contents);
        const char *header = text_format("%s.h", stem);
        struct diag ignored = {0};
        if (!pch_is_hopeless(stem) && file_write(header, header_text(roots), &ignored))
            return stem;
    }
    return NULL;
}

void pch_note_failure(const char *stem, const char *output)
{
    if (strstr(output, "precompiled header") || strstr(output, "PCH file") ||
        strstr(output, "AST file"))
        unlink(text_format("%s.pch", stem));
}
