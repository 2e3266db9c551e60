#include "steps/source/download.h"

#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "recipe/secrets.h"

#include <string.h>
#include <unistd.h>

enum { CURL_CANNOT_RESUME = 33 };

static bool failed(const struct outcome *outcome, const char *what, struct diag *diag)
{
    const char *output = text_trim(outcome->output), *last = strrchr(output, '\n');
    return diag_error(diag, NULL, "cannot download %s: %s", url_without_secrets(what),
                      text_without_passwords(last ? last + 1 : output));
}

bool download_url(const char *url, const char *path, struct diag *diag)
{
    struct command curl = {.argv = STRINGS("curl", "--fail", "--location", "--silent",
                                           "--show-error", "--globoff", "--connect-timeout", "30",
                                           "--speed-time", "120", "--retry", "2", "--continue-at",
                                           "-", "--output", path, "--url", url)};
    struct outcome outcome = process_capture(&curl);
    if (outcome.status == CURL_CANNOT_RESUME && unlink(path) == 0)
        outcome = process_capture(&curl);
    return outcome.status == 0 || failed(&outcome, url, diag);
}

static const char *debian_mirror(void)
{
    char *answer = process_ask(STRINGS("apt-get", "indextargets", "--format", "$(REPO_URI)",
                                       "Label: Debian", "Component: main"));
    return text_next_line(&answer);
}

/* A suite may hold several versions of a package, and apt would take the newest. */
static const char *version_with(const char *folder, const char *package, const char *name)
{
    const char *source = path_parent(package);
    char *cursor =
        process_ask(STRINGS("apt-cache", "-c", path_join(folder, "apt.conf"), "showsrc", source));
    const char *version = NULL;
    for (const char *line; (line = text_next_line(&cursor));) {
        if (text_starts(line, "Version: "))
            version = text_after(line, "Version: ");
        if (version && text_ends(line, name))
            return text_format("%s=%s", source, version);
    }
    return package;
}

bool download_debian(const char *package, const char *name, const char *path, struct diag *diag)
{
    const char *mirror = debian_mirror();
    if (!mirror)
        return diag_error(diag, NULL,
                          "cannot download Debian's %s: apt knows no Debian mirror here (on "
                          "Debian, run `apt-get update`)",
                          name);

    const char *folder = text_format("%s.apt", path);
    const char *line = text_format("deb-src %s %s main\n", mirror, path_name(package));
    if (!file_write(path_join(folder, "sources/llboot.list"), line, diag) ||
        !folder_make(path_join(folder, "lists/partial"), diag) ||
        !folder_make(path_join(folder, "cache/archives/partial"), diag))
        return false;
    /* The machine's update hooks would clean its own package cache, or need root. */
    const char *settings = text_format("#clear APT::Update;\n"
                                       "Dir::Etc::SourceList \"/dev/null\";\n"
                                       "Dir::Etc::SourceParts \"%s/sources\";\n"
                                       "Dir::State::Lists \"%s/lists\";\n"
                                       "Dir::Cache \"%s/cache\";\n",
                                       folder, folder, folder);
    if (!file_write(path_join(folder, "apt.conf"), settings, diag))
        return false;

    struct outcome outcome = process_capture(&(struct command){
        .argv = STRINGS("apt-get", "-c", "apt.conf", "update"), .folder = folder});
    if (outcome.status == 0)
        outcome = process_capture(&(struct command){
            .argv = STRINGS("apt-get", "-c", "apt.conf", "source", "--download-only", "--tar-only",
                            version_with(folder, package, name)),
            .folder = folder});
    if (outcome.status != 0)
        return failed(&outcome, text_format("Debian's %s", package), diag);
    bool ok = path_exists(path_join(folder, name))
                  ? file_rename(path_join(folder, name), path, diag)
                  : diag_error(diag, NULL, "Debian's %s no longer has %s", package, name);
    return tree_remove(folder, diag) && ok;
}
