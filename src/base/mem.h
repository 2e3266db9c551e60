/* Memory that lives as long as the process.
 *
 * Every step of a build is a process of its own, so one arena serves all of llboot: unless a
 * header says otherwise, what a function returns stays valid until exit and is never freed.
 * Loops that run for hours, or over large inputs, use a scope, reuse a buffer or call mem_free().
 */
#ifndef LLBOOT_BASE_MEM_H
#define LLBOOT_BASE_MEM_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed. Like the rest, it ends the process when memory runs out. */
void *mem_alloc(size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *data, size_t size) __attribute__((returns_nonnull));
void mem_free(void *data);

/* Zeroed, and the same memory in every process that is forked later. It cannot be freed. */
void *mem_shared(size_t size) __attribute__((returns_nonnull));

/* Hands an object that a library allocated over to the arena, and returns it. */
void *mem_adopt(void *object, void (*release)(void *object));

/* Frees all that was allocated since the scope began, unless that was under mem_keep(). What is
 * older stays, even if it has grown. Scopes nest. */
void *mem_scope_begin(void);
void mem_scope_end(void *scope);
/* While this is on, new memory outlives every scope. Returns what it was before. */
bool mem_keep(bool on);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEW(type) ((type *)mem_alloc(sizeof(type)))

/* A growing array; all zeros is an empty one. */
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed element and yields its address, which holds until the next append. */
#define LIST_ADD(list)                                                                             \
    ((list).items = mem_extend((list).items, (list).count, &(list).capacity,                       \
                               sizeof(__typeof__(*(list).items))),                                 \
     &(list).items[(list).count++])

#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         (item) && (item) < (list).items + (list).count; (item)++)

/* For LIST_ADD: zeroes element `count` and the one after it, which ends a list of pointers. */
void *mem_extend(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif
