/* A thread that is blocked in a read or a write cannot be recalled. So neither is joined, and what they share with the
 * loop lasts as long as the process. */
#include "base/io/standard_streams.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 * 1024,
};

typedef struct Write {
    struct Write *next;
    Buffer parts[MAX_WRITE_PARTS];
    size_t cost;
    int status;
} Write;

struct StandardStreams {
    StandardStreamEvents events;
    uv_async_t wake;
    bool is_reading;
    bool has_ended;
    size_t delivered; /* of the chunk */

    uv_sem_t chunk_wanted;
    uv_sem_t writes_queued;
    char chunk[CHUNK_BYTES]; /* the loop's while `chunk_size` is not 0, and otherwise the reader's */

    uv_mutex_t lock;    /* for all that follows */
    ssize_t chunk_size; /* or a libuv status */
    Write *first_write; /* those that are done come first, until the loop has reported them */
    Write *first_unwritten;
    Write *last_write;
    size_t unwritten_bytes;
    bool is_closed;
};

/* Call it with the lock held, so that the handle is not closed meanwhile. */
static void wake_loop(StandardStreams *streams)
{
    if (!streams->is_closed)
        uv_async_send(&streams->wake);
}

static void run_reader(void *context)
{
    StandardStreams *streams = context;
    for (;;) {
        uv_sem_wait(&streams->chunk_wanted);
        ssize_t count = file_read_some(STANDARD_INPUT, streams->chunk, sizeof streams->chunk);
        uv_mutex_lock(&streams->lock);
        streams->chunk_size = count == 0 ? UV_EOF : count;
        wake_loop(streams);
        uv_mutex_unlock(&streams->lock);
    }
}

/* Moves the next bytes of the parts to `chunk`, and says how many. */
static size_t gather(Span rest[MAX_WRITE_PARTS], char chunk[CHUNK_BYTES])
{
    size_t size = 0;
    for (size_t i = 0; i < MAX_WRITE_PARTS; i++) {
        size_t count = rest[i].size < CHUNK_BYTES - size ? rest[i].size : CHUNK_BYTES - size;
        if (count > 0) {
            memcpy(chunk + size, rest[i].data, count);
            rest[i] = span_after(rest[i], count);
            size += count;
        }
    }
    return size;
}

/* A chunk at a time, so that a small message arrives whole, and a slow reader of a large one is seen to progress. */
static void write_parts(StandardStreams *streams, Write *write)
{
    Span rest[MAX_WRITE_PARTS];
    for (size_t i = 0; i < MAX_WRITE_PARTS; i++)
        rest[i] = buffer_span(&write->parts[i]);
    char chunk[CHUNK_BYTES];
    for (size_t size; (size = gather(rest, chunk)) > 0;) {
        if (write->status == 0)
            write->status = file_write_all(STANDARD_OUTPUT, (Span){chunk, size});
        uv_mutex_lock(&streams->lock);
        streams->unwritten_bytes -= size;
        uv_mutex_unlock(&streams->lock);
    }
    for (size_t i = 0; i < MAX_WRITE_PARTS; i++)
        buffer_free(&write->parts[i]);
}

static void run_writer(void *context)
{
    StandardStreams *streams = context;
    for (int status = 0;;) {
        uv_sem_wait(&streams->writes_queued);
        uv_mutex_lock(&streams->lock);
        Write *write = streams->first_unwritten;
        write->status = streams->is_closed ? UV_ECANCELED : status; /* nothing may follow half a message */
        uv_mutex_unlock(&streams->lock);

        write_parts(streams, write);
        status = write->status;

        uv_mutex_lock(&streams->lock);
        streams->first_unwritten = write->next;
        wake_loop(streams);
        uv_mutex_unlock(&streams->lock);
    }
}

static Write *take_finished_write(StandardStreams *streams)
{
    uv_mutex_lock(&streams->lock);
    Write *write = streams->first_write != streams->first_unwritten ? streams->first_write : NULL;
    if (write)
        streams->first_write = write->next;
    uv_mutex_unlock(&streams->lock);
    return write;
}

static void ask_for_chunk(StandardStreams *streams)
{
    streams->delivered = 0;
    uv_mutex_lock(&streams->lock);
    streams->chunk_size = 0;
    uv_mutex_unlock(&streams->lock);
    uv_sem_post(&streams->chunk_wanted);
}

