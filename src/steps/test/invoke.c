#include "steps/test/invoke.h"

#include "base/data.h"
#include "base/units.h"
#include "engine/budget.h"
#include "engine/environment.h"
#include "engine/explain.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/supervise.h"
#include "results/log_line.h"
#include "results/read.h"
#include "steps/test/slot.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux's default, which LLVM's tests assume. Clusters often lift the limit, and then
   DataFlowSanitizer cannot start, and a test that overflows the stack runs out of memory. */
static const long long STACK_SIZE = 8 * MIB;

struct lit lit_for(const struct plan *plan, const struct test_run *run)
{
    return (struct lit){plan, run, text_format("%s/tests/%s", plan->work, run->component),
                        .log_prefix = ""};
}

static const struct step *step_of(const struct lit *lit)
{
    LIST_EACH (step, lit->plan->steps)
        if (text_equal(step->component, lit->run->component))
            return step;
    return NULL;
}

struct strings lit_variables(const struct lit *lit)
{
    return step_of(lit) ? step_of(lit)->env : (struct strings){0};
}

int lit_lock(const struct lit *lit, const char *name, int operation)
{
    int lock = local_open(lit->plan->work, text_format("%s%s", lit->log_prefix, name), O_CLOEXEC);
    flock(lock, operation);
    return lock;
}

int lit_lock_folder(const struct lit *lit, int operation)
{
    return lit_lock(lit, path_name(lit->run->folder), operation);
}

struct outcome lit_start(struct lit *lit, struct command command, struct strings arguments,
                         const char *log_path, void (*line)(void *, const char *))
{
    command.environment = environment_for(lit->plan, step_of(lit));
    command.clean_environment = true;
    command.stack_size = STACK_SIZE;
    strings_add(&command.environment, text_format("LIT_OPTS=%s", shell_command(arguments)));
    /* Not lit's --max-time, which in 19 starts anew with each test that ends. */
    if (lit->deadline) {
        double left = lit->deadline - clock_seconds();
        command.time_limit = left > 0 ? (unsigned)left + 1 : 1;
    }
    folder_make(lit->folder, &(struct diag){0});
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct outcome outcome = supervise(command, log, &(struct observer){lit, line});
    close(log);
    return outcome;
}

struct command lit_through_ninja(const struct lit *lit, long jobs)
{
    return (struct command){STRINGS(lit->plan->ninja, "-C", lit->run->folder,
                                    text_format("-j%ld", jobs), lit->run->target)};
}

bool lit_failed_to_start(const struct lit *lit, const char *log_path, struct diag *diag)
{
    const char *log = file_read(log_path, NULL);
    if (supervise_stop_signal())
        return diag_error(diag, NULL, "stopped while the tests of %s were built",
                          lit->run->component);
    diag_error(diag, NULL, "the tests of %s cannot be built or started; the full log is %s\n%s",
               lit->run->component, log_path,
               plan_in_users_paths(lit->plan, explain_excerpt(log ? log : "")));
    explain_cause(log ? log : "", diag);
    return false;
}

/* lit's own command, with share/lit_driver.py before its script. */
static struct command driven(const struct lit *lit, struct lit_request request,
                             const char *description, struct strings slots)
{
    struct strings scripts = STRINGS("lit_driver.py", "lit_describe.py"), own = lit->command.argv;
    const char *bin = path_parent(path_join(lit->plan->work, SELF_PATH));
    LIST_EACH (script, scripts) /* if that fails, Python says so */
        file_write(path_join(bin, *script), data_text(path_join("share", *script)),
                   &(struct diag){0});
    json_object *settings = json_new();
    json_put_text(settings, "describe", description);
    json_put_text(settings, "chosen", request.chosen);
    json_put_text(settings, "kept", request.kept);
    json_put_text(settings, "times",
                  request.is_whole ? path_join(lit->folder, TEST_TIMES_FILE) : NULL);
    json_put_strings(settings, "slots", slots);
    bool has_python = !lit_is_script(own.items[0]);
    struct command command = {STRINGS(has_python ? own.items[0] : lit->plan->installation.python,
                                      path_join(bin, scripts.items[0]), json_compact(settings)),
                              .folder = lit->command.folder};
    strings_add_all(&command.argv, strings_from(own.items + has_python));
    return command;
}

bool lit_is_script(const char *path)
{
    return strings_match(STRINGS("?(llvm-)lit?(.py)"), path_name(path));
}

bool lit_describe(struct lit *lit, const char *chosen, const char *path, struct diag *diag)
{
    const char *log_path = path_join(lit->folder, "describe.log");
    struct command command =
        driven(lit, (struct lit_request){.chosen = chosen}, path, (struct strings){0});
    return !lit_start(lit, command, (struct strings){0}, log_path, NULL).status ||
           lit_failed_to_start(lit, log_path, diag);
}

static void watch_tests(void *context, const char *text)
{
    struct lit *lit = context;
    char *copy = text_copy(text);
    struct log_line line = log_line_parse(copy);
    if (line.kind == LOG_HEADER && !lit->total)
        lit->total = line.count;
    if (line.kind == LOG_RESULT && lit->done < lit->total)
        lit->count(++lit->done, lit->total);
    if (line.kind == LOG_RESULT && line.code < LIT_CODE_COUNT && lit_failed(line.code))
        lit->say(
            text_format("%s: %.*s", lit_codes[line.code].code, (int)line.name_length, line.name));
    mem_free(copy);
}

void lit_start_clock(struct lit *lit)
{
    long long limit = lit->run->time_limit;
    lit->deadline = limit ? clock_seconds() + (double)limit : 0;
}

