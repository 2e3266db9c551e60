#include "compile/batch.h"

#include "base/units.h"
#include "compile/depfile.h"
#include "compile/directives.h"
#include "compile/parts.h"
#include "os/file.h"
#include "os/path.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

bool batch_is_unity_file(const char *source)
{
    return fnmatch("*/Unity/unity_*", source, 0) == 0;
}

struct strings batch_members(const char *unity_file)
{
    struct strings members = {0};
    struct directives found = directives_of_file(unity_file);
    LIST_EACH (include, found.includes)
        strings_add(&members, path_absolute(include->name, path_parent(unity_file)));
    return members;
}

/* A batch reads a header once. A macro that one file sets for it would miss it if it is already
 * in, and otherwise change it for all the others. */
static bool must_compile_alone(const char *member)
{
    if (text_ends(member, ".c"))
        return true;
    struct directives found = directives_of_file(member);
    size_t reaching_a_header = 0;
    LIST_EACH (include, found.includes)
        if (!include_is_table(include->name))
            reaching_a_header = include->defined_before;
    for (size_t i = 0; i < reaching_a_header; i++)
        if (!text_equal(found.defined.items[i], "DEBUG_TYPE"))
            return true;
    return false;
}

static bool compile_groups(struct batch *batch, struct groups groups)
{
    if (batch->job->settings.spread && groups.count > 1)
        return compile_side_by_side(batch, groups);
    LIST_EACH (group, groups)
        if (!compile_group(batch, *group))
            return false;
    return true;
}

struct strings batch_join_command(const char *compiler, struct strings parts, const char *object)
{
    const char *lld = path_join(path_parent(compiler), "ld.lld");
    bool use_lld = strstr(path_name(compiler), "clang") && path_is_program(lld);
    struct strings argv = STRINGS(use_lld ? lld : "ld", "-r", "-o", object);
    strings_add_all(&argv, parts);
    return argv;
}

static bool join_parts(struct batch *batch)
{
    struct job *job = batch->job;
    const char *joined = batch->objects.items[0];
    if (batch->objects.count > 1) {
        joined = path_join(batch->folder, "joined.o");
        struct outcome outcome = job_run(
            job, batch_join_command(job->invocation.compiler, batch->objects, joined), GIB / 2);
        fputs(outcome.output, stderr);
        if (outcome.status)
            return false;
    }
    const char *object = job->invocation.object, *depfile = job->invocation.depfile;
    return (!depfile ||
            file_write(depfile, depfile_text(object, batch->prerequisites), &job->diag)) &&
           file_rename(joined, object, &job->diag);
}

int batch_compile(struct job *job)
{
    struct batch batch = {.job = job, .folder = text_format("%s.parts", job->invocation.object)};
    struct strings members = batch_members(job->invocation.source), together = {0};
    struct groups groups = {0};
    LIST_EACH (member, members) {
        if (must_compile_alone(*member))
            *LIST_ADD(groups) = STRINGS(*member);
        else
            strings_add(&together, *member);
    }
    struct groups guessed = groups_guess(&job->settings, together);
    LIST_EACH (group, guessed)
        *LIST_ADD(groups) = *group;

    bool ok =
        groups.count || diag_error(&job->diag, job->invocation.source, "this batch names no file");
    ok = ok && tree_remove(batch.folder, &job->diag) && folder_make(batch.folder, &job->diag);
    ok = ok && compile_groups(&batch, groups) && join_parts(&batch);
    if (ok && (batch.healed || (guessed.count > 1 && !job->settings.spread)) && !batch.troubled)
        ok = groups_remember(&job->settings, together, batch.compiled, &job->diag);

    /* The parts' sources stay: `compare` compiles them again. */
    struct strings leftovers = path_glob(batch.folder, "*.{o,d,json}");
    LIST_EACH (path, leftovers)
        unlink(*path);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}
