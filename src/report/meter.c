#include "report/meter.h"

#include "base/units.h"
#include "os/process.h"

#include <stdlib.h>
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

void meter_expect(struct meter *meter, const char *line)
{
    meter->cost_total += *line == '[' ? cost_of_line(meter->stage, line) : 0;
    /* Not the number of lines: Ninja drops some while a nested build has the console. */
    meter->expected_total = MAX(meter->expected_total, count_in(line).total);
}

void meter_read(struct meter *meter, const char *line)
{
    struct count count = count_in(line);
    if (!count.total)
        return;
    if (!meter->total || count.done < meter->done) /* a nested build counts from one again */
        meter->counting_since = meter->total ? clock_seconds() : meter->started;
    if (meter->expected_total)
        meter->cost_done += cost_of_line(meter->stage, line);
    meter->done = count.done;
    meter->total = count.total;
}

double meter_share(const struct meter *meter)
{
    if (!meter->total)
        return -1;
    /* Ninja's total shrinks a little when a generated file turns out unchanged. */
    bool weighed =
        meter->counting_since == meter->started && meter->total <= meter->expected_total &&
        meter->total >= meter->expected_total / 2 && meter->cost_done < meter->cost_total;
    return weighed ? meter->cost_done / meter->cost_total
                   : (double)meter->done / (double)meter->total;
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
