/* Bump allocation, and the growable array that lives on it. Nothing is freed by itself: an arena is rewound. */
#ifndef SPIRV_JOB_ARENA_H
#define SPIRV_JOB_ARENA_H

#include "base/macros.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_IS_CHECKED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_IS_CHECKED
#endif
#endif

/* Under AddressSanitizer each allocation is followed by a poisoned gap, or the arena would hide overruns. */
#ifdef ARENA_IS_CHECKED
#include <sanitizer/asan_interface.h>
#define ARENA_GAP 16
#else
#define ARENA_GAP 0
#endif

typedef struct ArenaChunk ArenaChunk;
typedef struct Job Job;

typedef struct Arena {
    Job *job; /* fails when memory runs out, so that no caller has to check */
    ArenaChunk *first;
    ArenaChunk *current;
    char *cursor;
    char *end;
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *cursor;
} ArenaMark;

/* Moves on to a chunk that has room for `needed` bytes. */
void arena_advance(Arena *arena, size_t needed);

static inline void *arena_alloc_raw(Arena *arena, size_t size)
{
    const size_t alignment = 8;
    size_t padded = (size + ARENA_GAP + alignment - 1) & ~(alignment - 1);
    if (padded >= (size_t)(arena->end - arena->cursor))
        arena_advance(arena, padded);
    char *start = arena->cursor;
    arena->cursor += padded;
#ifdef ARENA_IS_CHECKED
    ASAN_UNPOISON_MEMORY_REGION(start, size);
#endif
    return start;
}

/* Zeroed. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

/* The size of an array. Where size_t has 32 bits the product may not fit, and it is then a size that no arena gives. */
static inline size_t array_bytes(size_t count, size_t item_size)
{
    return count > PTRDIFF_MAX / item_size ? PTRDIFF_MAX : count * item_size;
}

void *arena_copy(Arena *arena, const void *data, size_t size);

/* Both cut the text to fit MESSAGE_SIZE. */
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *arena_vformat(Arena *arena, const char *format, va_list arguments) VPRINTF_LIKE(2);

ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);

/* A copy of all that an arena holds. It is put back at the same addresses, so the pointers in it stay right. */
typedef struct ArenaImage {
    ArenaMark end;
    const char *bytes;
} ArenaImage;

/* The arena may not be rewound to before this point while the image is wanted. */
ArenaImage arena_save(const Arena *arena, Arena *storage);
void arena_restore(Arena *arena, ArenaImage image);

/* Empties the arena, and keeps at most `retained` bytes of its memory for the next job. */
void arena_reset(Arena *arena, size_t retained);

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): the arguments are types and names

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, array_bytes((size_t)(count), sizeof(Type))))

#define VEC(Type)                                                                                                      \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count;                                                                                                \
        uint32_t capacity;                                                                                             \
    }

/* Returns a copy of `items` with room for at least `needed`, and updates `capacity`. The new part is not zeroed. */
void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, uint64_t needed, size_t item_size);

#define vec_reserve(arena, vec, extra)                                                                                 \
    ((uint64_t)(vec).count + (extra) > (vec).capacity                                                                  \
         ? (void)((vec).items = arena_grow(arena, (vec).items, &(vec).capacity, (uint64_t)(vec).count + (extra),       \
                                           sizeof *(vec).items))                                                       \
         : (void)0)

/* The item must not depend on the array's own count. */
#define vec_push(arena, vec, ...) (vec_reserve(arena, vec, 1), (vec).items[(vec).count++] = (__VA_ARGS__))
#define vec_pop(vec) ((vec).items[--(vec).count])
#define vec_last(vec) ((vec).items[(vec).count - 1])

/* Visits the pointers that an array holds when the loop starts. The array may grow meanwhile. */
#define for_each(Type, item, vec)                                                                                      \
    for (Type *item = NULL, **item##_at = (vec).items, **item##_end = item##_at ? item##_at + (vec).count : NULL;      \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)

// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

typedef VEC(uint32_t) Words;

/* Sorts in ascending order. */
void sort_keys(Arena *scratch, uint64_t *keys, uint32_t count);

#endif
