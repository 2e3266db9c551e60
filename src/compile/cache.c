#include "compile/cache.h"

#include "base/digest.h"
#include "compile/depfile.h"
#include "compile/identity.h"
#include "os/file.h"
#include "os/path.h"
#include "os/resources.h"
#include "os/store.h"
#include "pch/includes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define REQUEST_VARIABLE "LLBOOT_MISS"

/* ccache checks only the headers that were read before, and so misses a new one that hides them. */
static const char *headers_found(const struct job *job, const struct unit *unit)
{
    struct header_cache *cache = NEW(struct header_cache);
    struct headers files = {0};
    LIST_EACH (member, unit->members)
        *LIST_ADD(files) = header_at(cache, path_absolute(*member, NULL));
    struct headers all = headers_reachable(search_for(cache, job->invocation.flags), files);
    struct strings paths = {0};
    LIST_EACH (header, all)
        if (path_below((*header)->path, job->settings.source))
            strings_add(&paths, (*header)->path);
    strings_sort(&paths);
    return strings_join(paths, "\n");
}

/* What decides the object, and what ccache cannot see in the command that it is shown. */
static const char *key_of(const struct job *job, const struct unit *unit, const char *identity)
{
    const char *work = job->settings.budget.work,
               *header = unit->stem ? file_read(text_format("%s.h", unit->stem), NULL) : NULL;
    const char *key =
        text_format("%s\n%s\n%s\n%s\n%s\n%s", identity, path_name(unit->source),
                    strings_join(unit->members, "\n"), header ? header : "",
                    headers_found(job, unit), strings_join(job->settings.environment, "\n"));
    if (invocation_is_portable(&job->invocation))
        key = text_replace(key, text_format("%s/", work), "");
    else
        key = text_format("%s\n%s\n%s", key, work,
                          invocation_is_native(&job->invocation) ? resources_node_name() : "");
    return digest_bytes(key, strlen(key));
}

static const char *reply_path(const struct unit *unit)
{
    return text_format("%s.miss", unit->object);
}

static const char *request_for(const struct job *job, const struct unit *unit)
{
    json_object *request = json_new();
    json_put_text(request, "work", job->settings.budget.work);
    json_put_strings(request, "argv", json_strings(job->record, "argv"));
    json_put_strings(request, "members", unit->members);
    json_put_text(request, "source", unit->source);
    json_put_text(request, "object", unit->object);
    json_put_text(request, "depfile", unit->depfile);
    json_put_text(request, "stem", unit->stem);
    json_put_int(request, "memory", unit->memory);
    return json_compact(request);
}

/* These win over the user's own settings, which still choose the store and its size. */
static struct strings environment_of(const struct job *job, const struct unit *unit,
                                     const char *identity)
{
    const char *work = job->settings.budget.work, *store = job->settings.ccache_store;
    struct strings environment =
        STRINGS(text_format("CCACHE_COMPILERCHECK=string:%s", key_of(job, unit, identity)),
                text_format("CCACHE_BASEDIR=%s", work), text_format("CCACHE_PATH=%s/bin", work),
                text_format("CCACHE_PREFIX=%s", CACHE_MISS_NAME), "CCACHE_DIRECT=1",
                "CCACHE_DEPEND=1", "CCACHE_CPP2=1", "CCACHE_NOHARDLINK=1",
                text_format(REQUEST_VARIABLE "=%s", request_for(job, unit)));
    if (store)
        strings_add(&environment,
                    text_format("CCACHE_%s=%s", *store == '/' ? "DIR" : "REMOTE_STORAGE", store));
    return environment;
}

struct outcome cache_compile(struct job *job, struct unit *unit)
{
    const char *identity = compiler_identity(job->settings.budget.work, job->invocation.compiler);
    if (!identity || !unit->depfile)
        return unit_make(job, unit);

    /* A batch's own file names the work directory, so its first member stands for it. */
    struct command command = {.argv = STRINGS("ccache"),
                              .environment = environment_of(job, unit, identity)};
    strings_add_all(&command.argv, invocation_command(&job->invocation, unit->members.items[0],
                                                      unit->object, unit->depfile));
    unlink(reply_path(unit));
    struct outcome outcome = process_capture(&command);
    json_object *reply = store_peek(reply_path(unit), "miss");
    unlink(reply_path(unit));
    job_book(job, &outcome);
    if (outcome.status && !json_int(reply, "status")) {
        fprintf(stderr, "llboot: warning: ccache failed, so this is compiled without it:\n%s",
                outcome.output);
        return unit_make(job, unit);
    }
    unit->cached = !reply;
    unit->worker = json_text(reply, "worker");
    outcome.signal = (int)json_int(reply, "signal");
    job->header_seconds += json_number(reply, "header_seconds");
    job->remote_seconds += json_number(reply, "remote_seconds");
    job->peak_memory = MAX(job->peak_memory, json_int(reply, "peak_memory"));
    return outcome;
}

static bool hide_batch_file(const struct unit *unit, struct diag *diag)
{
    struct strings prerequisites = {0};
    return unit->members.count == 1 ||
           (depfile_read(unit->depfile, unit->source, &prerequisites, diag) &&
            file_write(unit->depfile, depfile_text(unit->object, prerequisites), diag));
}

int cache_miss_main(void)
{
    json_object *request = json_parse(getenv(REQUEST_VARIABLE));
    if (!json_count(json_get(request, "argv"))) {
        fputs("llboot: error: only ccache starts " CACHE_MISS_NAME ", during a build\n", stderr);
        return EXIT_BAD_INPUT;
    }
    /* The compiler may itself be a link to ccache, which must only pass it on. */
    unsetenv("CCACHE_PATH");
    unsetenv("CCACHE_PREFIX");
    setenv("CCACHE_DISABLE", "1", true);
    struct job job = {.settings = launcher_settings_read(json_text(request, "work")),
                      .invocation = invocation_parse(json_strings(request, "argv"))};
    struct unit unit = {.members = json_strings(request, "members"),
                        .source = json_text(request, "source"),
                        .object = json_text(request, "object"),
                        .depfile = json_text(request, "depfile"),
                        .stem = json_text(request, "stem"),
                        .memory = json_int(request, "memory")};
    struct outcome outcome = unit_make(&job, &unit);
    if (outcome.status == 0 && !hide_batch_file(&unit, &job.diag))
        outcome.status = EXIT_JOB_FAILED;

    json_object *reply = store_new("miss");
    json_put_int(reply, "status", outcome.status);
    json_put_int(reply, "signal", outcome.signal);
    json_put_text(reply, "worker", unit.worker);
    json_put_seconds(reply, "header_seconds", job.header_seconds);
    json_put_seconds(reply, "remote_seconds", job.remote_seconds);
    json_put_int(reply, "peak_memory", job.peak_memory);
    bool replied = store_write(reply_path(&unit), reply, &job.diag);
    fputs(outcome.output, stderr);
    diag_print(&job.diag, stderr);
    return replied ? outcome.status : EXIT_JOB_FAILED;
}
