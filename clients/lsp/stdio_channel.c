#include "clients/lsp/stdio_channel.h"

#include "protocol/file_io.h"
#include "protocol/memory.h"
#include "protocol/stream_write.h"
#include "protocol/text.h"

enum {
    LARGEST_MESSAGE = 64 << 20,
    MOST_UNSENT_BYTES = 4 << 20,
};

static void close_output_if_done(Channel *channel)
{
    if (channel->is_closed && channel->writes == 0)
        uv_close((uv_handle_t *)&channel->output, NULL);
}

static void on_room_needed(uv_handle_t *input, size_t suggested, uv_buf_t *room);
static void on_read(uv_stream_t *input, ssize_t count, const uv_buf_t *room);

/* An editor that stops reading is not read from either, so that its answers cannot pile up. */
static void pace_input(Channel *channel)
{
    uv_stream_t *input = (uv_stream_t *)&channel->input;
    bool is_behind = uv_stream_get_write_queue_size((uv_stream_t *)&channel->output) > MOST_UNSENT_BYTES;
    if (channel->is_closed || !channel->input_is_pipe || is_behind == channel->is_paused)
        return;
    channel->is_paused = is_behind;
    if (is_behind)
        uv_read_stop(input);
    else
        uv_read_start(input, on_room_needed, on_read);
}

/* An editor that has gone also ends stdin, which is where that is noticed. */
static void on_written(uv_stream_t *stream, size_t cost, int status)
{
    (void)cost;
    (void)status;
    Channel *channel = stream->data;
    channel->writes--;
    pace_input(channel);
    close_output_if_done(channel);
}

/* Sources and file names can hold any bytes, so the message is made UTF-8 as a whole. */
static void send_message(Channel *channel, Buffer *message)
{
    buffer_append_text(message, "}");
    Buffer parts[2] = {{0}};
    append_valid_utf8(&parts[1], buffer_span(message));
    frame_append_header(&parts[0], FRAMING_HEADERS, parts[1].size);
    bool can_send = !channel->is_closed && !message->failed && !parts[1].failed;
    if (can_send && channel->output_is_pipe)
        channel->writes += stream_write((uv_stream_t *)&channel->output, parts, COUNT_OF(parts), on_written) == 0;
    else if (can_send && file_write_all(STANDARD_OUTPUT, buffer_span(&parts[0])) == 0)
        file_write_all(STANDARD_OUTPUT, buffer_span(&parts[1]));
    pace_input(channel);
    buffer_free(&parts[0]);
    buffer_free(&parts[1]);
    buffer_free(message);
}

void channel_reply(Channel *channel, Span id, Answer answer)
{
    Buffer message = {0};
    rpc_begin_reply(&message, id);
    answer_print(&message, &answer);
    send_message(channel, &message);
    answer_free(&answer);
}

void channel_notify(Channel *channel, const char *method, cJSON *params)
{
    Buffer message = {0};
    buffer_printf(&message, "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":", method);
    json_print(&message, params);
    send_message(channel, &message);
    cJSON_Delete(params);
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
static void take_input(Channel *channel, ssize_t count)
{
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

static void on_room_needed(uv_handle_t *input, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Channel *channel = input->data;
    size_t size = 0;
    char *base = frame_reader_room(&channel->reader, &size);
    *room = (uv_buf_t){.base = base, .len = size};
}

static void on_read(uv_stream_t *input, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    take_input(input->data, count);
}

static bool open_pipe(uv_pipe_t *pipe, uv_file file)
{
    uv_handle_type type = uv_guess_handle(file);
    return (type == UV_NAMED_PIPE || type == UV_TCP) && uv_pipe_open(pipe, file) == 0;
}

void channel_open(Channel *channel, uv_loop_t *loop)
{
    channel->reader.max_message_bytes = LARGEST_MESSAGE;
    uv_pipe_init(loop, &channel->input, 0);
    uv_pipe_init(loop, &channel->output, 0);
    channel->input.data = channel->output.data = channel;
    channel->output_is_pipe = open_pipe(&channel->output, STANDARD_OUTPUT);
    channel->input_is_pipe = open_pipe(&channel->input, STANDARD_INPUT) &&
                             uv_read_start((uv_stream_t *)&channel->input, on_room_needed, on_read) == 0;
    if (channel->input_is_pipe)
        return;
    while (!channel->is_closed) {
        size_t size = 0;
        char *room = frame_reader_room(&channel->reader, &size);
        ssize_t count = room ? file_read_some(STANDARD_INPUT, room, size) : UV_ENOMEM;
        take_input(channel, count == 0 ? UV_EOF : count);
    }
}

static void on_input_closed(uv_handle_t *input)
{
    Channel *channel = input->data;
    frame_reader_free(&channel->reader);
}

void channel_close(Channel *channel)
{
    channel->is_closed = true;
    uv_close((uv_handle_t *)&channel->input, on_input_closed);
    close_output_if_done(channel);
}
