/* Stdin and stdout for an event loop, whether they are pipes, sockets, terminals or files.
 *
 * libuv's streams would make them non-blocking. That mode is shared with every process that has the same pipe, and
 * outlives this one however it ends. So they are left as they are, and a thread waits on each. */
#ifndef BASE_IO_STANDARD_STREAMS_H
#define BASE_IO_STANDARD_STREAMS_H

#include "base/io/stream_write.h"

typedef struct StandardStreams StandardStreams;

/* These come from the loop, and may call any function here. Statuses are libuv's. */
typedef struct StandardStreamEvents {
    void *context;
    char *(*room)(void *context, size_t *size); /* gives space to read into, or NULL */
    void (*read)(void *context, ssize_t count); /* after a status such as UV_EOF, nothing more is read */
    void (*written)(void *context, size_t cost, int status);
    void (*closed)(void *context);
} StandardStreamEvents;

/* For one use in a process. */
StandardStreams *standard_streams_open(uv_loop_t *loop, StandardStreamEvents events);

/* Starts the threads, and returns a libuv status. */
int standard_streams_start(StandardStreams *streams);

void standard_streams_set_reading(StandardStreams *streams, bool reading);

/* As stream_write(). */
int standard_streams_write(StandardStreams *streams, Buffer *parts, size_t count);
size_t standard_streams_unwritten_bytes(StandardStreams *streams);

/* Abandons what is unwritten. Only the `closed` event follows. */
void standard_streams_close(StandardStreams *streams);

#endif
