#include "report/meter.h"

#include "base/units.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { GUESS_AFTER_SECONDS = 20 };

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
static bool is_nested(const struct meter *meter, struct count count)
{
    return meter->total &&
           (count.done < meter->done || count.total > meter->total + meter->total / 10);
}

/* The commands whose lines Ninja dropped count as average ones of those that were left. */
static void weigh(struct meter *meter, struct count count, const char *line)
{
    long dropped = count.done - meter->done - 1;
    if (dropped > 0)
        meter->cost_done += MAX(0, meter->cost_total - meter->cost_done - meter->cost_of_runtimes) *
                            (double)dropped / (double)(count.total - meter->done);
    double cost = cost_of(meter, line);
    meter->cost_done += cost;
    meter->nested_cost = builds_runtimes(line) ? cost : 0;
    meter->nested_share = 0;
    meter->cost_of_runtimes -= meter->nested_cost;
}

void meter_read(struct meter *meter, const char *line)
{
    struct count count = count_in(line);
    if (!count.total)
        return;
    if (is_weighed(meter) && is_nested(meter, count)) {
        meter->nested_share = MAX(meter->nested_share, (double)count.done / (double)count.total);
        return;
    }
    if (!meter->total || count.done < meter->done) /* a step may count several things in turn */
        meter->counting_since = meter->total ? clock_seconds() : meter->started;
    if (is_weighed(meter))
        weigh(meter, count, line);
    meter->done = count.done;
    meter->total = count.total;
}

double meter_share(const struct meter *meter)
{
    if (!meter->total)
        return -1;
    double cost_done = meter->cost_done - meter->nested_cost * (1 - meter->nested_share);
    /* Ninja's total shrinks when a generated file turns out unchanged. */
    bool weighed = is_weighed(meter) && meter->total >= meter->expected_total / 2 &&
                   cost_done < meter->cost_total;
    return weighed ? cost_done / meter->cost_total : (double)meter->done / (double)meter->total;
}

const char *meter_text(const struct meter *meter)
{
    double now = clock_seconds();
    struct buffer text = {0};
    if (meter->total)
        buffer_format(&text, "%ld of %ld done, ", meter->done, meter->total);
    buffer_format(&text, "%s so far", duration_text(now - meter->started));
    double counted = now - meter->counting_since, share = meter_share(meter);
    if (share > 0 && share < 1 && counted > GUESS_AFTER_SECONDS)
        buffer_format(&text, ", about %s left", duration_text(counted / share - counted));
    return text.data;
}