void lit_note_time_limit(const struct lit *lit, struct results *results)
{
    results_add_gap(results, "the tests of %s reached their time limit of %s", lit->run->component,
                    duration_text((double)lit->run->time_limit));
}

static size_t count_failures(const struct results *results)
{
    size_t count = 0;
    for (enum lit_code code = LIT_FAIL; code < LIT_CODE_COUNT; code++)
        count += results_count(results, code);
    return count;
}

/* Suites share the jobs test by test. One that must run alone, or against a clock, waits until the
 * others have ended, and takes them all. Through Ninja it takes none, since Ninja's own compiles
 * would wait for them. */
static struct outcome start_in_budget(struct lit *lit, struct lit_request request,
                                      const char *log_path, struct strings arguments)
{
    const struct plan *plan = lit->plan;
    struct budget budget = {plan->work, (long)plan->jobs, plan->memory,
                            *lit->log_prefix ? lit->log_prefix : NULL};
    const char *name = text_format("tests of %s", lit->run->component);
    bool is_plain = lit->command.argv.count, shares = is_plain && !request.alone && !lit->deadline;
    double asked = clock_seconds();
    int ninja = is_plain ? -1 : lit_lock(lit, NINJA_LOCK, LOCK_EX),
        suites = lit_lock(lit, "suites", shares ? LOCK_SH : LOCK_EX),
        folder = lit_lock_folder(lit, LOCK_SH),
        ticket = is_plain && !shares ? budget_reserve_all(&budget, name) : -1;
    lit->deadline += lit->deadline ? clock_seconds() - asked : 0;
    strings_add(&arguments, text_format("--workers=%lld", request.alone ? 1 : plan->jobs));
    struct command command =
        is_plain
            ? driven(lit, request, NULL, shares ? slot_command(&budget, name) : (struct strings){0})
            : lit_through_ninja(lit, 1);
    struct outcome outcome = lit_start(lit, command, arguments, log_path, watch_tests);
    budget_release(ticket);
    close(folder);
    close(suites);
    close(ninja);
    return outcome;
}

size_t lit_run(struct lit *lit, struct lit_request request, struct results *results)
{
    const char *name = request.name;
    const char *log_path = text_format("%s/%s%s.log", lit->folder, lit->log_prefix, name),
               *report = text_format("%s/%s%s.lit.json", lit->folder, lit->log_prefix, name);
    struct strings all = STRINGS("--output", report, "--order=lexical", "--allow-empty-runs");
    if (lit->run->timeout)
        strings_add(&all, text_format("--timeout=%lld", lit->run->timeout));

    strings_add_all(&all, request.arguments);
    unlink(report);
    struct outcome outcome = start_in_budget(lit, request, log_path, all);
    if (outcome.signal == SIGALRM)
        lit_note_time_limit(lit, results);

    /* The report has every test's name, but only the log says whether lit ran to its end. */
    struct results log = {0}, reported = {0};
    struct diag problems = {0};
    const char *text = file_read(log_path, NULL);
    if (text && !path_exists(report) &&
        (strstr(text, "Suppressing error because") ||
         strstr(text, "shard does not contain any tests")))
        return 0;
    if (!results_read_file(&log, log_path, &problems) ||
        !results_read_file(&reported, report, &problems))
        results_add_gap(results, "lit did not finish; see %s", log_path);
    else if (!log.gaps.count && count_failures(&log) != count_failures(&reported))
        results_add_gap(results, "%s and lit's report disagree about the failures", log_path);
    LIST_EACH (gap, log.gaps)
        results_add_gap(results, "%s", *gap);
    lit->unstarted = outcome.status && !outcome.signal && !log.announced ? log_path : NULL;
    LIST_EACH (gap, reported.gaps)
        if (reported.tests.count || !log.announced) /* lit's own report lacks what gtest skips */
            results_add_gap(results, "%s", *gap);
    LIST_EACH (test, reported.tests) {
        test->output = plan_in_users_paths(lit->plan, test->output);
        *LIST_ADD(results->tests) = *test;
    }
    unlink(report);
    return log.announced;
}

static void add_escaped(struct buffer *pattern, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        buffer_format(pattern, "%s%c", strchr("\\.^$*+?()[]{}|", text[i]) ? "\\" : "", text[i]);
}

const char *lit_filter_for(const char *test)
{
    struct buffer pattern = {0};
    buffer_add(&pattern, "^");
    add_escaped(&pattern, test, strlen(test));
    buffer_add(&pattern, "$");
    /* gtest's BINARY/Suite/Test runs in some shard BINARY/3/10; any prefix may be the binary. */
    if (!strchr(path_name(test), '.')) {
        for (const char *slash = test; (slash = strchr(slash + 1, '/'));) {
            buffer_add(&pattern, "|^");
            add_escaped(&pattern, test, (size_t)(slash - test));
            buffer_add(&pattern, "/[0-9]+/[0-9]+$");
        }
    }
    return pattern.data;
}

const char *lit_filter_below(const char *path)
{
    struct buffer pattern = {0};
    buffer_add(&pattern, " :: ");
    add_escaped(&pattern, path, strlen(path) - text_ends(path, "/"));
    buffer_add(&pattern, "($|/)");
    return text_format("%s|%s", pattern.data, text_replace(lit_filter_for(path), "^", " :: "));
}

const char *lit_repeat_command(const struct lit *lit, const char *test)
{
    const char *command = text_format(
        "LIT_FILTER=%s %s", shell_word(lit_filter_for(test)),
        shell_command(STRINGS(lit->plan->ninja, "-C", lit->run->folder, lit->run->target)));
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    return stack.rlim_cur == (rlim_t)STACK_SIZE
               ? command
               : text_format("(ulimit -S -s %lld; %s)", STACK_SIZE / 1024, command);
}
