#include "engine/budget.h"

#include "os/local.h"
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The file is an array of reservations. Slot 0 is the gate; a slot counts while it is locked. */
enum { GATE = 0, SLOT_SIZE = sizeof(struct reservation), POLL_NANOSECONDS = 20 * 1000 * 1000 };

static int open_ledger(const struct budget *budget)
{
    const char *name = budget->ledger ? budget->ledger : "ledger";
    return budget->jobs > 0 ? local_open(budget->work, name, O_CLOEXEC) : -1;
}

/* Returns the lock type that fcntl() leaves behind. */
static int lock_slot(int ledger, long slot, int operation, short type)
{
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = slot * SLOT_SIZE, .l_len = SLOT_SIZE};
    return TEMP_FAILURE_RETRY(fcntl(ledger, operation, &range)) == 0 ? range.l_type : F_UNLCK;
}

static bool read_slot(int ledger, long slot, struct reservation *held)
{
    return lock_slot(ledger, slot, F_OFD_GETLK, F_WRLCK) != F_UNLCK &&
           pread(ledger, held, SLOT_SIZE, slot * SLOT_SIZE) == SLOT_SIZE;
}

struct demand {
    long long bytes;
    long slots;
    const char *name;
};

static bool try_reserve(int ledger, const struct budget *budget, struct demand demand)
{
    long free_slots = 0, taken = 0;
    long long reserved = 0;
    struct reservation held, own = {demand.bytes, clock_seconds()};
    for (long slot = 1; slot <= budget->jobs; slot++) {
        if (read_slot(ledger, slot, &held))
            reserved += held.bytes;
        else
            free_slots++;
    }
    if (free_slots < demand.slots || (reserved && reserved + demand.bytes > budget->memory))
        return false;
    size_t length = strlen(demand.name);
    snprintf(own.name, sizeof own.name, "%s",
             demand.name + (length < sizeof own.name ? 0 : length + 1 - sizeof own.name));
    for (long slot = budget->jobs; slot && taken < demand.slots; slot--) {
        if (read_slot(ledger, slot, &held))
            continue;
        if (pwrite(ledger, &own, SLOT_SIZE, slot * SLOT_SIZE) == SLOT_SIZE)
            lock_slot(ledger, slot, F_OFD_SETLK, F_WRLCK);
        taken++;
    }
    return taken > 0;
}

static int wait_in_line(const struct budget *budget, struct demand demand)
{
    int ledger = open_ledger(budget);
    if (ledger < 0)
        return -1;
    lock_slot(ledger, GATE, F_OFD_SETLKW, F_WRLCK);
    while (!try_reserve(ledger, budget, demand))
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    lock_slot(ledger, GATE, F_OFD_SETLK, F_UNLCK);
    return ledger;
}

int budget_reserve(const struct budget *budget, long long bytes, const char *name)
{
    return wait_in_line(budget, (struct demand){bytes, 1, name});
}

int budget_reserve_all(const struct budget *budget, const char *name)
{
    return wait_in_line(budget, (struct demand){0, budget->jobs, name});
}

void budget_release(int ticket)
{
    if (ticket >= 0)
        close(ticket);
}

static int oldest_first(const void *a, const void *b)
{
    const struct reservation *left = a, *right = b;
    return (left->since > right->since) - (left->since < right->since);
}

struct reservations budget_holders(const struct budget *budget)
{
    struct reservations running = {0};
    int ledger = open_ledger(budget);
    struct reservation held;
    for (long slot = 1; ledger >= 0 && slot <= budget->jobs; slot++)
        if (read_slot(ledger, slot, &held))
            *LIST_ADD(running) = held;
    budget_release(ledger);
    if (running.count)
        qsort(running.items, running.count, sizeof held, oldest_first);
    return running;
}
