#include "report/meter.h"

#include "base/units.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { GUESS_AFTER_SECONDS = 20, RECENT_SECONDS = 30 };

/* Until the finished commands outweigh it, this much work counts as done at the usual speed. */
#define USUAL_COST 200.0
#define USUAL_SECONDS 80.0

struct count {
    long done, total; /* the total is 0 for a line that does not count */
};

static struct count count_in(const char *line)
{
    if (*line != '[')
        return (struct count){0};
    char *end;
    long done = strtol(line + 1, &end, 10);
    long total = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    return *end == ']' && total > 0 ? (struct count){done, total} : (struct count){0};
}

static bool builds_runtimes(const char *line)
{
    return strstr(line, "Performing build step for 'runtimes") != NULL;
}

static double cost_of(const struct meter *meter, const char *line)
{
    if (!builds_runtimes(line))
        return cost_of_line(meter->stage, line);
    double cost = 0;
    LIST_EACH (runtime, meter->stage.runtimes)
        cost += cost_of_line(meter->stage, text_format("%s %s", *runtime, line));
    return cost;
}

void meter_expect(struct meter *meter, const char *line)
{
    double cost = *line == '[' ? cost_of(meter, line) : 0;
    meter->cost_total += cost;
    meter->cost_of_runtimes += builds_runtimes(line) ? cost : 0;
    /* Not the number of lines: Ninja drops some while a nested build has the console. */
    meter->expected_total = MAX(meter->expected_total, count_in(line).total);
}

/* A dry run that ends at "Re-running CMake" has listed nothing. */
static bool is_weighed(const struct meter *meter)
{
    return meter->expected_total > 1;
}

/* A stage's own count never goes back, and its total hardly grows. */
static bool is_nested(struct meter *meter, struct count count)
{
    bool nested = is_weighed(meter) && meter->total && count.total != meter->expected_total &&
                  (count.done < meter->done || count.total > meter->total + meter->total / 10 ||
                   count.total == meter->nested_total);
    meter->nested_total = nested ? count.total : 0;
    return nested;
}

/* The commands whose lines Ninja dropped count as average ones of those that were left. */
static void weigh(struct meter *meter, struct count count, const char *line)
{
    long dropped = count.done - meter->done - 1;
    if (dropped > 0)
        meter->cost_done += MAX(0, meter->cost_total - meter->cost_done - meter->cost_of_runtimes -
                                       meter->nested_cost) *
                            (double)dropped / (double)(count.total - meter->done);
    double cost = cost_of(meter, line);
    meter->cost_done += meter->nested_cost + (builds_runtimes(line) ? 0 : cost);
    meter->nested_cost = builds_runtimes(line) ? cost : 0;
    meter->cost_of_runtimes -= meter->nested_cost;
}

void meter_read(struct meter *meter, const char *line)
{
    struct count count = count_in(line);
    if (!count.total || is_nested(meter, count))
        return;
    if (!meter->total || count.done < meter->done) /* a step may count several things in turn */
        meter->counting_since = meter->total ? clock_seconds() : meter->started;
    if (is_weighed(meter))
        weigh(meter, count, line);
    meter->done = count.done;
    meter->total = count.total;
}

void meter_note_cpu(struct meter *meter, double finished_seconds, double running_seconds,
                    double now)
{
    double all = finished_seconds + running_seconds,
           passed = now - MAX(meter->noted, meter->started);
    meter->recent_cores = (meter->recent_cores * RECENT_SECONDS + all - meter->cpu_seconds) /
                          (RECENT_SECONDS + passed);
    meter->cpu_seconds = all;
    meter->noted = now;
    /* While a nested build has the console, commands finish with no line. */
    if (meter->nested_cost == 0 || meter->seconds_per_cost == 0)
        meter->seconds_per_cost =
            (finished_seconds + USUAL_SECONDS) / (meter->cost_done + USUAL_COST);
    if (meter->nested_cost == 0)
        meter->seconds_before = finished_seconds;
}

/* Ninja's total shrinks when a generated file turns out unchanged, and does not say by which
 * commands. */
static double cost_unfinished(const struct meter *meter)
{
    if (!is_weighed(meter) || meter->done >= meter->expected_total)
        return 0;
    return (meter->cost_total - meter->cost_done) * (double)(meter->total - meter->done) /
           (double)(meter->expected_total - meter->done);
}

static double cost_left(const struct meter *meter)
{
    double under_way = meter->seconds_per_cost > 0
                           ? (meter->cpu_seconds - meter->seconds_before) / meter->seconds_per_cost
                           : 0;
    double unfinished = cost_unfinished(meter);
    return unfinished > 0 ? unfinished - under_way : 0;
}

double meter_share(const struct meter *meter)
{
    if (!meter->total)
        return -1;
    double left = cost_left(meter);
    return left > 0 ? 1 - left / (meter->cost_done + cost_unfinished(meter))
                    : (double)meter->done / (double)meter->total;
}

double meter_seconds_left(const struct meter *meter, double now)
{
    double counted = now - meter->counting_since, share = meter_share(meter);
    if (share <= 0 || share >= 1 || counted <= GUESS_AFTER_SECONDS)
        return -1;
    /* TableGen and a boost keep cores from a stage at first, and CMake does later. */
    double cores = MAX(meter->recent_cores, meter->cpu_seconds / counted), left = cost_left(meter);
    return left > 0 && cores > 0 ? left * meter->seconds_per_cost / cores
                                 : counted / share - counted;
}

const char *meter_text(const struct meter *meter)
{
    double now = clock_seconds(), left = meter_seconds_left(meter, now);
    struct buffer text = {0};
    if (meter->total)
        buffer_format(&text, "%ld of %ld done, ", meter->done, meter->total);
    buffer_format(&text, "%s so far", duration_text(now - meter->started));
    if (left >= 0)
        buffer_format(&text, ", about %s left", duration_text(left));
    return text.data;
}
