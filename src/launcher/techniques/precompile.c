#include "launcher/techniques/precompile.h"

#include "launcher/depfile.h"
#include "launcher/techniques/all.h"
#include "os/file.h"
#include "os/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static struct outcome make(struct launch *launch, const char *header, const char *stem,
                           long long expected_memory)
{
    struct invocation maker = launch->invocation;
    maker.flags = STRINGS("-fpch-instantiate-templates", "-x", "c++-header");
    strings_add_all(&maker.flags, launch->invocation.flags);
    const char *partial = text_format("%s.%d.partial", stem, getpid());
    struct outcome outcome =
        launch_run(launch, invocation_command(&maker, header, partial, text_format("%s.d", stem)),
                   expected_memory);
    launch->record.header_seconds += outcome.cpu_seconds;
    if (outcome.status == 0)
        rename(partial, text_format("%s.pch", stem));
    else if (failure_of(&outcome) == FAILURE_SOURCE) /* the compile itself reports a full disk */
        file_write(text_format("%s.failed", stem), outcome.output, &(struct diag){0});
    return outcome;
}

struct outcome precompile(struct launch *launch, const char *header, const char *stem,
                          long long expected_memory)
{
    const char *precompiled = text_format("%s.pch", stem);
    struct outcome outcome = {.output = ""};
    if (path_exists(precompiled))
        return outcome;
    int lock = open(text_format("%s.lock", stem), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    double asked = clock_seconds();
    flock(lock, LOCK_EX);
    launch->record.waited_seconds += clock_seconds() - asked;
    char *rejection = file_read(text_format("%s.failed", stem), NULL);
    if (rejection)
        outcome = (struct outcome){.status = EXIT_FAILED, .output = rejection};
    else if (!path_exists(precompiled))
        outcome = make(launch, header, stem, expected_memory);
    close(lock);
    return outcome;
}

/* Ninja must see the headers inside a precompiled header, and not the file that lists them. */
static bool add_dependencies(const struct unit *unit, const char *stem, struct diag *diag)
{
    struct strings prerequisites = {0};
    return depfile_read(unit->depfile, unit->header, &prerequisites, diag) &&
           depfile_read(text_format("%s.d", stem), unit->header, &prerequisites, diag) &&
           file_write(unit->depfile, depfile_text(unit->object, prerequisites), diag);
}

static bool finds_it_outdated(const struct outcome *outcome)
{
    return outcome->status &&
           (strstr(outcome->output, "precompiled header") || strstr(outcome->output, "PCH file") ||
            strstr(outcome->output, "AST file"));
}

static struct outcome compile_with(struct launch *launch, struct unit *unit, const char *stem,
                                   chain next)
{
    struct outcome outcome = precompile(launch, unit->header, stem, unit->memory);
    if (outcome.status)
        return outcome;
    struct strings plain = launch->invocation.flags;
    launch->invocation.flags = (struct strings){0};
    strings_add_all(&launch->invocation.flags, plain);
    strings_add_all(&launch->invocation.flags,
                    STRINGS("-include-pch", text_format("%s.pch", stem)));
    outcome = chain_compile(launch, unit, next);
    launch->invocation.flags = plain;
    return outcome;
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    if (!unit->header)
        return chain_compile(launch, unit, next);
    const char *stem = text_slice(unit->header, strlen(unit->header) - strlen(".h"));
    struct outcome outcome = compile_with(launch, unit, stem, next);
    if (finds_it_outdated(&outcome)) {
        unlink(text_format("%s.pch", stem));
        outcome = compile_with(launch, unit, stem, next);
    }
    if (outcome.status == 0 && unit->depfile && !add_dependencies(unit, stem, &launch->diag))
        outcome.status = EXIT_FAILED;
    return outcome;
}

const struct technique precompile_technique = {"precompile", .compile = compile};
