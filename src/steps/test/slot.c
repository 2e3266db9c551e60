#include "steps/test/slot.h"

#include "base/diag.h"
#include "os/process.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* Most tests take less time than a turn in the queue. So a slot is kept for a while, if the next
 * test follows at once. */
#define LEASE_SECONDS 0.5
enum { PATIENCE_MILLISECONDS = 20 };

enum { WORK, JOBS, LEDGER, NAME, ARGUMENT_COUNT };

struct strings slot_command(const struct budget *budget, const char *name)
{
    return STRINGS(text_format("/proc/%d/exe", getpid()), SLOT_NAME, budget->work,
                   text_format("%ld", budget->jobs), budget->ledger ? budget->ledger : "", name);
}

static bool hear(void)
{
    return read(STDIN_FILENO, &(char){0}, 1) == 1;
}

int slot_main(struct strings arguments)
{
    if (arguments.count != ARGUMENT_COUNT)
        return EXIT_BAD_INPUT;
    const char **words = arguments.items;
    /* A test reserves no memory, so compiles that fill the budget do not hold it up. */
    struct budget budget = {words[WORK], strtol(words[JOBS], NULL, 10), LLONG_MAX,
                            *words[LEDGER] ? words[LEDGER] : NULL};
    for (bool asked = hear(); asked; asked = hear()) {
        int ticket = budget_reserve(&budget, 0, words[NAME]);
        double end = clock_seconds() + LEASE_SECONDS;
        do {
            if (write(STDOUT_FILENO, "!", 1) != 1 || !hear())
                return EXIT_OK;
        } while (clock_seconds() < end &&
                 poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, PATIENCE_MILLISECONDS) > 0 &&
                 hear());
        budget_release(ticket);
    }
    return EXIT_OK;
}
