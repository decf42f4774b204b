#include "spirv/job/arena.h"

#include "base/os/pages.h"
#include "spirv/job/job.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ARENA_IS_CHECKED
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* A test makes this 0, so that each allocation asks for memory of its own, and can be refused. */
#ifndef LARGEST_CHUNK_SIZE
#define LARGEST_CHUNK_SIZE (8 << 20)
#endif

enum {
    FIRST_CHUNK_SIZE = 256 << 10,
    FIRST_CAPACITY = 4,
    SHORT_RUN = 16,
};

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char data[];
};

static ArenaChunk *new_chunk(Arena *arena, size_t needed)
{
    size_t size = arena->current ? (sizeof(ArenaChunk) + arena->current->size) * 2 : FIRST_CHUNK_SIZE;
    if (size > LARGEST_CHUNK_SIZE)
        size = LARGEST_CHUNK_SIZE;
    if (size < sizeof(ArenaChunk) + needed)
        size = sizeof(ArenaChunk) + needed;
    Job *job = arena->job;
    if (job->memory_limit && (uint64_t)job->memory_held + size > job->memory_limit)
        job_fail(job, FAILURE_MEMORY, "memory-limit", NO_WORD_OFFSET, "the job needs more than its limit of %zu bytes",
                 job->memory_limit);
    if (needed >= PTRDIFF_MAX)
        job_fail(job, FAILURE_MEMORY, "out-of-memory", NO_WORD_OFFSET, "an array is too large for the address space");
    if (!job->memory_limit || job->memory_held + pages_round_up(size) <= job->memory_limit)
        size = pages_round_up(size);
    ArenaChunk *chunk = pages_allocate(size);
    if (!chunk)
        job_fail(job, FAILURE_MEMORY, "out-of-memory", NO_WORD_OFFSET, "the system refused %zu more bytes", size);
    chunk->size = size - sizeof *chunk;
    job->memory_held += chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
    return chunk;
}

static ArenaChunk **first_spare(Arena *arena)
{
    return arena->current ? &arena->current->next : &arena->first;
}

static ArenaChunk *take_spare(Arena *arena, size_t needed)
{
    ArenaChunk **link = first_spare(arena);
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    ArenaChunk *chunk = *link;
    if (chunk)
        *link = chunk->next;
    return chunk;
}

/* What one stage needed as scratch then serves the code that later ones make, and is likely to be in the cache. */
void arena_advance(Arena *arena, size_t needed)
{
    Job *job = arena->job;
    ArenaChunk *chunk = take_spare(arena, needed);
    if (!chunk) /* not its first, which it will soon want again */
        chunk = take_spare(arena == &job->arena ? &job->scratch : &job->arena,
                           needed > FIRST_CHUNK_SIZE ? needed : FIRST_CHUNK_SIZE);
    if (!chunk)
        chunk = new_chunk(arena, needed);
    ArenaChunk **link = first_spare(arena);
    chunk->next = *link;
    *link = chunk;
    arena->current = chunk;
    arena->cursor = chunk->data;
    arena->end = chunk->data + chunk->size;
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc_raw(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

const char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    char text[MESSAGE_SIZE];
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyzer does not see the va_start of the caller */
    (void)vsnprintf(text, sizeof text, format, arguments);
    return arena_copy(arena, text, strlen(text) + 1);
}

const char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->current, arena->cursor};
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    for (ArenaChunk *chunk = mark.chunk; chunk != arena->current;) {
        chunk = chunk ? chunk->next : arena->first;
        ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
    }
    arena->current = mark.chunk;
    arena->cursor = mark.cursor;
    arena->end = mark.chunk ? mark.chunk->data + mark.chunk->size : NULL;
    ASAN_POISON_MEMORY_REGION(arena->cursor, (size_t)(arena->end - arena->cursor));
}

static ArenaChunk *chunk_after(const ArenaChunk *chunk, ArenaMark end)
{
    return chunk == end.chunk ? NULL : chunk->next;
}

static size_t bytes_before(const ArenaChunk *chunk, ArenaMark end)
{
    return chunk == end.chunk ? (size_t)(end.cursor - chunk->data) : chunk->size;
}

ArenaImage arena_save(const Arena *arena, Arena *storage)
{
    ArenaMark end = arena_mark(arena);
    assert(end.chunk);
    size_t total = 0;
    for (const ArenaChunk *chunk = arena->first; chunk; chunk = chunk_after(chunk, end))
        total += bytes_before(chunk, end);
    char *out = arena_alloc_raw(storage, total);
    ArenaImage image = {end, out};
    for (const ArenaChunk *chunk = arena->first; chunk; chunk = chunk_after(chunk, end)) {
        ASAN_UNPOISON_MEMORY_REGION(chunk->data, bytes_before(chunk, end));
        memcpy(out, chunk->data, bytes_before(chunk, end));
        out += bytes_before(chunk, end);
    }
    return image;
}

void arena_restore(Arena *arena, ArenaImage image)
{
    arena_rewind(arena, image.end);
    const char *in = image.bytes;
    for (ArenaChunk *chunk = arena->first; chunk; chunk = chunk_after(chunk, image.end)) {
        memcpy(chunk->data, in, bytes_before(chunk, image.end));
        in += bytes_before(chunk, image.end);
    }
}

void arena_reset(Arena *arena, size_t retained)
{
    arena_rewind(arena, (ArenaMark){0});
    for (ArenaChunk **link = &arena->first; *link;) {
        ArenaChunk *chunk = *link;
        if (chunk->size <= retained) {
            retained -= chunk->size;
            link = &chunk->next;
        } else {
            *link = chunk->next;
            arena->job->memory_held -= chunk->size;
            free(chunk);
        }
    }
}

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : FIRST_CAPACITY;
    if (grown < needed)
        grown = needed;
    if (grown > UINT32_MAX)
        job_fail(arena->job, FAILURE_MEMORY, "out-of-memory", NO_WORD_OFFSET, "an array passed 2^32 items");
    void *copy = arena_alloc_raw(arena, array_bytes((size_t)grown, item_size));
    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return copy;
}

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void merge_runs(uint64_t *keys, size_t middle, size_t count, uint64_t *buffer)
{
    if (keys[middle - 1] <= keys[middle])
        return;
    memcpy(buffer, keys, middle * sizeof *keys);
    for (size_t left = 0, right = middle, out = 0; left < middle; out++)
        keys[out] = right < count && keys[right] < buffer[left] ? keys[right++] : buffer[left++];
}

void sort_keys(Arena *scratch, uint64_t *keys, uint32_t count)
{
    for (size_t start = 0; start < count; start += SHORT_RUN)
        insertion_sort(keys + start, count - start < SHORT_RUN ? count - start : SHORT_RUN);
    if (count <= SHORT_RUN)
        return;
    ArenaMark mark = arena_mark(scratch);
    uint64_t *buffer = arena_alloc_raw(scratch, count * sizeof *keys);
    for (size_t run = SHORT_RUN; run < count; run *= 2) {
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge_runs(keys + start, run, count - start < 2 * run ? count - start : 2 * run, buffer);
    }
    arena_rewind(scratch, mark);
}
