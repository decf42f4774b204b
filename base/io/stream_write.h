/* A libuv write that owns its buffers. */
#ifndef BASE_IO_STREAM_WRITE_H
#define BASE_IO_STREAM_WRITE_H

#include "base/buffer.h"
#include "base/io/descriptors.h"

#include <uv.h>

enum {
    MAX_WRITE_PARTS = 3,
};

/* `cost` is what stream_write_cost gave for the parts, and `status` is libuv's. */
typedef void WriteDone(uv_stream_t *stream, size_t cost, int status);

/* The memory that a write holds until it is done. Small writes are mostly overhead, so that counts too. */
size_t stream_write_cost(const Buffer *parts, size_t count);

/* Empties the parts, and writes them in order without joining them. Returns a libuv status, which is UV_ENOMEM if a
 * part has failed. `done` is called later if, and only if, that is 0. */
int stream_write(uv_stream_t *stream, Buffer *parts, size_t count, WriteDone *done);

#endif
