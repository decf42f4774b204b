/* Paths, and whole files in and out. Functions that return an int give a libuv status. */
#ifndef CLIENTS_CLI_FILES_H
#define CLIENTS_CLI_FILES_H

#include "clients/cli/audience.h"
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

/* Follows links. "-" is stdin. */
int file_status(const char *path, uv_stat_t *status);

/* 0 if it cannot be told without reading the file. */
uint64_t file_size(const char *path);

/* Replaces what `contents` held. */
int read_file(const char *path, Buffer *contents);

/* A reader sees the old file or the whole new one, and a failure leaves the old one as it was. */
int write_file(const char *path, Span contents);

/* The same, for no more readers than `audience`. */
int write_file_for(const char *path, Span contents, Audience audience);

/* The same, and makes the folders above it if they are missing. */
int write_file_and_folders(const char *path, Span contents, Audience audience);
int make_parent_folders(const char *path);

#endif
