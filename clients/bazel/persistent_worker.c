/* Each request runs as a child spvopt. That costs about a millisecond, far less than Bazel spends on starting an
 * action, and gives a request its own working folder and output, a way to be cancelled, and exactly the behaviour of
 * the same action run remotely or without workers. */
#include "clients/bazel/persistent_worker.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/linked_list.h"
#include "base/os/process.h"
#include "clients/bazel/work_request.h"
#include "clients/output/messages.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_BYTES = 1 << 16,
};

static const char worker_flag[] = "--persistent_worker";

typedef struct Worker Worker;

typedef struct Task {
    ListNode link;
    Worker *worker;
    WorkRequest request;
    uv_process_t process;
    uv_pipe_t pipe; /* the child's stdout and stderr */
    unsigned open_handles;
    Buffer output;
    int exit_code;
    bool started;
    bool cancelled;
} Task;

struct Worker {
    uv_loop_t loop;
    char **argv;
    LinkedList tasks; /* those not yet answered, in order of arrival */
    size_t free_slots;
    ExitStatus status;

    uv_work_t reading;
    char chunk[READ_BYTES];
    ssize_t chunk_size;
    Buffer unread;
    ObjectCutter cutter;
};

static void start_waiting_tasks(Worker *worker);

static void task_free(Task *task)
{
    linked_list_remove(&task->link);
    work_request_free(&task->request);
    buffer_free(&task->output);
    free(task);
}

/* Frees the task. */
static void answer(Task *task)
{
    Worker *worker = task->worker;
    Buffer line = {0};
    work_response_print(&line, task->request.id, task->cancelled ? 0 : task->exit_code,
                        task->cancelled ? (Span){0} : buffer_span(&task->output), task->cancelled);
    int status = line.failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(&line));
    if (status < 0 && worker->status == STATUS_DONE) {
        print_error("cannot write a work response: %s", uv_strerror(status));
        worker->status = STATUS_USAGE_OR_IO;
    }
    buffer_free(&line);
    task_free(task);
}

static void on_closed(uv_handle_t *handle)
{
    Task *task = handle->data;
    if (--task->open_handles > 0)
        return;
    Worker *worker = task->worker;
    worker->free_slots++;
    answer(task);
    start_waiting_tasks(worker);
}

static void on_child_exit(uv_process_t *process, int64_t exit_code, int signal_number)
{
    Task *task = process->data;
    task->exit_code = signal_number ? STATUS_RETRY : (int)exit_code;
    if (signal_number)
        buffer_printf(&task->output, "spvopt: error: the job died: %s\n", os_signal_name(signal_number));
    uv_close((uv_handle_t *)process, on_closed);
}

static void give_room(uv_handle_t *pipe, size_t suggested, uv_buf_t *room)
{
    Task *task = pipe->data;
    char *start = buffer_reserve(&task->output, suggested);
    *room = uv_buf_init(start, start ? (unsigned)suggested : 0);
}

static void on_child_output(uv_stream_t *pipe, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    Task *task = pipe->data;
    if (count < 0)
        uv_close((uv_handle_t *)pipe, on_closed);
    else
        task->output.size += (size_t)count;
}

/* The caller frees the array alone. */
static char **child_arguments(const Task *task)
{
    char **startup = task->worker->argv;
    const StringList *own = &task->request.arguments;
    size_t count = 0;
    while (startup[count])
        count++;
    char **words = allocate((count + own->count + 1) * sizeof *words);
    for (count = 0; *startup; startup++) {
        if (strcmp(*startup, worker_flag) != 0)
            words[count++] = *startup;
    }
    for (size_t i = 0; i < own->count; i++)
        words[count++] = own->strings[i];
    return words;
}

static int spawn_child(Task *task, uv_file output)
{
    uv_stdio_container_t streams[] = {
        [STANDARD_INPUT] = {.flags = UV_IGNORE},
        [STANDARD_OUTPUT] = {.flags = UV_INHERIT_FD, .data.fd = output},
        [STANDARD_ERROR] = {.flags = UV_INHERIT_FD, .data.fd = output},
    };
    char *program = os_own_executable();
    uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = program,
        .args = child_arguments(task),
        .cwd = task->request.sandbox,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    int status = uv_spawn(&task->worker->loop, &task->process, &options);
    task->process.data = task;
    task->open_handles++;
    if (status < 0)
        uv_close((uv_handle_t *)&task->process, on_closed);
    free(options.args);
    free(program);
    return status;
}

