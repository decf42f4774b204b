#include "clients/symbols/catalog.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/output/messages.h"
#include "opt/reports/quotes.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Two bytes for each instruction, and about one file in 200 is then read in vain. */
    INSTRUCTIONS_PER_WORD = 4,
    BITS_PER_INSTRUCTION = 4,
};

/* All the bits of one instruction are in one word. */
static uint64_t filter_bits(uint32_t hash)
{
    uint64_t mixed = hash * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = 0;
    for (int i = 0; i < BITS_PER_INSTRUCTION; i++, mixed <<= 6)
        bits |= UINT64_C(1) << (mixed >> 58);
    return bits;
}

bool entry_may_hold(const CatalogEntry *entry, uint32_t hash)
{
    uint64_t bits = filter_bits(hash);
    return entry->filter && (entry->filter[hash % entry->filter_words] & bits) == bits;
}

static void fill_filter(void *context, const uint32_t *hashes, size_t count)
{
    CatalogEntry *entry = context;
    entry->filter_words = count / INSTRUCTIONS_PER_WORD + 1;
    entry->filter = allocate(entry->filter_words * sizeof *entry->filter);
    for (size_t i = 0; i < count; i++)
        entry->filter[hashes[i] % entry->filter_words] |= filter_bits(hashes[i]);
}

static void read_entry(CatalogEntry *entry, Buffer *contents)
{
    int status = read_file(entry->path, contents);
    if (status < 0)
        print_line("spvopt: warning: cannot read %s: %s", entry->path, uv_strerror(status));
    else if (!hash_instructions(buffer_span(contents), fill_filter, entry))
        print_line("spvopt: warning: %s is not a SPIR-V module", entry->path);
}

static bool is_same_file(const CatalogEntry *a, const CatalogEntry *b)
{
    return strcmp(a->path, b->path) == 0 && a->size == b->size && a->inode == b->inode &&
           a->modified.tv_sec == b->modified.tv_sec && a->modified.tv_nsec == b->modified.tv_nsec;
}

static bool is_module_name(const char *name)
{
    return path_ends_with(name, ".spv");
}

/* Takes over `path`. */
static CatalogEntry entry_at(char *path)
{
    uv_stat_t status = {0};
    file_status(path, &status);
    return (CatalogEntry){.path = path, .size = status.st_size, .inode = status.st_ino, .modified = status.st_mtim};
}

bool catalog_refresh(Catalog *catalog, Problem *problem)
{
    StringList names = {0};
    bool is_readable = find_files(catalog->folder, NULL, is_module_name, &names, problem);
    Catalog fresh = {catalog->folder, allocate((names.count + 1) * sizeof(CatalogEntry)), names.count,
                     catalog->version};
    fresh.version += fresh.count != catalog->count;
    Buffer contents = {0};
    for (size_t i = 0, old = 0; i < names.count; i++) {
        CatalogEntry *entry = &fresh.entries[i];
        *entry = entry_at(path_join(catalog->folder, names.strings[i]));
        while (old < catalog->count && strcmp(catalog->entries[old].path, entry->path) < 0)
            old++;
        if (old < catalog->count && is_same_file(&catalog->entries[old], entry)) {
            entry->filter = catalog->entries[old].filter;
            entry->filter_words = catalog->entries[old].filter_words;
            catalog->entries[old].filter = NULL;
            continue;
        }
        fresh.version++;
        /* Reading a pipe would hold up the log. */
        if (!path_is_special(entry->path))
            read_entry(entry, &contents);
    }
    buffer_free(&contents);
    string_list_free(&names);
    catalog_free(catalog);
    *catalog = fresh;
    return is_readable;
}

void catalog_free(Catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        free(catalog->entries[i].path);
        free(catalog->entries[i].filter);
    }
    free(catalog->entries);
}
