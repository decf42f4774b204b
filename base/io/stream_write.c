#include "base/io/stream_write.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

typedef struct Write {
    uv_write_t request;
    Buffer parts[MAX_WRITE_PARTS];
    size_t cost;
    WriteDone *done;
} Write;

size_t stream_write_cost(const Buffer *parts, size_t count)
{
    size_t cost = sizeof(Write);
    for (size_t i = 0; i < count; i++)
        cost += parts[i].capacity;
    return cost;
}

static void free_write(Write *pending)
{
    for (size_t i = 0; i < MAX_WRITE_PARTS; i++)
        buffer_free(&pending->parts[i]);
    free(pending);
}

static void on_written(uv_write_t *request, int status)
{
    Write *pending = request->data;
    pending->done(request->handle, pending->cost, status);
    free_write(pending);
}

int stream_write(uv_stream_t *stream, Buffer *parts, size_t count, WriteDone *done)
{
    assert(count <= MAX_WRITE_PARTS);
    Write *pending = calloc(1, sizeof *pending);
    if (!pending) {
        for (size_t i = 0; i < count; i++)
            buffer_free(&parts[i]);
        return UV_ENOMEM;
    }
    pending->request.data = pending;
    pending->cost = stream_write_cost(parts, count);
    pending->done = done;

    int status = 0;
    uv_buf_t pieces[MAX_WRITE_PARTS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (parts[i].failed || parts[i].size > UINT_MAX)
            status = UV_ENOMEM;
        pieces[i] = uv_buf_init(parts[i].data, (unsigned)parts[i].size);
        pending->parts[i] = buffer_take(&parts[i]);
    }
    if (status == 0)
        status = uv_write(&pending->request, stream, pieces, (unsigned)count, on_written);
    if (status < 0)
        free_write(pending);
    return status;
}
