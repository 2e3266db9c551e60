#include "admit/admit.h"

#include "base/digest.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The file is an array of byte counts. Slot 0 is the gate; a slot counts while it is locked. */
enum { GATE = 0, SLOT_SIZE = sizeof(long long), POLL_NANOSECONDS = 20 * 1000 * 1000 };

static const char *ledger_name(const char *work)
{
    return text_format("/llboot-%d-%s", getuid(), digest_short(work));
}

/* Returns the lock type that fcntl() leaves behind. */
static int lock_slot(int ledger, long slot, int operation, short type)
{
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = slot * SLOT_SIZE, .l_len = SLOT_SIZE};
    return TEMP_FAILURE_RETRY(fcntl(ledger, operation, &range)) == 0 ? range.l_type : F_UNLCK;
}

static bool try_reserve(int ledger, const struct budget *budget, long long bytes)
{
    long free_slot = 0;
    long long reserved = 0;
    for (long slot = 1; slot <= budget->jobs; slot++) {
        long long held;
        if (lock_slot(ledger, slot, F_OFD_GETLK, F_WRLCK) == F_UNLCK)
            free_slot = slot;
        else if (pread(ledger, &held, SLOT_SIZE, slot * SLOT_SIZE) == SLOT_SIZE)
            reserved += held;
    }
    if (!free_slot || (reserved && reserved + bytes > budget->memory))
        return false;
    if (pwrite(ledger, &bytes, SLOT_SIZE, free_slot * SLOT_SIZE) == SLOT_SIZE)
        lock_slot(ledger, free_slot, F_OFD_SETLK, F_WRLCK);
    return true;
}

int admit(const struct budget *budget, long long bytes)
{
    int ledger =
        budget->jobs > 0 ? shm_open(ledger_name(budget->work), O_RDWR | O_CREAT, 0600) : -1;
    if (ledger < 0)
        return -1;
    lock_slot(ledger, GATE, F_OFD_SETLKW, F_WRLCK);
    while (!try_reserve(ledger, budget, bytes))
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    lock_slot(ledger, GATE, F_OFD_SETLK, F_UNLCK);
    return ledger;
}

void admit_release(int ticket)
{
    if (ticket >= 0)
        close(ticket);
}

void admit_forget(const char *work)
{
    shm_unlink(ledger_name(work));
}
