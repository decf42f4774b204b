/* Blocking reads and writes on an open file, pipe or terminal. Failures are libuv statuses. */
#ifndef BASE_IO_DESCRIPTORS_H
#define BASE_IO_DESCRIPTORS_H

#include "base/buffer.h"
#include "base/os/file_system.h"

enum {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
};

/* As much of `size` as one read or write can take. */
uv_buf_t io_piece(char *data, size_t size);

uv_file file_open(const char *path, int flags, int mode);

/* Returns `status` if that is a failure already. Some file systems report a full disk only on closing. */
int file_close(uv_file file, int status);

/* Returns the count of bytes read, which is 0 only at the end. */
ssize_t file_read_some(uv_file file, char *room, size_t size);

/* Returns UV_EOF if the file ends first. */
int file_read_exactly(uv_file file, char *room, size_t size);
int file_write_all(uv_file file, Span bytes);

#endif
