/* Compiles a unity file. LLVM's files clash when they are simply joined, so a batch that fails is
 * split until its parts compile, and the parts are linked into one object. */
#include "launcher/techniques/all.h"

#include "base/digest.h"
#include "base/units.h"
#include "launcher/depfile.h"
#include "launcher/directives.h"
#include "launcher/groups.h"
#include "launcher/unity.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"

#include <unistd.h>

/* Its finished parts are those of the launch's record. */
struct batch {
    struct launch *launch;
    chain next;
    const char *folder; /* of the parts */
    bool *by_chance;    /* a split had another cause than the source, so it teaches nothing */
};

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

/* No member's macros reach the next. */
static const char *part_text(struct strings members)
{
    struct buffer text = {0};
    LIST_EACH (member, members) {
        struct strings macros = STRINGS("DEBUG_TYPE");
        struct directives found = directives_of_file(*member);
        LIST_EACH (macro, found.defined)
            if (**macro && **macro != '_')
                strings_add_once(&macros, *macro);
        buffer_format(&text, "#include \"%s\"\n", *member);
        LIST_EACH (macro, macros)
            buffer_format(&text, "#undef %s\n", *macro);
    }
    return buffer_text(&text);
}

/* A part's name enters its object, so the name follows from the members alone. */
static const char *stem_of(const struct batch *batch, struct strings members)
{
    struct strings names = {0};
    LIST_EACH (member, members)
        strings_add(&names, launcher_short_name(&batch->launch->settings, *member));
    return path_join(batch->folder, digest_short(strings_join(names, "\n")));
}

static bool compile_group(const struct batch *batch, struct strings members);

static bool compile_split(const struct batch *batch, struct strings members, struct strings blamed)
{
    bool halve = blamed.count == 0 || blamed.count == members.count;
    struct strings leaving = {0}, staying = {0};
    for (size_t i = 0; i < members.count; i++) {
        bool leaves = halve ? i < members.count / 2 : strings_have(blamed, members.items[i]);
        strings_add(leaves ? &leaving : &staying, members.items[i]);
    }
    /* The blamed go first, so that a real error shows early. */
    return compile_group(batch, leaving) && compile_group(batch, staying);
}

/* To one part, or to several if the members clash. False on a real error. */
static bool compile_group(const struct batch *batch, struct strings members)
{
    struct launch *launch = batch->launch;
    const char *stem = stem_of(batch, members);
    bool alone = members.count == 1;
    struct unit unit = {members, alone ? members.items[0] : text_format("%s.cpp", stem),
                        text_format("%s.o", stem), text_format("%s.d", stem)};
    if (!alone && !file_write(unit.source, part_text(members), &launch->diag))
        return false;

    struct outcome outcome = chain_compile(launch, &unit, batch->next);
    enum failure failure = failure_of(&outcome);
    bool too_large = failure == FAILURE_MEMORY && launch->stage.exact && !alone;
    if (too_large) {
        diag_error(&launch->diag, launch->invocation.source,
                   "this batch does not fit in memory, and splitting it would change what ships");
        diag_remedy(&launch->diag, "build where there is more memory, or use --batch early");
    }
    if (failure == FAILURE_NONE || failure == FAILURE_MACHINE || alone || too_large) {
        fputs(outcome.output, stderr);
        return failure == FAILURE_NONE;
    }
    unlink(unit.source);
    *batch->by_chance |= failure != FAILURE_SOURCE;
    return compile_split(batch, members, blame_members(outcome.output, members));
}

/* Each in a process of its own. The budget says how many of them compile at once. */
static bool compile_side_by_side(const struct batch *batch, struct groups groups)
{
    struct launch *launch = batch->launch;
    LIST_OF(pid_t) children = {0};
    LIST_EACH (group, groups) {
        pid_t child = *LIST_ADD(children) = process_fork();
        if (child == 0) {
            bool ok = compile_group(batch, *group) &&
                      record_write(stem_of(batch, *group), &launch->record, &launch->diag);
            diag_print(&launch->diag, stderr);
            _exit(ok ? EXIT_OK : EXIT_FAILED);
        }
    }
    bool ok = true;
    for (size_t i = 0; i < children.count; i++) {
        struct outcome outcome = process_wait(children.items[i], 0);
        if (children.items[i] < 0 || outcome.signal)
            diag_error(&launch->diag, groups.items[i].items[0],
                       "the process for this part did not start, or was killed");
        const struct record *share =
            outcome.status ? NULL : record_read(stem_of(batch, groups.items[i]), &launch->diag);
        if (share)
            record_merge(&launch->record, share);
        ok &= share != NULL;
    }
    return ok;
}

static bool join_parts(const struct batch *batch, const struct unit *whole)
{
    struct launch *launch = batch->launch;
    struct strings objects = {0}, prerequisites = {0};
    LIST_EACH (part, launch->record.parts) {
        const char *stem = stem_of(batch, part->members);
        strings_add(&objects, text_format("%s.o", stem));
        if (!depfile_read(text_format("%s.d", stem), part->members.count > 1 ? part->source : NULL,
                          &prerequisites, &launch->diag))
            return false;
    }
    const char *joined =
        objects.count == 1 ? objects.items[0] : path_join(batch->folder, "joined.o");
    if (objects.count != 1) {
        struct outcome outcome = launch_run(
            launch, unity_join_command(launch->invocation.compiler, objects, joined), GIB / 2);
        fputs(outcome.output, stderr);
        if (outcome.status)
            return false;
    }
    return (!whole->depfile ||
            file_write(whole->depfile, depfile_text(whole->object, prerequisites),
                       &launch->diag)) &&
           file_rename(joined, whole->object, &launch->diag);
}

static struct groups groups_in(const struct record *record)
{
    struct groups groups = {0};
    LIST_EACH (part, record->parts)
        *LIST_ADD(groups) = part->members;
    return groups;
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    if (!is_unity_file(unit->source))
        return chain_compile(launch, unit, next);
    struct diag *diag = &launch->diag;
    struct batch batch = {launch, next, text_format("%s.parts", unit->object),
                          mem_shared(sizeof(bool))};
    struct strings members = unity_members(unit->source), together = {0};
    struct groups groups = {0};
    LIST_EACH (member, members) {
        if (must_compile_alone(*member))
            *LIST_ADD(groups) = STRINGS(*member);
        else
            strings_add(&together, *member);
    }
    struct groups guessed = groups_guess(&launch->settings, together, launch->stage.exact);
    LIST_EACH (group, guessed)
        *LIST_ADD(groups) = *group;

    bool ok = (groups.count || diag_error(diag, unit->source, "this batch names no file")) &&
              tree_remove(batch.folder, diag) && folder_make(batch.folder, diag);
    ok = ok && compile_side_by_side(&batch, groups) && join_parts(&batch, unit);
    bool healed = launch->record.parts.count > groups.count;
    if (ok && (healed || guessed.count > 1) && !*batch.by_chance)
        ok = groups_remember(&launch->settings, together, groups_in(&launch->record), diag);

    /* The parts' sources stay: `compare` compiles them again. */
    tree_remove_all(path_glob(batch.folder, "*{.o,.d," RECORD_SUFFIX "}"), &(struct diag){0});
    return (struct outcome){.status = ok ? EXIT_OK : EXIT_FAILED, .output = ""};
}

const struct technique batch_technique = {"batch", .changes_bytes = true, .compile = compile};
