#include "base/facts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

int version_compare(const char *a, const char *b)
{
    while (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
        char *rest_a, *rest_b;
        long part_a = strtol(a, &rest_a, 10), part_b = strtol(b, &rest_b, 10);
        if (part_a != part_b)
            return part_a < part_b ? -1 : 1;
        a = rest_a + (*rest_a == '.');
        b = rest_b + (*rest_b == '.');
    }
    return 0;
}

int version_major(const char *version)
{
    return (int)strtol(version, NULL, 10);
}

bool facts_is_comparison(const char *term)
{
    return fnmatch("@(llvm|cores|ptxas|hostname-length)@(<|<=|=|==|>=|>)[0-9]*([0-9.])", term,
                   FNM_EXTMATCH) == 0;
}

static const char *quantity_in(const struct facts *facts, const char *term)
{
    if (text_starts(term, "llvm"))
        return facts->llvm;
    size_t length = strcspn(term, "<=>");
    LIST_EACH (word, facts->words)
        if (strncmp(*word, term, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    return NULL;
}

static bool holds(const struct facts *facts, const char *term)
{
    if (facts_is_comparison(term)) {
        const char *quantity = quantity_in(facts, term);
        return quantity &&
               strchr(term, "<=>"[version_compare(quantity, strpbrk(term, "0123456789")) + 1]);
    }
    const char *negated = text_after(term, "no-");
    return negated ? !strings_have(facts->words, negated) : strings_have(facts->words, term);
}

bool facts_hold(const struct facts *facts, struct strings terms)
{
    LIST_EACH (term, terms)
        if (!holds(facts, *term))
            return false;
    return true;
}

const char *facts_unknown_term(struct strings terms, struct strings words)
{
    LIST_EACH (term, terms)
        if (!facts_is_comparison(*term) &&
            !strings_match(words, text_starts(*term, "no-") ? text_after(*term, "no-") : *term))
            return *term;
    return NULL;
}
