#include "base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Each block is its own malloc, so that sanitizers see its bounds. */
struct block {
    struct block *previous, *next;
};
_Static_assert(sizeof(struct block) == 2 * sizeof(void *), "keeps malloc's alignment");

static struct block arena = {&arena, &arena};

static _Noreturn void run_out(void)
{
    fputs("llboot: error: out of memory\n", stderr);
    exit(1);
}

static void *link_block(struct block *block)
{
    if (!block)
        run_out();
    *block = (struct block){&arena, arena.next};
    arena.next->previous = block;
    arena.next = block;
    return block + 1;
}

static struct block *unlink_block(void *data)
{
    if (!data)
        return NULL;
    struct block *block = (struct block *)data - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    return block;
}

void *mem_alloc(size_t size)
{
    return link_block(calloc(1, sizeof(struct block) + size));
}

void *mem_resize(void *block, size_t size)
{
    return link_block(realloc(unlink_block(block), sizeof(struct block) + size));
}

void mem_free(void *block)
{
    free(unlink_block(block));
}

void *mem_shared(size_t size)
{
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        run_out();
    return block;
}

void *mem_adopt(void *object)
{
    *NEW(void *) = object;
    return object;
}

void *mem_extend(void *items, size_t count, size_t *capacity, size_t size)
{
    if (!items || count + 2 > *capacity) {
        *capacity = count + count / 2 + 8;
        items = mem_resize(items, *capacity * size);
    }
    memset((char *)items + count * size, 0, 2 * size);
    return items;
}
