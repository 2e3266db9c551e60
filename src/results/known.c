#include "results/known.h"

#include "host/gpu/detect.h"
#include "os/file.h"
#include "os/process.h"
#include "os/resources.h"
#include "os/stored.h"
#include "results/log_line.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ENTRIES = 200000 };

static struct strings condition_words(void)
{
    return STRINGS("root", "ptrace", "gpu", "nvidia-gpu", "amd-gpu", "x86_64", "aarch64", "ppc64le",
                   "riscv64");
}

/* Of the one on PATH, which MLIR's tests use. NULL if there is none. */
static const char *ptxas_version(void)
{
    const char *banner = process_ask(STRINGS("ptxas", "--version")),
               *release = banner ? strstr(banner, "release ") : NULL,
               *number = release ? text_after(release, "release ") : NULL;
    return number ? text_slice(number, strspn(number, "0123456789.")) : NULL;
}

struct strings known_facts_here(void)
{
    struct utsname system;
    uname(&system);
    struct strings words =
        STRINGS(text_copy(system.machine), text_format("cores=%ld", resources_probe("").cores),
                text_format("hostname-length=%zu", strlen(system.nodename)));
    if (geteuid() == 0)
        strings_add(&words, "root");
    const char *scope = file_read("/proc/sys/kernel/yama/ptrace_scope", NULL);
    if (!scope || *scope <= (geteuid() == 0 ? '2' : '1'))
        strings_add(&words, "ptrace");
    const char *ptxas = ptxas_version();
    if (ptxas)
        strings_add(&words, text_format("ptxas=%s", ptxas));
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (gpu_names_in(vendor, gpu_from_machine(vendor)).count) {
            strings_add_once(&words, "gpu");
            strings_add(&words, vendor == VENDOR_NVIDIA ? "nvidia-gpu" : "amd-gpu");
        }
    }
    return words;
}

static void read_conditions(struct known_entry *entry, const char *text, struct diag *diag)
{
    text = text_replace(text_lower(text), "no ", "no-");
    static const char *const relations[][2] = {{" <", "<"}, {" >", ">"}, {" =", "="},
                                               {"< ", "<"}, {"> ", ">"}, {"= ", "="}};
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        text = text_replace(text, relations[i][0], relations[i][1]);
    entry->when = text_split(text, ", \t");
    LIST_EACH (term, entry->when) {
        const char *word = text_starts(*term, "no-") ? *term + 3 : *term;
        if (!facts_is_comparison(*term) && !strings_have(condition_words(), word)) {
            diag_error(diag, entry->place, "'%s' is not a condition", *term);
            diag_remedy(diag,
                        "use a comparison such as llvm<20.1.5 or cores<4, or one of %s, which may "
                        "start with no-",
                        strings_join(condition_words(), ", "));
        }
    }
}

static void read_date(struct known_entry *entry, const char *text, struct diag *diag)
{
    struct tm date = {0};
    char iso[16] = "";
    const char *rest = strptime(text_replace(text, "/", "-"), "%Y-%m-%d", &date);
    int day = date.tm_mday;
    timegm(&date); /* moves 30 February on */
    if (rest && !*rest && date.tm_year >= 100 && date.tm_mday == day &&
        strftime(iso, sizeof iso, "%F", &date)) {
        entry->until = text_copy(iso);
        return;
    }
    diag_error(diag, entry->place, "'%s' is not a date with the year first", text);
    diag_remedy(diag, "write it as YYYY-MM-DD, such as 2027-03-31");
}

static void read_field(struct known_entry *entry, const char *field, struct diag *diag)
{
    field = text_trim(field);
    size_t length = strcspn(field, ":= ");
    const char *name = text_lower(text_slice(field, length)),
               *value = field + length + strspn(field + length, ":= \t");
    if (text_equal(name, "when") && !entry->when.count && *value) {
        read_conditions(entry, value, diag);
    } else if ((text_equal(name, "until") || text_equal(name, "expires")) && !entry->until) {
        read_date(entry, value, diag);
    } else {
        diag_error(diag, entry->place, "cannot read '%s' after the test's name", field);
        diag_remedy(diag, "write NAME | when: CONDITIONS | until: YYYY-MM-DD  # reason; the two "
                          "middle parts are optional, and stand once each");
    }
}

