/* A YAML document as a tree. Scalars stay text, so 8.0 is never 8, and keep their line. */
#ifndef LLBOOT_BASE_NODE_H
#define LLBOOT_BASE_NODE_H

#include "base/diag.h"

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    const char *place; /* FILE:LINE */
    const char *key;   /* in a map */
    const char *text;  /* of a scalar; NULL for YAML's null */
    LIST_OF(struct node) children;
};

/* A NUL must follow `bytes`. An empty document is an empty map. NULL on an error. */
const struct node *node_parse(const char *name, const char *bytes, size_t length,
                              struct diag *diag);

/* These accept NULL, and give NULL or an empty list for what is absent. */
const struct node *node_get(const struct node *map, const char *key);
const char *node_text(const struct node *map, const char *key);
/* The items of a list, or the words of a scalar. */
struct strings node_words(const struct node *map, const char *key);
struct strings node_keys(const struct node *map);

#endif
