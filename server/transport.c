#include "server/transport.h"

#include "protocol/file_io.h"
#include "protocol/stream_write.h"

static TransportHandle *next_handle(Transport *transport)
{
    return &transport->handles[transport->open_handles];
}

/* For the handle that next_handle gave, once it is initialized. */
static TransportHandle *adopt_handle(Transport *transport)
{
    TransportHandle *end = &transport->handles[transport->open_handles++];
    end->handle.data = transport;
    return end;
}

static bool is_plain_file(const TransportHandle *end)
{
    return end->handle.type == UV_IDLE;
}

int transport_accept(Transport *transport, uv_stream_t *listener)
{
    uv_pipe_init(listener->loop, &next_handle(transport)->pipe, 0);
    transport->input = transport->output = adopt_handle(transport);
    return uv_accept(listener, &transport->input->stream);
}

static int open_standard_stream(Transport *transport, uv_loop_t *loop, uv_file file, TransportHandle **end)
{
    uv_handle_type type = uv_guess_handle(file);
    if (type == UV_TTY && uv_tty_init(loop, &next_handle(transport)->terminal, file, 0) == 0) {
        *end = adopt_handle(transport);
        return 0;
    }
    if (type == UV_FILE) {
        uv_idle_init(loop, &next_handle(transport)->idle);
        *end = adopt_handle(transport);
        return 0;
    }
    uv_pipe_init(loop, &next_handle(transport)->pipe, 0);
    *end = adopt_handle(transport);
    return type == UV_NAMED_PIPE || type == UV_TCP ? uv_pipe_open(&(*end)->pipe, file) : UV_EINVAL;
}

int transport_open_stdio(Transport *transport, uv_loop_t *loop)
{
    int status = open_standard_stream(transport, loop, STANDARD_INPUT, &transport->input);
    return status < 0 ? status : open_standard_stream(transport, loop, STANDARD_OUTPUT, &transport->output);
}

static void report_read(Transport *transport, ssize_t count)
{
    if (count < 0)
        transport_set_reading(transport, false);
    if (count > 0)
        transport->events->received(transport->owner, (size_t)count);
    else if (count == UV_EOF)
        transport->events->ended(transport->owner);
    else if (count < 0)
        transport->events->failed(transport->owner, (int)count);
}

static void on_room_needed(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Transport *transport = handle->data;
    size_t size = 0;
    char *base = transport->events->room(transport->owner, &size);
    *room = (uv_buf_t){.base = base, .len = size};
}

static void on_stream_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    report_read(stream->data, count);
}

static void on_file_turn(uv_idle_t *idle)
{
    Transport *transport = idle->data;
    size_t size = 0;
    char *room = transport->events->room(transport->owner, &size);
    ssize_t count = room ? file_read_some(STANDARD_INPUT, room, size) : UV_ENOBUFS;
    report_read(transport, count == 0 ? UV_EOF : count);
}

void transport_set_reading(Transport *transport, bool reading)
{
    if (transport->reading == reading)
        return;
    transport->reading = reading;
    TransportHandle *input = transport->input;
    int status = 0;
    if (is_plain_file(input))
        status = reading ? uv_idle_start(&input->idle, on_file_turn) : uv_idle_stop(&input->idle);
    else
        status = reading ? uv_read_start(&input->stream, on_room_needed, on_stream_read) : uv_read_stop(&input->stream);
    if (status < 0)
        transport->events->failed(transport->owner, status);
}

static void on_written(uv_stream_t *stream, size_t cost, int status)
{
    Transport *transport = stream->data;
    transport->backlog -= cost;
    if (status < 0)
        transport->events->failed(transport->owner, status);
    else
        transport->events->written(transport->owner);
}

/* A plain file has no reader to wait for. */
static int write_to_file(Buffer *parts, size_t count)
{
    int status = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].failed)
            status = UV_ENOMEM;
    }
    for (size_t i = 0; i < count; i++) {
        if (status == 0)
            status = file_write_all(STANDARD_OUTPUT, buffer_span(&parts[i]));
        buffer_free(&parts[i]);
    }
    return status;
}

static int write_to_stream(Transport *transport, Buffer *parts, size_t count)
{
    size_t cost = stream_write_cost(parts, count);
    int status = stream_write(&transport->output->stream, parts, count, on_written);
    if (status == 0)
        transport->backlog += cost;
    return status;
}

void transport_write(Transport *transport, Buffer *parts, size_t count)
{
    int status =
        is_plain_file(transport->output) ? write_to_file(parts, count) : write_to_stream(transport, parts, count);
    if (status < 0)
        transport->events->failed(transport->owner, status);
}

static void on_handle_closed(uv_handle_t *handle)
{
    Transport *transport = handle->data;
    if (--transport->open_handles == 0)
        transport->events->closed(transport->owner);
}

void transport_close(Transport *transport)
{
    for (size_t i = 0; i < transport->open_handles; i++)
        uv_close(&transport->handles[i].handle, on_handle_closed);
}
