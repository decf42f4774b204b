#include "spirv/job/table.h"

enum {
    FIRST_SIZE = 64,
};

uint32_t hash_text(const char *text)
{
    uint32_t hash = 0;
    for (; *text; text++)
        hash = hash_mix(hash, (unsigned char)*text);
    return hash;
}

static void place(Table *table, TableEntry entry)
{
    uint32_t at = entry.hash;
    while (table->entries[at & table->mask].value)
        at++;
    table->entries[at & table->mask] = entry;
}

void table_reserve(Arena *arena, Table *table, uint32_t count)
{
    Table old = *table;
    uint64_t size = FIRST_SIZE;
    while (size < 2 * (uint64_t)count)
        size *= 2;
    if (size - 1 <= old.mask)
        return;
    table->entries = NEW_ARRAY(arena, TableEntry, size);
    table->mask = (uint32_t)(size - 1);
    for (size_t i = 0; old.entries && i <= old.mask; i++) {
        if (old.entries[i].value)
            place(table, old.entries[i]);
    }
}

void table_add(Arena *arena, Table *table, uint32_t hash, uint32_t value)
{
    if (table_is_full(table))
        table_reserve(arena, table, 4 * table->count);
    place(table, (TableEntry){hash, value});
    table->count++;
}