/* A backslash protects the next character. */
static char *find_unescaped(char *text, char wanted, bool after_space)
{
    for (char *c = text; *c; c++) {
        if (*c == '\\' && c[1])
            c++;
        else if (*c == wanted && (!after_space || c == text || c[-1] == ' ' || c[-1] == '\t'))
            return c;
    }
    return NULL;
}

/* People paste lines from a log: "FAIL: Clang :: a.c (3 of 15)". */
static const char *bare_name(char *text)
{
    struct log_line line = log_line_parse(text);
    if (line.kind == LOG_RESULT && line.code < LIT_CODE_COUNT)
        return text_slice(line.name, line.name_length);
    const char *name = text_trim(line.text);
    for (enum lit_code code = LIT_FAIL; code < LIT_CODE_COUNT; code++)
        if (text_starts(name, text_format("%s: ", lit_codes[code].code)))
            name = text_trim(strchr(name, ' '));
    size_t length = strlen(name);
    bool quoted = length > 2 && strchr("\"'", *name) && name[length - 1] == *name;
    return quoted ? text_slice(name + 1, length - 2) : name;
}

static void read_entry(struct known_list *list, char *line, const char *place, struct diag *diag)
{
    struct known_entry entry = {.place = place, .reason = ""};
    char *comment = find_unescaped(line, '#', true);
    if (comment) {
        entry.reason = text_trim(comment + 1);
        *comment = '\0';
    }
    char *bar = find_unescaped(line, '|', false);
    if (bar) {
        *bar = '\0';
        struct strings fields = text_split(bar + 1, "|");
        LIST_EACH (field, fields)
            read_field(&entry, *field, diag);
    }
    entry.pattern = bare_name(line);
    if (!*entry.pattern && !bar)
        return;
    if (!strstr(entry.pattern, " :: ") && !strpbrk(entry.pattern, "*?")) {
        diag_error(diag, place, "'%.80s' is not the name of a test", entry.pattern);
        diag_remedy(diag, "write it as lit does (Clang :: Driver/a.c), or as a pattern "
                          "(*Driver/a.c); start a remark with #");
        return;
    }
    if (!*entry.reason) {
        diag_warning(diag, place, "this known failure has no reason");
        diag_remedy(diag, "add one after the name: %s  # why it fails", entry.pattern);
    }
    *LIST_ADD(*list) = entry;
}

bool known_read(struct known_list *list, struct input *input, struct diag *diag)
{
    enum { MOST_MESSAGES = 20 };
    struct diag found = {0};
    struct buffer line = {0};
    size_t number = 0;
    for (bool ended; input_line(input, &line, &ended) &&
                     !(found.failed && found.messages.count >= MOST_MESSAGES);) {
        const char *place = text_format("%s:%zu", input->name, ++number);
        const char *format = text_after(line.data, KNOWN_HEADER);
        if (format && strtol(format, NULL, 10) > STORED_FORMAT) {
            diag_error(diag, place, "this list has format %s, and this llboot reads up to %d",
                       format, STORED_FORMAT);
            return diag_remedy(diag, "use the newer llboot that wrote it");
        }
        if (list->count == MOST_ENTRIES)
            return diag_error(diag, place, "the list has more than %d entries", MOST_ENTRIES);
        read_entry(list, text_replace(text_strip_escapes(line.data), "\u00a0", " "), place, &found);
    }
    if (input->damage)
        diag_error(&found, input->name, "cannot read all of this list: %s", input->damage);
    diag_append(diag, &found);
    return !found.failed;
}

bool known_read_file(struct known_list *list, const char *path, struct diag *diag)
{
    struct input input;
    if (!input_open(&input, path, diag))
        return false;
    bool ok = known_read(list, &input, diag);
    input_close(&input);
    return ok;
}

char *known_line(const char *name, const char *reason)
{
    struct buffer line = {0};
    for (const char *c = name; *c; c++)
        buffer_format(&line, "%s%c", strchr("*?#|\\", *c) ? "\\" : "", *c);
    buffer_format(&line, "  # %s\n", reason);
    return line.data;
}
