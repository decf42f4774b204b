/* Whole files in and out. Functions that return an int give a libuv status. */
#ifndef BASE_IO_FILES_H
#define BASE_IO_FILES_H

#include "base/buffer.h"
#include "base/io/audience.h"
#include "base/io/paths.h"

#include <stdint.h>

/* Follows links. "-" is stdin. */
int file_status(const char *path, uv_stat_t *status);

/* 0 if it cannot be told without reading the file. */
uint64_t file_size(const char *path);

/* Replaces what `contents` held. */
int read_file(const char *path, Buffer *contents);

/* Gives UV_EFBIG for more than `limit` bytes. "-" is a name like any other. */
int read_file_within(const char *path, size_t limit, Buffer *contents);

/* A reader sees the old file or the whole new one, and a failure leaves the old one as it was. The new one
 * has no more readers than `audience`. */
int write_file_for(const char *path, Span contents, Audience audience);

/* The same, and makes the folders above it if they are missing. */
int write_file_and_folders(const char *path, Span contents, Audience audience);
int make_parent_folders(const char *path);

/* Whether it is a temporary file of these functions', whose process was killed. */
bool is_abandoned_temporary(const char *path);

#endif
