/* The folder that a build writes to. It owns the files that its index lists, and those in its journal, where each is
 * noted before it is written, so that a build that is killed leaves nothing unaccounted for. The journal is also the
 * lock that makes two builds into one folder take turns. */
#ifndef CLIENTS_BUILD_OUTPUT_FOLDER_H
#define CLIENTS_BUILD_OUTPUT_FOLDER_H

#include "base/digest.h"
#include "base/io/audience.h"
#include "base/io/file_stamp.h"
#include "clients/build/index.h"

#define TWIN_FOLDER_NAME "symbols"
#define JOURNAL_NAME ".spvopt-journal"

/* Counted from 1. A build that is not split is 1 of 1. */
typedef struct Shard {
    size_t number;
    size_t count;
} Shard;

typedef struct OutputFolder {
    const char *path;
    char *canonical;
    Shard shard;
    char *index_name;
    char *manifest; /* relative to the folder */
    BuildIndex previous;
    FileStamp *previous_stamps; /* of its files, as this build found them */
    char *seal_path;   /* or NULL. It sums up the stamps that the last build left, which only this machine has */
    bool is_untouched; /* they are the same, so no file needs reading */
    uv_file journal;

    uv_mutex_t lock; /* over what follows */
    DigestIndex by_path;
    LinkedList files; /* those that this build wants */
    uint64_t wanted_bytes;
    size_t written_count;
    size_t removed_count;
} OutputFolder;

/* Waits for any other build. Refuses a folder whose index is another program's, or another manifest's. Call
 * output_folder_close() either way. `memo_folder` may be NULL. */
bool output_folder_open(OutputFolder *folder, const char *path, Shard shard, const char *manifest,
                        const char *memo_folder, Problem *problem);
void output_folder_close(OutputFolder *folder);

/* Writes the file unless it has these contents already. `hash` is theirs. Any thread may call it. */
bool output_folder_put(OutputFolder *folder, const char *path, Span contents, const Digest *hash, Audience audience,
                       Problem *problem);

/* Keeps the files of a record of the previous index, if all are as that build left them. */
bool output_folder_keep(OutputFolder *folder, const VariantRecord *record);

/* False if a link would lead the name out of the folder. A checkout can have such links. */
bool output_folder_holds(const OutputFolder *folder, const char *name);

/* Whether the build wants this file. If it wants one whose name differs only in case, `alias` is set to that name. */
bool output_folder_wants(const OutputFolder *folder, const char *path, const char **alias);

/* Writes the index of these records, and the files that were put or kept. */
bool output_folder_write_index(OutputFolder *folder, VariantRecord *records, size_t count, Audience audience,
                               Problem *problem);

/* x.d for x.json. The caller frees it. */
char *depfile_beside(const char *index);

/* Leaves a file that has these contents as it is, with its time. Returns 1 if it wrote, or a libuv status. */
int update_file(const char *path, Span contents, Audience audience);

/* Whether the file holds what its listing says. */
bool file_has_hash(const char *path, const char *hash);

#endif
