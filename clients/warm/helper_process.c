#include "clients/warm/helper_process.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/stream_write.h"
#include "base/os/process.h"
#include "clients/warm/helper_main.h"

#include <stdlib.h>

enum {
    READ_SIZE = 64 << 10,
    HANDLE_COUNT = 4,
};

struct HelperProcess {
    uv_process_t process;
    uv_pipe_t lifeline; /* the helper's stdin; it ends when this closes */
    uv_pipe_t requests;
    uv_pipe_t replies;
    int open_handles;
    bool is_running;
    bool has_loaded;
    bool is_stopped;
    Buffer received;
    HelperEvents events;
};

static void on_closed(uv_handle_t *handle)
{
    HelperProcess *helper = handle->data;
    if (--helper->open_handles > 0)
        return;
    if (!helper->is_stopped)
        helper->events.ended(helper->events.context, helper->has_loaded);
    buffer_free(&helper->received);
    free(helper);
}

static void shut_down(HelperProcess *helper)
{
    if (uv_is_closing((uv_handle_t *)&helper->replies))
        return;
    if (helper->is_running)
        os_kill_process_tree(&helper->process);
    uv_close((uv_handle_t *)&helper->lifeline, on_closed);
    uv_close((uv_handle_t *)&helper->requests, on_closed);
    uv_close((uv_handle_t *)&helper->replies, on_closed);
}

/* Its last reply may still be in the pipe, whose end is what tells that it has gone. */
static void on_helper_exit(uv_process_t *process, int64_t status, int signal_number)
{
    (void)status;
    (void)signal_number;
    HelperProcess *helper = process->data;
    helper->is_running = false;
    uv_close((uv_handle_t *)process, on_closed);
}

static void give_room(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    HelperProcess *helper = handle->data;
    char *start = buffer_reserve(&helper->received, READ_SIZE);
    *room = uv_buf_init(start, start ? READ_SIZE : 0);
}

static void read_replies(HelperProcess *helper)
{
    Buffer *received = &helper->received;
    while (!helper->is_stopped && received->size >= MESSAGE_HEADER_SIZE &&
           message_size(received->data) <= received->size - MESSAGE_HEADER_SIZE) {
        Span fields = {received->data + MESSAGE_HEADER_SIZE, (size_t)message_size(received->data)};
        JobReply reply;
        if (!reply_decode(fields, &reply)) {
            shut_down(helper);
            return;
        }
        if (helper->has_loaded)
            helper->events.replied(helper->events.context, &reply);
        helper->has_loaded = true;
        buffer_drop_front(received, MESSAGE_HEADER_SIZE + fields.size);
    }
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    HelperProcess *helper = stream->data;
    if (count < 0) {
        shut_down(helper);
        return;
    }
    helper->received.size += (size_t)count;
    read_replies(helper);
}

static int spawn(HelperProcess *helper, uv_loop_t *loop, const char *program_name, const Installation *installation)
{
    StringList words = {0};
    const char *const first_words[] = {"spvopt", HELPER_FLAG, program_name, installation->program};
    for (size_t i = 0; i < COUNT_OF(first_words) && first_words[i]; i++)
        string_list_add(&words, copy_string(first_words[i]));
    for (size_t i = 0; i < installation->libraries.count; i++)
        string_list_add(&words, copy_string(installation->libraries.strings[i]));
    string_list_add(&words, NULL);
    uv_stdio_container_t streams[] = {
        [STANDARD_INPUT] = {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&helper->lifeline}},
        [STANDARD_OUTPUT] = {.flags = UV_IGNORE},
        [STANDARD_ERROR] = {.flags = UV_IGNORE},
        [REQUEST_DESCRIPTOR] = {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&helper->requests}},
        [REPLY_DESCRIPTOR] = {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&helper->replies}},
    };
    char *executable = os_own_executable();
    uv_process_options_t options = {.exit_cb = on_helper_exit,
                                    .file = executable,
                                    .args = words.strings,
                                    .stdio_count = COUNT_OF(streams),
                                    .stdio = streams};
    int status = os_spawn_process_tree(loop, &helper->process, options);
    free(executable);
    string_list_free(&words);
    return status;
}

HelperProcess *helper_process_start(uv_loop_t *loop, const char *program_name, const Installation *installation,
                                    HelperEvents events)
{
    HelperProcess *helper = allocate(sizeof *helper);
    *helper = (HelperProcess){.open_handles = HANDLE_COUNT, .events = events};
    uv_pipe_init(loop, &helper->lifeline, 0);
    uv_pipe_init(loop, &helper->requests, 0);
    uv_pipe_init(loop, &helper->replies, 0);
    helper->is_running = spawn(helper, loop, program_name, installation) == 0;
    helper->process.data = helper->lifeline.data = helper->requests.data = helper->replies.data = helper;
    if (!helper->is_running)
        uv_close((uv_handle_t *)&helper->process, on_closed);
    if (!helper->is_running || uv_read_start((uv_stream_t *)&helper->replies, give_room, on_read) < 0)
        shut_down(helper);
    return helper;
}

static void on_written(uv_stream_t *stream, size_t cost, int status)
{
    (void)cost;
    if (status < 0)
        shut_down(stream->data);
}

void helper_process_send(HelperProcess *helper, Buffer *message)
{
    if (uv_is_closing((uv_handle_t *)&helper->requests))
        buffer_free(message);
    else if (stream_write((uv_stream_t *)&helper->requests, message, 1, on_written) < 0)
        shut_down(helper);
}

void helper_process_stop(HelperProcess *helper)
{
    helper->is_stopped = true;
    shut_down(helper);
}
