#include "steps/test/invoke.h"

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
#include "steps/stage/ninja.h"
#include "steps/stage/visit.h"
#include "steps/test/site.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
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

/* Only one Ninja may run in a stage at a time, and no tests meanwhile, since it may relink a tool.
 */
static int lock_stage(const struct lit *lit, int operation)
{
    int lock = local_open(lit->plan->work, "stage", O_CLOEXEC);
    flock(lock, operation);
    return lock;
}

static struct outcome start(struct lit *lit, const char *log_path, struct strings arguments,
                            long jobs, void (*line)(void *, const char *))
{
    struct command command = {
        .argv = STRINGS(lit->plan->ninja, "-C", lit->run->folder, text_format("-j%ld", jobs),
                        lit->run->target),
        .environment = environment_for(lit->plan, step_of(lit)),
        .clean_environment = true,
        .stack_size = STACK_SIZE,
    };
    if (lit->command.argv.count) {
        command.argv = lit->command.argv;
        command.folder = lit->command.folder;
    }
    strings_add(&command.environment, text_format("LIT_OPTS=%s", shell_command(arguments)));
    /* Not lit's --max-time, which in 19 starts anew with each test that ends. */
    if (lit->deadline) {
        double left = lit->deadline - clock_seconds();
        command.time_limit = left > 0 ? (unsigned)left + 1 : 1;
    }
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct outcome outcome = supervise(command, log, &(struct observer){lit, line});
    close(log);
    return outcome;
}

static void watch_build(void *context, const char *line)
{
    struct lit *lit = context;
    if (fnmatch("  [! ]* - +([0-9]) tests", line, FNM_EXTMATCH) == 0)
        lit->total += strtoul(strrchr(line, '-') + 1, NULL, 10);
    else if (fnmatch("\\[+([0-9])/+([0-9])] *", line, FNM_EXTMATCH) == 0)
        lit->count(strtoul(line + 1, NULL, 10), strtoul(strchr(line, '/') + 1, NULL, 10));
}

bool lit_count(struct lit *lit, struct diag *diag)
{
    const char *log_path = text_format("%s/%sbuild.log", lit->folder, lit->log_prefix),
               *component = lit->run->component;
    if (!folder_make(lit->folder, diag))
        return false;
    for (long jobs = plan_ninja_jobs(lit->plan);; jobs = 1) {
        lit->total = 0;
        if (start(lit, log_path, STRINGS("--show-suites"), jobs, watch_build).status == 0)
            return true;
        if (supervise_stop_signal())
            return diag_error(diag, NULL, "stopped while the tests of %s were built", component);
        if (jobs == 1)
            break;
        lit->say(text_format(
            "the tests of %s failed to build in parallel; trying once more, serially", component));
    }
    const char *log = file_read(log_path, NULL);
    diag_error(diag, NULL, "the tests of %s cannot be built or started; the full log is %s\n%s",
               component, log_path,
               plan_in_users_paths(lit->plan, explain_excerpt(log ? log : "")));
    explain_cause(log ? log : "", diag);
    return false;
}

/* A check target that starts lit more than once, or does more, is left to Ninja. */
void lit_find_command(struct lit *lit)
{
    struct strings lines =
        ninja_commands(lit->plan->ninja, lit->run->folder, lit->run->target, false);
    size_t starts = 0;
    bool is_all = false;
    struct command command = {0};
    LIST_EACH (line, lines) {
        if (!strstr(*line, "lit"))
            continue;
        struct command found = ninja_command_parse(*line, &is_all);
        LIST_EACH (word, found.argv)
            starts += strings_match(STRINGS("?(llvm-)lit?(.py)"), path_name(*word)) &&
                      word < found.argv.items + 2;
        command = line == lines.items + lines.count - 1 && is_all ? found : command;
    }
    lit->command = starts == 1 ? command : (struct command){0};
}

bool lit_build(struct lit *lit, struct diag *diag)
{
    const char *stage = plan_last_stage(lit->plan)->folder;
    int lock = lock_stage(lit, LOCK_EX);
    lit->command = (struct command){0};
    bool ok = visit_begin(stage, lit->plan->source, diag);
    if (ok) {
        ok = lit_count(lit, diag) && site_amend(lit->run, lit->plan->llvm_version, diag);
        ok = visit_end(stage, lit->plan->source, diag) && ok;
    }
    if (ok)
        lit_find_command(lit);
    close(lock);
    return ok;
}

static void watch_tests(void *context, const char *text)
{
    struct lit *lit = context;
    char *copy = text_copy(text);
    struct log_line line = log_line_parse(copy);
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

/* A slice keeps its workers to its end, so it waits for at least half of those that it could use.
 * Through Ninja it takes none, since Ninja's own compiles would wait for them. */
static struct outcome start_in_budget(struct lit *lit, const char *log_path,
                                      struct strings arguments, size_t tests)
{
    const struct plan *plan = lit->plan;
    struct budget budget = {plan->work, (long)plan->jobs, plan->memory,
                            *lit->log_prefix ? lit->log_prefix : NULL};
    long workers = tests ? (long)MIN((size_t)plan->jobs, tests) : budget.jobs;
    double asked = clock_seconds();
    int lock = lock_stage(lit, lit->command.argv.count ? LOCK_SH : LOCK_EX),
        ticket = lit->command.argv.count
                     ? budget_reserve_slots(&budget, tests ? (workers + 1) / 2 : workers, &workers,
                                            text_format("tests of %s", lit->run->component))
                     : -1;
    lit->deadline += lit->deadline ? clock_seconds() - asked : 0;
    strings_add(&arguments, text_format("--workers=%ld", tests ? workers : 1));
    struct outcome outcome = start(lit, log_path, arguments, 1, watch_tests);
    budget_release(ticket);
    close(lock);
    return outcome;
}

size_t lit_run(struct lit *lit, const char *name, struct strings arguments, size_t tests,
               struct results *results)
{
    const char *log_path = text_format("%s/%s%s.log", lit->folder, lit->log_prefix, name),
               *report = text_format("%s/%s%s.lit.json", lit->folder, lit->log_prefix, name);
    struct strings all = STRINGS("--output", report, "--order=lexical", "--allow-empty-runs");
    if (lit->run->timeout)
        strings_add(&all, text_format("--timeout=%lld", lit->run->timeout));

    strings_add_all(&all, arguments);
    unlink(report);
    if (start_in_budget(lit, log_path, all, tests).signal == SIGALRM)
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
    LIST_EACH (gap, reported.gaps)
        if (reported.tests.count ||
            !log.announced) /* a report leaves out the tests that gtest skips */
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