/* A failure too is answered when the handles have closed. */
static void start_task(Task *task)
{
    task->started = true;
    task->worker->free_slots--;
    uv_pipe_init(&task->worker->loop, &task->pipe, false);
    task->pipe.data = task;
    task->open_handles = 1;

    uv_file ends[2];
    int status = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
    if (status == 0) {
        uv_pipe_open(&task->pipe, ends[0]);
        status = spawn_child(task, ends[1]);
        file_close(ends[1], 0);
    }
    if (status == 0 && uv_read_start((uv_stream_t *)&task->pipe, give_room, on_child_output) == 0)
        return;
    task->exit_code = STATUS_USAGE_OR_IO;
    if (status < 0)
        buffer_printf(&task->output, "spvopt: error: cannot start the job in %s: %s\n",
                      task->request.sandbox ? task->request.sandbox : "the working folder", uv_strerror(status));
    uv_close((uv_handle_t *)&task->pipe, on_closed);
}

/* Only their order tells apart the answers to requests without an id, so those run alone. */
static void start_waiting_tasks(Worker *worker)
{
    for (Task *task = linked_list_first(&worker->tasks); task && worker->free_slots > 0;
         task = list_node_item(task->link.next)) {
        if (task->request.id == 0 && task->link.previous)
            return;
        if (!task->started)
            start_task(task);
        if (task->request.id == 0)
            return;
    }
}

/* A cancellation that comes after the answer is ignored, as the protocol asks. */
static void cancel_task(Worker *worker, size_t id)
{
    Task *task = linked_list_first(&worker->tasks);
    while (task && task->request.id != id)
        task = list_node_item(task->link.next);
    if (!task)
        return;
    task->cancelled = true;
    if (!task->started) {
        answer(task);
    } else if (uv_is_active((uv_handle_t *)&task->process)) {
        uv_process_kill(&task->process, SIGTERM);
    }
}

static void accept_request(Worker *worker, Span text)
{
    Task *task = allocate(sizeof *task);
    task->worker = worker;
    Problem problem;
    RequestStatus status = work_request_read(&task->request, text, &problem);
    if (status == REQUEST_REFUSED) {
        task->exit_code = STATUS_USAGE_OR_IO;
        buffer_printf(&task->output, "spvopt: error: bad work request: %s\n", problem.text);
        answer(task);
    } else if (status == REQUEST_UNREADABLE) {
        print_error("bad work request: %s", problem.text);
        worker->status = STATUS_USAGE_OR_IO;
        task_free(task);
    } else if (task->request.is_cancel) {
        cancel_task(worker, task->request.id);
        task_free(task);
    } else {
        linked_list_append(&worker->tasks, &task->link, task);
    }
    start_waiting_tasks(worker);
}

/* A blocking read on a thread suits every kind of stdin: pipe, socket, terminal or file. */
static void read_chunk(uv_work_t *work)
{
    Worker *worker = work->data;
    worker->chunk_size = file_read_some(STANDARD_INPUT, worker->chunk, sizeof worker->chunk);
}

static void on_chunk(uv_work_t *work, int status)
{
    (void)status;
    Worker *worker = work->data;
    if (worker->chunk_size > 0)
        buffer_append(&worker->unread, (Span){worker->chunk, (size_t)worker->chunk_size});
    if (worker->chunk_size < 0 || worker->unread.failed) {
        print_error("cannot read a work request: %s",
                    uv_strerror(worker->unread.failed ? UV_ENOMEM : (int)worker->chunk_size));
        worker->status = STATUS_USAGE_OR_IO;
    } else if (worker->chunk_size == 0 && worker->unread.size > 0) {
        print_error("bad work request: stdin ends inside it");
        worker->status = STATUS_USAGE_OR_IO;
    }
    if (worker->chunk_size <= 0)
        return;

    Span rest = buffer_span(&worker->unread);
    for (Span object; worker->status == STATUS_DONE && cut_object(&worker->cutter, &rest, &object);)
        accept_request(worker, object);
    if (worker->status != STATUS_DONE)
        return;
    buffer_drop_front(&worker->unread, worker->unread.size - rest.size);
    uv_queue_work(&worker->loop, work, read_chunk, on_chunk);
}

bool is_bazel_worker(char **argv)
{
    while (*argv && strcmp(*argv, worker_flag) != 0 && strcmp(*argv, "--") != 0)
        argv++;
    return *argv && strcmp(*argv, worker_flag) == 0;
}

ExitStatus bazel_worker_command(char **argv)
{
    Worker worker = {.argv = argv, .free_slots = uv_available_parallelism(), .reading.data = &worker};
    int status = uv_loop_init(&worker.loop);
    if (status < 0) {
        print_error("cannot start the worker: %s", uv_strerror(status));
        return STATUS_USAGE_OR_IO;
    }
    uv_queue_work(&worker.loop, &worker.reading, read_chunk, on_chunk);
    uv_run(&worker.loop, UV_RUN_DEFAULT);
    uv_loop_close(&worker.loop);
    buffer_free(&worker.unread);
    return worker.status;
}
