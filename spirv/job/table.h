/* An open-addressed hash table from hashes to nonzero values. Callers compare the candidates themselves, so one table
 * serves every kind of key. It cannot be iterated, which keeps hash order out of the output. */
#ifndef SPIRV_JOB_TABLE_H
#define SPIRV_JOB_TABLE_H

#include "spirv/job/arena.h"

#include <assert.h>

typedef struct TableEntry {
    uint32_t hash;
    uint32_t value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    uint32_t mask;
    uint32_t count;
} Table;

typedef struct Probe {
    uint32_t hash;
    uint32_t at;
} Probe;

static inline uint32_t hash_mix(uint32_t hash, uint32_t word)
{
    uint64_t product = (uint64_t)(hash ^ word ^ 0x5bd1e995U) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(product >> 32) ^ (hash << 7);
}

static inline uint32_t hash_words(uint32_t hash, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

uint32_t hash_text(const char *text);

static inline Probe table_probe(uint32_t hash)
{
    return (Probe){hash, hash};
}

/* The next value that was added under the probe's hash, or 0. */
static inline uint32_t table_next(const Table *table, Probe *probe)
{
    if (!table->entries)
        return 0;
    for (;;) {
        TableEntry entry = table->entries[probe->at++ & table->mask];
        if (!entry.value || entry.hash == probe->hash)
            return entry.value;
    }
}

/* Makes the next table_next() find `value` in place of the one that the probe has just returned. */
static inline void table_update(Table *table, const Probe *probe, uint32_t value)
{
    assert(table->entries);
    table->entries[(probe->at - 1) & table->mask].value = value;
}

/* Makes room for `count` values in all, which spares the table its smaller sizes. */
void table_reserve(Arena *arena, Table *table, uint32_t count);
void table_add(Arena *arena, Table *table, uint32_t hash, uint32_t value);

static inline bool table_is_full(const Table *table)
{
    return table->count * 2 >= table->mask;
}

/* The same as table_add(), in the gap at which table_next() has just returned 0. */
static inline void table_add_at(Arena *arena, Table *table, const Probe *probe, uint32_t value)
{
    if (!table->entries || table_is_full(table)) {
        table_add(arena, table, probe->hash, value);
        return;
    }
    table->entries[(probe->at - 1) & table->mask] = (TableEntry){probe->hash, value};
    table->count++;
}

#endif
