#include "compile/batch.h"

#include "base/digest.h"
#include "base/units.h"
#include "compile/depfile.h"
#include "compile/directives.h"
#include "compile/groups.h"
#include "os/file.h"
#include "os/path.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

struct batch {
    struct job *job;
    const char *folder; /* of the parts */
    struct groups compiled;
    struct strings objects, prerequisites;
    bool healed;   /* the first guess was wrong */
    bool troubled; /* a split had another cause than the source, so it teaches nothing */
};

bool batch_is_unity_file(const char *source)
{
    return fnmatch("*/Unity/unity_*", source, 0) == 0;
}

static struct directives directives_of(const char *path)
{
    const char *text = file_read(path, NULL);
    return directives_scan(text ? text : "");
}

struct strings batch_members(const char *unity_file)
{
    struct strings members = {0};
    struct directives found = directives_of(unity_file);
    LIST_EACH (include, found.includes)
        strings_add(&members, path_absolute(include->name, path_parent(unity_file)));
    return members;
}

/* In a batch, a macro set before the includes would miss the headers that are already in. */
static bool must_compile_alone(const char *member)
{
    if (text_ends(member, ".c"))
        return true;
    struct directives found = directives_of(member);
    if (!found.includes.count || found.includes.items[0].leading)
        return false;
    LIST_EACH (macro, found.defined)
        if (!text_equal(*macro, "DEBUG_TYPE"))
            return true;
    return false;
}

/* No member's macros reach the next. */
static const char *part_text(struct strings members)
{
    struct buffer text = {0};
    LIST_EACH (member, members) {
        struct strings macros = STRINGS("DEBUG_TYPE");
        struct directives found = directives_of(*member);
        LIST_EACH (macro, found.defined)
            if (**macro && **macro != '_')
                strings_add_once(&macros, *macro);
        buffer_format(&text, "#include \"%s\"\n", *member);
        LIST_EACH (macro, macros)
            buffer_format(&text, "#undef %s\n", *macro);
    }
    return buffer_text(&text);
}

static bool compile_group(struct batch *batch, struct strings members);

static bool compile_split(struct batch *batch, struct strings members, struct strings blamed)
{
    bool halve = blamed.count == 0 || blamed.count == members.count;
    struct strings leaving = {0}, staying = {0};
    for (size_t i = 0; i < members.count; i++) {
        bool leaves = halve ? i < members.count / 2 : strings_have(blamed, members.items[i]);
        strings_add(leaves ? &leaving : &staying, members.items[i]);
    }
    batch->healed = true;
    /* The blamed go first, so that a real error shows early. */
    return compile_group(batch, leaving) && compile_group(batch, staying);
}

static bool compile_group(struct batch *batch, struct strings members)
{
    /* A part's name enters its object, so the name follows from the members alone. */
    struct strings names = {0};
    LIST_EACH (member, members)
        strings_add(&names, launcher_short_name(&batch->job->settings, *member));
    const char *stem = path_join(batch->folder, digest_short(strings_join(names, "\n")));
    bool alone = members.count == 1;
    struct unit unit = {
        .members = members,
        .source = alone ? members.items[0] : text_format("%s.cpp", stem),
        .object = text_format("%s.o", stem),
        .depfile = text_format("%s.d", stem),
    };
    struct diag *diag = &batch->job->diag;
    if (!alone && !file_write(unit.source, part_text(members), diag))
        return false;

    struct outcome outcome = unit_compile(batch->job, &unit);
    enum failure failure = failure_of(&outcome);
    if (failure == FAILURE_NONE || failure == FAILURE_MACHINE || alone) {
        fputs(outcome.output, stderr);
        *LIST_ADD(batch->compiled) = members;
        strings_add(&batch->objects, unit.object);
        return failure == FAILURE_NONE &&
               depfile_read(unit.depfile, alone ? NULL : unit.source, &batch->prerequisites, diag);
    }
    unlink(unit.source);
    batch->troubled |= failure != FAILURE_SOURCE;
    return compile_split(batch, members, blame_members(outcome.output, members));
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
    LIST_EACH (group, groups)
        ok = ok && compile_group(&batch, *group);
    ok = ok && join_parts(&batch);
    if (ok && (batch.healed || guessed.count > 1) && !batch.troubled)
        ok = groups_remember(&job->settings, together, batch.compiled, &job->diag);

    /* The parts' sources stay: `compare` compiles them again. */
    struct strings leftovers = path_glob(batch.folder, "*.[od]");
    LIST_EACH (path, leftovers)
        unlink(*path);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}
