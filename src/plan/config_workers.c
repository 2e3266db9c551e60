/* The recipe's list of distcc workers. */
#include "plan/config.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static long number_after(const char *word, char mark, long otherwise)
{
    return strchr(word, mark) ? strtol(strchr(word, mark) + 1, NULL, 10) : otherwise;
}

/* distcc takes the port and the jobs in either order. NULL if it is no worker. */
static const char *read_worker(const char *word, long usual_jobs)
{
    static const char form[] = "[[:alnum:]]*([[:alnum:]._-])"
                               "@(?(:+([0-9]))?(/+([0-9]))|/+([0-9]):+([0-9]))";
    long port = number_after(word, ':', WORKER_PORT), jobs = number_after(word, '/', usual_jobs);
    if (fnmatch(form, word, FNM_EXTMATCH) != 0 || port < 1 || port > LAST_PORT || jobs < 1 ||
        jobs > MAX_JOBS)
        return NULL;
    return text_format("%.*s:%ld/%ld", (int)strcspn(word, ":/"), word, port,
                       MIN(jobs, MOST_DISTCC_JOBS));
}

void resolve_workers(struct config *config, struct diag *diag)
{
    struct strings words = recipe_list(config->recipe, OPT_DISTCC);
    LIST_EACH (word, words) {
        const char *lower = text_lower(*word), *worker = read_worker(*word, config->jobs);
        bool is_choice = strings_have(STRINGS("auto", "none", "off", "no", "false"), lower);
        if (is_choice && words.count == 1) {
            config->workers_from_slurm = text_equal(lower, "auto");
        } else if (worker && !is_choice && !strings_have(STRINGS("on", "yes", "true"), lower)) {
            strings_add_once(&config->workers, worker);
        } else {
            diag_error(diag, recipe_place(config->recipe, OPT_DISTCC), "'%s' is not a worker",
                       *word);
            diag_remedy(diag, "list them as HOST[:PORT][/JOBS], or write only auto or none");
        }
    }
}
