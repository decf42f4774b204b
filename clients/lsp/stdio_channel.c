#include "clients/lsp/stdio_channel.h"

enum {
    LARGEST_MESSAGE = 64 << 20,
    MOST_UNSENT_BYTES = 4 << 20,
};

static void close_if_done(Channel *channel)
{
    if (channel->is_closed && channel->writes == 0)
        standard_streams_close(channel->streams);
}

/* An editor that stops reading is not read from either, so that its answers cannot pile up. */
static void pace_input(Channel *channel)
{
    bool is_behind = standard_streams_unwritten_bytes(channel->streams) > MOST_UNSENT_BYTES;
    standard_streams_set_reading(channel->streams, !channel->is_closed && !is_behind);
}

/* An editor that has gone also ends stdin, which is where that is noticed. */
static void on_written(void *context, size_t cost, int status)
{
    (void)cost;
    (void)status;
    Channel *channel = context;
    channel->writes--;
    pace_input(channel);
    close_if_done(channel);
}

static void send_message(Channel *channel, Buffer *message)
{
    buffer_append_text(message, "}");
    Buffer parts[2] = {{0}, buffer_take(message)};
    frame_append_header(&parts[0], FRAMING_HEADERS, parts[1].size);
    if (!channel->is_closed && !parts[1].failed)
        channel->writes += standard_streams_write(channel->streams, parts, COUNT_OF(parts)) == 0;
    pace_input(channel);
    buffer_free(&parts[0]);
    buffer_free(&parts[1]);
}

void channel_reply(Channel *channel, Span id, Answer answer)
{
    Buffer message = {0};
    rpc_begin_reply(&message, id);
    answer_print(&message, &answer);
    send_message(channel, &message);
    answer_free(&answer);
}

void channel_notify(Channel *channel, const char *method, Buffer *params)
{
    Buffer message = {.failed = params->failed};
    buffer_printf(&message, "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":", method);
    buffer_append(&message, buffer_span(params));
    send_message(channel, &message);
    buffer_free(params);
}

void channel_request(Channel *channel, const char *method)
{
    Buffer message = {0};
    buffer_printf(&message, "{\"jsonrpc\":\"2.0\",\"id\":%zu,\"method\":\"%s\"", ++channel->request_count, method);
    send_message(channel, &message);
}

static void handle_message(Channel *channel, Span message)
{
    JsonFault fault;
    RpcRequest request;
    Problem problem;
    message = span_trim(message);
    if (!json_check(message, &fault))
        channel_reply(channel, span_of("null"), answer_error(RPC_PARSE_ERROR, "not JSON: %s", fault.reason));
    else if (rpc_read_request(message, &request, &problem))
        channel->received(channel->context, &request);
    else if (!json_member(message, "result").data && !json_member(message, "error").data)
        channel_reply(channel, request.id, answer_error(RPC_INVALID_REQUEST, "%s", problem.text));
}

/* `count` is that of the bytes just read, or a libuv status. */
static void on_read(void *context, ssize_t count)
{
    Channel *channel = context;
    FrameReader *reader = &channel->reader;
    reader->ended = count < 0;
    frame_reader_received(reader, count > 0 ? (size_t)count : 0);
    Span message;
    for (FrameStatus status; !channel->is_closed && (status = frame_reader_next(reader, &message)) != FRAME_NONE;) {
        if (status == FRAME_READY)
            handle_message(channel, message);
        else if (status == FRAME_TOO_LARGE)
            channel_reply(channel, span_of("null"), answer_error(RPC_INVALID_REQUEST, "the message is too large"));
        else
            channel->ended(channel->context, reader->fault);
    }
    if (!channel->is_closed && count < 0)
        channel->ended(channel->context, count == UV_EOF ? NULL : uv_strerror((int)count));
}

static char *on_room_needed(void *context, size_t *size)
{
    Channel *channel = context;
    return frame_reader_room(&channel->reader, size);
}

static void on_closed(void *context)
{
    Channel *channel = context;
    frame_reader_free(&channel->reader);
}

void channel_open(Channel *channel, uv_loop_t *loop)
{
    channel->reader.max_message_bytes = LARGEST_MESSAGE;
    channel->streams =
        standard_streams_open(loop, (StandardStreamEvents){channel, on_room_needed, on_read, on_written, on_closed});
    int status = standard_streams_start(channel->streams);
    if (status < 0)
        channel->ended(channel->context, uv_strerror(status));
    else
        pace_input(channel);
}

void channel_close(Channel *channel)
{
    channel->is_closed = true;
    pace_input(channel);
    close_if_done(channel);
}
