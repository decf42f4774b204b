/* The index of an output folder, from each variant to its files. docs/reference/build.md has the format. Engines read
 * it, the next build learns from it what is up to date, and a later one may take it for a baseline. */
#ifndef CLIENTS_BUILD_INDEX_H
#define CLIENTS_BUILD_INDEX_H

#include "clients/manifest/manifest.h"

enum {
    INDEX_VERSION = 1,
};

/* What it does not have is NULL. One that is not ok may have the files of its last good build. */
typedef struct VariantRecord {
    const Variant *variant; /* NULL in an index that was read */
    const char *name;
    bool is_ok;
    const char *module; /* these three are relative to the index */
    const char *twin;
    const char *layout;
    const char *code_hash;
    const char *layout_hash;
    const char *key;      /* of all that it was made from, if that is known */
    const char *warnings; /* the key of its diagnostics in the cache */
    uint32_t instructions;
    uint32_t bytes; /* of the module */
} VariantRecord;

typedef struct ListedFile {
    const char *path;
    const char *hash;
    size_t bytes;
} ListedFile;

/* All zeroes is empty. */
typedef struct BuildIndex {
    const char *manifest; /* relative to the index */
    VariantRecord *records;
    size_t record_count;
    ListedFile *files;
    size_t file_count;
    MemoryRegion memory;
} BuildIndex;

typedef enum IndexReading {
    INDEX_READ,
    INDEX_DAMAGED, /* it begins as ours do */
    INDEX_NEWER,
    INDEX_FOREIGN,
} IndexReading;

IndexReading index_read(Span text, BuildIndex *index);
void index_write(Buffer *out, const BuildIndex *index);
void index_free(BuildIndex *index);

/* For an index that was read. NULL if there is none. */
const VariantRecord *index_record(const BuildIndex *index, const char *name);
const ListedFile *index_file(const BuildIndex *index, const char *path);

void sort_listed_files(ListedFile *files, size_t count);

/* Gives the record copies of its strings. */
void record_keep(VariantRecord *record, MemoryRegion *memory);

/* Whether the path is relative and cannot lead upwards, as all in an index must be. */
bool is_inner_path(const char *path);

#endif
