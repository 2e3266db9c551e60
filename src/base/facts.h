/* Conditions, as the data files and known-failure lists write them. */
#ifndef LLBOOT_BASE_FACTS_H
#define LLBOOT_BASE_FACTS_H

#include "base/text.h"

struct facts {
    const char *llvm;     /* the version; NULL if unknown */
    struct strings words; /* such as root, x86_64, cores=2 */
};

/* Compares dotted numbers over the parts that both have, so 19.1.7 equals 19. */
int version_compare(const char *a, const char *b);
int version_major(const char *version);

/* Whether `term` has the form llvm=19, llvm>=18.1.6, cores<4 or ptxas>=13. */
bool facts_is_comparison(const char *term);
/* A term is such a comparison, a word, or no-WORD. What is unknown meets no comparison. */
bool facts_hold(const struct facts *facts, struct strings terms);

/* The first term that is no comparison and names none of `words`, which may be shell patterns. */
const char *facts_unknown_term(struct strings terms, struct strings words);

#endif
