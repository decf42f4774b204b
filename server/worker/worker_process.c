#include "server/worker/worker_process.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/stream_write.h"
#include "base/os/process.h"
#include "server/config/config.h"

#include <signal.h>
#include <stdlib.h>

enum {
    LARGEST_READ_BYTES = 64 << 10, /* libuv reads up to 32 times before it sees to anything else */
};

struct WorkerProcess {
    const WorkerEvents *events;
    void *owner;
    uv_process_t process;
    uv_pipe_t requests;
    uv_pipe_t answers;
    size_t open_handles;
    bool usable;
    char *cause_of_exit; /* NULL while it runs */

    AnswerHeader header;
    size_t header_bytes_read;
    Buffer answer;
};

static void on_handle_closed(uv_handle_t *handle)
{
    WorkerProcess *worker = handle->data;
    if (--worker->open_handles == 0) {
        buffer_free(&worker->answer);
        free(worker->cause_of_exit);
        free(worker);
    }
}

static void close_handle(uv_handle_t *handle)
{
    if (!uv_is_closing(handle))
        uv_close(handle, on_handle_closed);
}

static void close_handles(WorkerProcess *worker)
{
    worker->usable = false;
    close_handle((uv_handle_t *)&worker->process);
    close_handle((uv_handle_t *)&worker->requests);
    close_handle((uv_handle_t *)&worker->answers);
}

/* Its last answer may still be in the pipe, and that job is not to be blamed for what the next one did. */
static void report_exit_once_read(WorkerProcess *worker)
{
    if (!worker->cause_of_exit || !uv_is_closing((uv_handle_t *)&worker->answers))
        return;
    close_handles(worker);
    worker->events->exited(worker->owner, worker->cause_of_exit);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number)
{
    WorkerProcess *worker = process->data;
    worker->usable = false;
    close_handle((uv_handle_t *)process);
    /* After a signal the status is 0, and means nothing. */
    worker->cause_of_exit = signal_number != 0
                                ? format_string("signal %d, %s", signal_number, os_signal_name(signal_number))
                                : format_string("exit status %d", (int)status);
    report_exit_once_read(worker);
}

static bool has_header(const WorkerProcess *worker)
{
    return worker->header_bytes_read == sizeof worker->header;
}

/* An answer is read straight into the buffer that will be cached, or written to the client. */
static void on_room_needed(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    WorkerProcess *worker = handle->data;
    if (has_header(worker)) {
        size_t rest = worker->header.size - worker->answer.size;
        *room = io_piece(rest < SIZE_MAX / 2 ? buffer_reserve(&worker->answer, rest + ROOM_AFTER_ANSWER) : NULL,
                         rest < LARGEST_READ_BYTES ? rest : LARGEST_READ_BYTES);
    } else {
        size_t read = worker->header_bytes_read;
        *room = io_piece((char *)&worker->header + read, sizeof worker->header - read);
    }
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    WorkerProcess *worker = stream->data;
    if (count < 0) {
        close_handle((uv_handle_t *)stream);
        if (worker->usable)
            worker_process_kill(worker);
        report_exit_once_read(worker);
        return;
    }
    if (!has_header(worker)) {
        worker->header_bytes_read += (size_t)count;
        return;
    }
    worker->answer.size += (size_t)count;
    if (worker->answer.size == worker->header.size) {
        worker->header_bytes_read = 0;
        worker->events->answered(worker->owner, shared_answer_create(&worker->answer, &worker->header.module_digest));
    }
}

static void on_sent(uv_stream_t *stream, size_t cost, int status)
{
    (void)cost;
    /* A write is cancelled only when the worker is on its way out anyway. */
    if (status < 0 && status != UV_ECANCELED)
        worker_process_kill(stream->data);
}

static void send_message(WorkerProcess *worker, Span header, Buffer *body)
{
    Buffer parts[] = {{0}, buffer_take(body)};
    buffer_append(&parts[0], header);
    if (stream_write((uv_stream_t *)&worker->requests, parts, COUNT_OF(parts), on_sent) < 0)
        worker_process_kill(worker);
}

static int spawn(WorkerProcess *worker, uv_loop_t *loop)
{
    char *executable = os_own_executable();
    char *arguments[] = {"spvoptd", WORKER_FLAG, NULL};
    uv_stdio_container_t streams[] = {
        {.flags = UV_CREATE_PIPE | UV_READABLE_PIPE, .data.stream = (uv_stream_t *)&worker->requests},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&worker->answers},
        {.flags = UV_INHERIT_FD, .data.fd = STANDARD_ERROR},
    };
    uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = executable,
        .args = arguments,
        .flags = UV_PROCESS_WINDOWS_HIDE,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    int status = uv_spawn(loop, &worker->process, &options);
    free(executable);
    return status;
}

int worker_process_start(uv_loop_t *loop, const WorkerSetup *setup, const WorkerEvents *events, void *owner,
                         WorkerProcess **started)
{
    WorkerProcess *worker = allocate(sizeof *worker);
    *worker = (WorkerProcess){.events = events, .owner = owner, .open_handles = 3, .usable = true};
    uv_pipe_init(loop, &worker->requests, 0);
    uv_pipe_init(loop, &worker->answers, 0);
    int status = spawn(worker, loop);
    worker->process.data = worker->requests.data = worker->answers.data = worker;
    if (status < 0) {
        close_handles(worker);
        return status;
    }
    if (uv_read_start((uv_stream_t *)&worker->answers, on_room_needed, on_read) < 0) {
        close_handle((uv_handle_t *)&worker->answers);
        worker_process_kill(worker);
    }
    send_message(worker, (Span){(const char *)setup, sizeof *setup}, &(Buffer){0});
    *started = worker;
    return 0;
}

int worker_process_pid(const WorkerProcess *worker)
{
    return worker->process.pid;
}

bool worker_process_is_usable(const WorkerProcess *worker)
{
    return worker->usable;
}

void worker_process_send(WorkerProcess *worker, Buffer *spec)
{
    JobHeader header = {spec->size};
    send_message(worker, (Span){(const char *)&header, sizeof header}, spec);
}

void worker_process_dismiss(WorkerProcess *worker)
{
    worker->usable = false;
    close_handle((uv_handle_t *)&worker->requests);
}

void worker_process_kill(WorkerProcess *worker)
{
    worker->usable = false;
    /* Once it has been reaped, its id may be another process's. */
    if (!uv_is_closing((uv_handle_t *)&worker->process))
        uv_process_kill(&worker->process, SIGKILL);
}
