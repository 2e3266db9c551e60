/* A step's list of independent pieces of work, done by several processes at once. */
#ifndef LLBOOT_ENGINE_FAN_OUT_H
#define LLBOOT_ENGINE_FAN_OUT_H

#include "base/diag.h"

/* It starts a line in the step's log, for a replay. */
#define PIECES_MARK "CPU seconds of each piece:"

typedef bool piece_of_work(const void *context, size_t index, struct diag *diag);

/* Calls `work` for each index below `count`, in a child process: only files and mem_shared() carry
 * results back. Shows progress and the children's messages. False if a piece failed. */
bool fan_out(size_t count, long jobs, piece_of_work *work, const void *context);

/* The same with no progress, for a command whose output is a result. */
bool fan_out_quietly(size_t count, long jobs, piece_of_work *work, const void *context);

#endif
