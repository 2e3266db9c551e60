#include "steps/edits.h"

#include "base/text.h"

#include <time.h>
#include <unistd.h>

const char *edits_date(void)
{
    static char date[32];
    if (!*date)
        strftime(date, sizeof date, "%F-%H%M%S", localtime(&(time_t){time(NULL)}));
    return text_format("%s-%d", date, getpid());
}
