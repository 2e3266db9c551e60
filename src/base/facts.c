#include "base/facts.h"

#include <ctype.h>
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

bool facts_is_version_term(const char *term)
{
    const char *relation = text_after(term, "llvm");
    size_t length = relation ? strspn(relation, "<=>") : 0;
    return length && isdigit((unsigned char)relation[length]) &&
           !relation[length + strspn(relation + length, "0123456789.")];
}

static bool holds(const struct facts *facts, const char *term)
{
    if (facts_is_version_term(term)) {
        if (!facts->llvm)
            return false;
        int order = version_compare(facts->llvm, strpbrk(term, "0123456789"));
        return strchr(term, "<=>"[order + 1]) != NULL;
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
