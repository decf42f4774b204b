/* Paths, and whole files in and out. Functions that return an int give a libuv status. */
#ifndef CLIENTS_CLI_FILES_H
#define CLIENTS_CLI_FILES_H

#include "protocol/buffer.h"

#include <stdint.h>

bool path_is_stdin(const char *path);
bool path_is_stdout(const char *path);
bool path_is_folder(const char *path);
bool path_is_real_folder(const char *path); /* and not a link to one */
bool path_exists(const char *path);
bool path_ends_with(const char *path, const char *suffix);

/* Whether it is a device or a pipe, such as /dev/null: something to write into rather than to replace. */
bool path_is_special(const char *path);

const char *path_last_part(const char *path);

/* The caller frees what these two return. */
char *path_join(const char *folder, const char *name);

/* The same text for all paths that name one file, whether or not it exists yet. */
char *path_canonical(const char *path);

/* Remembers the folder of the last path, which the next one usually shares. All zeroes is empty. */
typedef struct FolderMemo {
    char *folder;
    char *canonical;
} FolderMemo;

/* The same as path_canonical(), for many paths in a row. */
char *path_canonical_in_batch(FolderMemo *memo, const char *path);
void folder_memo_free(FolderMemo *memo);

/* 0 if it cannot be told without reading the file. */
uint64_t file_size(const char *path);

/* Replaces what `contents` held. */
int read_file(const char *path, Buffer *contents);

/* A reader sees the old file or the whole new one, and a failure leaves the old one as it was. */
int write_file(const char *path, Span contents);

/* The same, and makes the folders above it if they are missing. */
int write_file_and_folders(const char *path, Span contents);
int make_parent_folders(const char *path);

#endif