/* Returns the count for the `read` event. */
static ssize_t copy_from_chunk(StandardStreams *streams, size_t chunk_size)
{
    size_t size = 0;
    char *room = streams->events.room(streams->events.context, &size);
    if (!room)
        return UV_ENOBUFS;
    if (size > chunk_size - streams->delivered)
        size = chunk_size - streams->delivered;
    memcpy(room, streams->chunk + streams->delivered, size);
    streams->delivered += size;
    if (streams->delivered == chunk_size)
        ask_for_chunk(streams);
    return (ssize_t)size;
}

static void deliver_input(StandardStreams *streams)
{
    uv_mutex_lock(&streams->lock);
    ssize_t chunk_size = streams->chunk_size;
    uv_mutex_unlock(&streams->lock);
    for (bool has_more = chunk_size != 0; has_more && streams->is_reading;) {
        ssize_t count = chunk_size < 0 ? chunk_size : copy_from_chunk(streams, (size_t)chunk_size);
        streams->has_ended = count < 0;
        streams->is_reading = !streams->has_ended;
        has_more = streams->delivered > 0;
        streams->events.read(streams->events.context, count);
    }
}

static void on_woken(uv_async_t *wake)
{
    StandardStreams *streams = wake->data;
    for (Write *write; !streams->is_closed && (write = take_finished_write(streams)); free(write))
        streams->events.written(streams->events.context, write->cost, write->status);
    deliver_input(streams);
}

StandardStreams *standard_streams_open(uv_loop_t *loop, StandardStreamEvents events)
{
    static StandardStreams only;
    assert(!only.wake.data);
    only.events = events;
    only.wake.data = &only;
    if (uv_mutex_init(&only.lock) < 0 || uv_sem_init(&only.chunk_wanted, 1) < 0 ||
        uv_sem_init(&only.writes_queued, 0) < 0 || uv_async_init(loop, &only.wake, on_woken) < 0)
        out_of_memory();
    return &only;
}

int standard_streams_start(StandardStreams *streams)
{
    uv_thread_t thread;
    int status = uv_thread_create(&thread, run_writer, streams);
    return status < 0 ? status : uv_thread_create(&thread, run_reader, streams);
}

void standard_streams_set_reading(StandardStreams *streams, bool reading)
{
    bool was_reading = streams->is_reading;
    streams->is_reading = reading && !streams->has_ended && !streams->is_closed;
    if (streams->is_reading && !was_reading)
        uv_async_send(&streams->wake);
}

int standard_streams_write(StandardStreams *streams, Buffer *parts, size_t count)
{
    assert(count <= MAX_WRITE_PARTS);
    bool has_failed = false;
    for (size_t i = 0; i < count; i++)
        has_failed |= parts[i].failed;
    if (has_failed) {
        for (size_t i = 0; i < count; i++)
            buffer_free(&parts[i]);
        return UV_ENOMEM;
    }
    Write *write = allocate(sizeof *write);
    write->cost = stream_write_cost(parts, count);

    uv_mutex_lock(&streams->lock);
    for (size_t i = 0; i < count; i++) {
        streams->unwritten_bytes += parts[i].size;
        write->parts[i] = buffer_take(&parts[i]);
    }
    *(streams->first_write ? &streams->last_write->next : &streams->first_write) = write;
    streams->last_write = write;
    if (!streams->first_unwritten)
        streams->first_unwritten = write;
    uv_mutex_unlock(&streams->lock);
    uv_sem_post(&streams->writes_queued);
    return 0;
}

size_t standard_streams_unwritten_bytes(StandardStreams *streams)
{
    uv_mutex_lock(&streams->lock);
    size_t count = streams->unwritten_bytes;
    uv_mutex_unlock(&streams->lock);
    return count;
}

static void on_closed(uv_handle_t *wake)
{
    const StandardStreams *streams = wake->data;
    streams->events.closed(streams->events.context);
}

void standard_streams_close(StandardStreams *streams)
{
    uv_mutex_lock(&streams->lock);
    streams->is_closed = true;
    uv_mutex_unlock(&streams->lock);
    streams->is_reading = false;
    uv_close((uv_handle_t *)&streams->wake, on_closed);
}
