#include "compile/parts.h"

#include "base/digest.h"
#include "compile/depfile.h"
#include "compile/directives.h"
#include "os/file.h"
#include "os/path.h"

#include <unistd.h>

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

bool compile_group(struct batch *batch, struct strings members)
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
