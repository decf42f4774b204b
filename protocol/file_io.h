/* Blocking reads and writes on an open file, pipe or terminal. Failures are libuv statuses. */
#ifndef PROTOCOL_FILE_IO_H
#define PROTOCOL_FILE_IO_H

#include "protocol/buffer.h"

#include <uv.h>

enum {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
};

/* Returns the count of bytes read, which is 0 only at the end. */
ssize_t file_read_some(uv_file file, char *room, size_t size);

/* Returns UV_EOF if the file ends first. */
int file_read_exactly(uv_file file, char *room, size_t size);
int file_write_all(uv_file file, Span bytes);

#endif
