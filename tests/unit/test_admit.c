#include "suites.h"

#include "engine/budget.h"
#include "os/local.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct holder {
    pid_t pid;
    int news;
};

/* A process that asks for memory, says when it has it, and keeps it until it is killed. */
static struct holder ask_for(const struct budget *budget, long long bytes)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t pid = fork();
    if (pid == 0) {
        alarm(60);
        budget_reserve(budget, bytes, "job");
        if (write(ends[1], "!", 1) == 1)
            pause();
        _exit(0);
    }
    close(ends[1]);
    return (struct holder){pid, ends[0]};
}

static void assert_admitted(struct holder holder, int expected)
{
    struct pollfd news = {.fd = holder.news, .events = POLLIN};
    assert_int_equal(poll(&news, 1, expected ? 20000 : 400), expected);
}

static void end(struct holder holder)
{
    kill(holder.pid, SIGKILL);
    waitpid(holder.pid, NULL, 0);
    close(holder.news);
}

static void memory_is_shared_and_a_large_job_is_not_starved(void **state)
{
    (void)state;
    struct budget budget = {scratch_folder(), 8, 100};
    struct holder first = ask_for(&budget, 40), second = ask_for(&budget, 40);
    assert_admitted(first, 1);
    assert_admitted(second, 1);
    struct holder larger_than_all = ask_for(&budget, 500);
    assert_admitted(larger_than_all, 0);
    struct holder small = ask_for(&budget, 1);
    assert_admitted(small, 0);
    end(first);
    end(second);
    assert_admitted(larger_than_all, 1);
    assert_admitted(small, 0);
    end(larger_than_all);
    assert_admitted(small, 1);
    end(small);
    local_forget(budget.work);
}

static void nested_builds_share_the_job_limit(void **state)
{
    (void)state;
    struct budget budget = {scratch_folder(), 1, 100};
    struct holder first = ask_for(&budget, 1);
    assert_admitted(first, 1);
    struct holder second = ask_for(&budget, 1);
    assert_admitted(second, 0);
    end(first);
    assert_admitted(second, 1);
    end(second);
    local_forget(budget.work);
}

int test_admit(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_shared_and_a_large_job_is_not_starved),
        cmocka_unit_test(nested_builds_share_the_job_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
