/* The program that admits one of lit's workers to the build's budget, test by test.
 *
 * It reads a byte when a test wants to start, answers with one when it may, and reads another when
 * the test has ended. */
#ifndef LLBOOT_STEPS_TEST_SLOT_H
#define LLBOOT_STEPS_TEST_SLOT_H

#include "engine/budget.h"

#define SLOT_NAME "llboot-slot"

/* The program to start, and then its argument vector. It holds while this process lives. */
struct strings slot_command(const struct budget *budget, const char *name);
int slot_main(struct strings arguments);

#endif
