/* The modules under a folder, with just enough of each in memory to tell which few may hold an instruction. */
#ifndef CLIENTS_SYMBOLS_CATALOG_H
#define CLIENTS_SYMBOLS_CATALOG_H

#include "base/problem.h"

#include <stdint.h>
#include <uv.h>

typedef struct CatalogEntry {
    char *path;
    uint64_t size;
    uint64_t inode;
    uv_timespec_t modified;
    uint64_t *filter; /* a Bloom filter of its instructions; NULL if it could not be read as a module */
    size_t filter_words;
} CatalogEntry;

/* Set the folder, and zero the rest. */
typedef struct Catalog {
    const char *folder;
    CatalogEntry *entries; /* in the order of their paths */
    size_t count;
    uint64_t version; /* changes with the entries */
} Catalog;

/* Reads the *.spv files that are new or have changed, and warns of any that is no module. Returns false if a folder
 * cannot be read, but lists what it can. */
bool catalog_refresh(Catalog *catalog, Problem *problem);

/* `hash` is from quote_hash(). */
bool entry_may_hold(const CatalogEntry *entry, uint32_t hash);

void catalog_free(Catalog *catalog);

#endif
