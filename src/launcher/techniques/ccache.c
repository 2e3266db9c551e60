#include "launcher/techniques/ccache.h"

#include "base/digest.h"
#include "launcher/depfile.h"
#include "launcher/identity.h"
#include "launcher/includes.h"
#include "launcher/techniques/all.h"
#include "os/file.h"
#include "os/path.h"
#include "os/resources.h"
#include "os/stored.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUEST_VARIABLE "LLBOOT_MISS"

static const struct field unit_fields[] = {
    FIELD(unit, members), FIELD(unit, source), FIELD(unit, object), FIELD(unit, depfile),
    FIELD(unit, header),  FIELD(unit, memory), FIELD(unit, worker), {0},
};

/* ccache checks only the headers that were read before, and so misses a new one that hides them. */
static const char *headers_found(const struct launch *launch, const struct unit *unit)
{
    struct header_cache *cache = NEW(struct header_cache);
    struct headers files = {0};
    LIST_EACH (member, unit->members)
        *LIST_ADD(files) = header_at(cache, path_absolute(*member, NULL));
    struct headers all = headers_reachable(search_for(cache, launch->invocation.flags), files);
    struct strings paths = {0};
    LIST_EACH (header, all)
        if (path_below((*header)->path, launch->settings.source))
            strings_add(&paths, (*header)->path);
    strings_sort(&paths);
    return strings_join(paths, "\n");
}

/* What decides the object, and what ccache cannot see in the command that it is shown. */
static const char *key_of(const struct launch *launch, const struct unit *unit,
                          const char *identity)
{
    const char *work = launch->settings.work,
               *header = unit->header ? file_read(unit->header, NULL) : NULL;
    const char *key =
        text_format("%s\n%s\n%s\n%s\n%s\n%s", identity, path_name(unit->source),
                    strings_join(unit->members, "\n"), header ? header : "",
                    headers_found(launch, unit), strings_join(launch->stage.environment, "\n"));
    if (invocation_is_portable(&launch->invocation))
        key = text_replace(key, text_format("%s/", work), "");
    else
        key = text_format("%s\n%s\n%s", key, work,
                          invocation_is_native(&launch->invocation) ? resources_node_name() : "");
    return digest_bytes(key, strlen(key));
}

static const char *reply_path(const struct unit *unit)
{
    return text_format("%s.miss", unit->object);
}

static const char *request_for(const struct launch *launch, const struct unit *unit)
{
    json_object *request = fields_write(json_new(), unit_fields, unit);
    json_put_text(request, "work", launch->settings.work);
    json_put_strings(request, "argv", launch->record.argv);
    return json_compact(request);
}

/* These win over the user's own settings, which still choose the store and its size. */
static struct strings environment_of(const struct launch *launch, const struct unit *unit,
                                     const char *identity)
{
    const char *work = launch->settings.work, *store = launch->settings.ccache_store;
    struct strings environment =
        STRINGS(text_format("CCACHE_COMPILERCHECK=string:%s", key_of(launch, unit, identity)),
                text_format("CCACHE_BASEDIR=%s", work), text_format("CCACHE_PATH=%s/bin", work),
                text_format("CCACHE_PREFIX=%s", CACHE_MISS_NAME), "CCACHE_DIRECT=1",
                "CCACHE_DEPEND=1", "CCACHE_CPP2=1", "CCACHE_NOHARDLINK=1",
                text_format(REQUEST_VARIABLE "=%s", request_for(launch, unit)));
    if (store)
        strings_add(&environment,
                    text_format("CCACHE_%s=%s", *store == '/' ? "DIR" : "REMOTE_STORAGE", store));
    return environment;
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    const char *identity =
        launch->settings.ccache && unit->depfile
            ? compiler_identity(launch->settings.work, launch->invocation.compiler)
            : NULL;
    if (!identity)
        return chain_compile(launch, unit, next);

    /* A batch's own file names the work directory, so its first member stands for it. */
    struct command command = {.argv = STRINGS("ccache"),
                              .environment = environment_of(launch, unit, identity)};
    strings_add_all(&command.argv, invocation_command(&launch->invocation, unit->members.items[0],
                                                      unit->object, unit->depfile));
    unlink(reply_path(unit));
    struct outcome outcome = process_capture(&command);
    json_object *reply = stored_peek(reply_path(unit), "miss");
    unlink(reply_path(unit));
    launch_book(launch, &outcome);
    if (outcome.status && !json_int(reply, "status")) {
        fprintf(stderr, "llboot: warning: ccache failed, so this is compiled without it:\n%s",
                outcome.output);
        return chain_compile(launch, unit, next);
    }
    struct record costs;
    fields_read(reply, record_fields, &costs);
    costs.cpu_seconds = costs.wasted_seconds = 0; /* they are part of ccache's own */
    record_merge(&launch->record, &costs);
    unit->cached = !reply;
    unit->worker = json_text(reply, "worker");
    outcome.signal = (int)json_int(reply, "signal");
    return outcome;
}

const struct technique ccache_technique = {"ccache", .compile = compile};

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
    struct launch launch = launch_of(launcher_settings_read(json_text(request, "work")),
                                     json_strings(request, "argv"));
    struct unit unit = {0};
    fields_read(request, unit_fields, &unit);
    struct outcome outcome = chain_compile(&launch, &unit, chain_after(&ccache_technique));
    if (outcome.status == 0 && !hide_batch_file(&unit, &launch.diag))
        outcome.status = EXIT_FAILED;

    json_object *reply = fields_write(stored_new("miss"), record_fields, &launch.record);
    json_put_int(reply, "status", outcome.status);
    json_put_int(reply, "signal", outcome.signal);
    json_put_text(reply, "worker", unit.worker);
    bool replied = stored_write(reply_path(&unit), reply, &launch.diag);
    fputs(outcome.output, stderr);
    diag_print(&launch.diag, stderr);
    return replied ? outcome.status : EXIT_FAILED;
}
