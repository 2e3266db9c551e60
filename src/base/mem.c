#include "base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Each block is its own malloc, so that sanitizers see its bounds. The newest comes first. */
struct block {
    _Alignas(max_align_t) struct block *previous;
    struct block *next;
    void (*release)(void *object); /* if the block holds a pointer to an adopted object */
};

static struct block arena = {&arena, &arena};
static bool keeping;

static _Noreturn void run_out(void)
{
    fputs("llboot: error: out of memory\n", stderr);
    exit(1);
}

static struct block *block_of(void *data)
{
    return (struct block *)data - 1;
}

static void *link_block(struct block *block)
{
    if (!block)
        run_out();
    block->previous->next = block->next->previous = block;
    return block + 1;
}

static void *add_block(struct block *block)
{
    struct block *before = keeping ? arena.previous : &arena;
    if (block)
        *block = (struct block){before, before->next};
    return link_block(block);
}

void *mem_alloc(size_t size)
{
    return add_block(calloc(1, sizeof(struct block) + size));
}

void *mem_resize(void *data, size_t size)
{
    size += sizeof(struct block);
    return data ? link_block(realloc(block_of(data), size)) : add_block(malloc(size));
}

void mem_free(void *data)
{
    if (!data)
        return;
    struct block *block = block_of(data);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    if (block->release)
        block->release(*(void **)data);
    free(block);
}

void *mem_scope_begin(void)
{
    bool was_keeping = mem_keep(false);
    void *scope = mem_alloc(1);
    mem_keep(was_keeping);
    return scope;
}

void mem_scope_end(void *scope)
{
    for (struct block *block = arena.next, *next; block != block_of(scope); block = next) {
        next = block->next;
        mem_free(block + 1);
    }
    mem_free(scope);
}

bool mem_keep(bool on)
{
    bool before = keeping;
    keeping = on;
    return before;
}

void *mem_shared(size_t size)
{
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        run_out();
    return block;
}

void *mem_adopt(void *object, void (*release)(void *object))
{
    void **holder = NEW(void *);
    *holder = object;
    block_of((void *)holder)->release = release;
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
