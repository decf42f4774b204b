#include "clients/cli/remote.h"

#include "clients/cli/members.h"
#include "protocol/framing.h"
#include "protocol/memory.h"
#include "protocol/os.h"
#include "protocol/stream_write.h"

#include <stdlib.h>

enum {
    DEFAULT_WINDOW = 256,
    MOST_UNSENT_BYTES = 1 << 20, /* inputs are read only as fast as the daemon takes them */
    LARGEST_REPLY = 1 << 30,
    INITIALIZE_ID = 0, /* a job's id is its index plus one */
};

typedef struct Exchange {
    Run *run;
    const Address *address;
    size_t window;
    uv_pipe_t socket;
    FrameReader reader;
    Buffer module; /* on its way out or in */
    Buffer debug_module;

    char *build_id; /* the daemon's; NULL until `initialize` is answered */
    size_t max_message_bytes;
    size_t next_job;
    bool *awaited; /* for each job */
    size_t awaited_count;
    size_t unsent_bytes;
    bool cannot_send;
} Exchange;

static bool is_over(const Exchange *exchange)
{
    return uv_is_closing((const uv_handle_t *)&exchange->socket);
}

static void hang_up(Exchange *exchange)
{
    uv_close((uv_handle_t *)&exchange->socket, NULL);
}

static void give_up(Exchange *exchange, Answer error)
{
    run_abandon(exchange->run, error);
    hang_up(exchange);
}

static void fail(Exchange *exchange, const char *what, const char *cause)
{
    give_up(exchange,
            answer_error(RPC_DAEMON_UNREACHABLE, "%s the daemon at %s: %s", what, exchange->address->text, cause));
}

static void send_jobs(Exchange *exchange);

/* When a write fails, replies may still be waiting to be read. It is left to reading to find the connection's end. */
static void on_sent(uv_stream_t *socket, size_t cost, int status)
{
    Exchange *exchange = socket->data;
    exchange->unsent_bytes -= cost;
    exchange->cannot_send |= status < 0;
    send_jobs(exchange);
}

static void send_request(Exchange *exchange, Buffer *request)
{
    Buffer parts[] = {{0}, buffer_take(request)};
    frame_append_header(&parts[0], FRAMING_HEADERS, parts[1].size);
    size_t cost = stream_write_cost(parts, COUNT_OF(parts));
    int status = stream_write((uv_stream_t *)&exchange->socket, parts, COUNT_OF(parts), on_sent);
    if (status < 0)
        fail(exchange, "cannot write to", uv_strerror(status));
    else
        exchange->unsent_bytes += cost;
}

static void send_job(Exchange *exchange, size_t index)
{
    const Job *job = &exchange->run->plan->jobs[index];
    if (!run_read_input(exchange->run, index, &exchange->module))
        return;
    Buffer request = {0};
    Operation operation = exchange->run->plan->operation;
    rpc_begin_request(&request, index + 1, operation_name(operation));
    optimize_params_print(&request, operation, buffer_span(&exchange->module), &job->options,
                          job->name ? job->name : job->input, job->build_id ? job->build_id : exchange->build_id);
    buffer_append_text(&request, "}");

    /* The daemon would refuse a message of this size unread, and so could not say which one it was. */
    if (request.size > exchange->max_message_bytes) {
        run_finish_job(
            exchange->run, index,
            answer_limit_passed("the module is too large to send", "maxMessageBytes", exchange->max_message_bytes));
    } else if (request.failed) {
        run_finish_job(exchange->run, index, answer_out_of_memory());
    } else {
        exchange->awaited[index] = true;
        exchange->awaited_count++;
        send_request(exchange, &request);
    }
    buffer_free(&request);
}

static bool can_send(const Exchange *exchange)
{
    return exchange->build_id && !exchange->cannot_send && !is_over(exchange) &&
           exchange->awaited_count < exchange->window && exchange->unsent_bytes < MOST_UNSENT_BYTES;
}

static void send_jobs(Exchange *exchange)
{
    size_t job_count = exchange->run->plan->job_count;
    while (exchange->next_job < job_count && can_send(exchange))
        send_job(exchange, exchange->next_job++);
    if (exchange->next_job == job_count && exchange->awaited_count == 0 && !is_over(exchange))
        hang_up(exchange);
}

static bool learn_about_daemon(Exchange *exchange, Span result, Problem *problem)
{
    size_t protocol = 0;
    if (!span_to_size(json_member(result, "protocol"), &protocol) || protocol != RPC_PROTOCOL_VERSION)
        return refuse(problem, "it does not speak version %d of the protocol", RPC_PROTOCOL_VERSION);
    if (!span_to_size(json_member(json_member(result, "limits"), "maxMessageBytes"), &exchange->max_message_bytes))
        exchange->max_message_bytes = SIZE_MAX;
    exchange->build_id = json_read_string(json_member(result, "buildId"), "buildId", problem);
    return exchange->build_id != NULL;
}

static bool handle_reply(Exchange *exchange, Span reply, Problem *problem)
{
    JsonFault fault;
    if (!json_check(reply, &fault))
        return refuse(problem, "it is not JSON (%s)", fault.reason);
    Answer answer;
    if (!answer_read(reply, &answer, &exchange->module, &exchange->debug_module, problem))
        return false;
    size_t id = 0;
    bool has_id = span_to_size(json_member(reply, "id"), &id);
    bool is_for_job = has_id && id != INITIALIZE_ID && id <= exchange->next_job && exchange->awaited[id - 1];
    bool wants_module = exchange->run->plan->operation == OPERATION_OPTIMIZE;
    bool is_whole = wants_module ? answer.module.data != NULL : cJSON_IsBool(member(answer.body, "valid"));

    if (is_for_job && (answer.code != RPC_OK || is_whole)) {
        exchange->awaited[id - 1] = false;
        exchange->awaited_count--;
        run_finish_job(exchange->run, id - 1, answer);
        return true;
    }
    if (answer.code != RPC_OK) {
        give_up(exchange, answer);
        return true;
    }
    answer_free(&answer);
    if (has_id && id == INITIALIZE_ID && !exchange->build_id)
        return learn_about_daemon(exchange, json_member(reply, "result"), problem);
    if (!is_for_job)
        return refuse(problem, "it answers no request");
    return refuse(problem, "the result has no %s", wants_module ? "module" : "verdict");
}

static void handle_replies(Exchange *exchange)
{
    while (!is_over(exchange)) {
        Span reply;
        Problem problem;
        FrameStatus status = frame_reader_next(&exchange->reader, &reply);
        if (status == FRAME_NONE)
            return;
        if (status != FRAME_READY)
            fail(exchange, "bad reply from", status == FRAME_BROKEN ? exchange->reader.fault : "it is too large");
        else if (!handle_reply(exchange, reply, &problem))
            fail(exchange, "bad reply from", problem.text);
        else
            send_jobs(exchange);
    }
}

static void on_room_needed(uv_handle_t *socket, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Exchange *exchange = socket->data;
    size_t size = 0;
    char *base = frame_reader_room(&exchange->reader, &size);
    *room = (uv_buf_t){.base = base, .len = size};
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *room)
{
    (void)room;
    Exchange *exchange = socket->data;
    if (count < 0) {
        fail(exchange, "lost the connection to", count == UV_EOF ? "it hung up" : uv_strerror((int)count));
        return;
    }
    frame_reader_received(&exchange->reader, (size_t)count);
    handle_replies(exchange);
}

static void begin(Exchange *exchange)
{
    int status = os_connect(&exchange->socket, exchange->address->path);
    if (status == 0)
        status = uv_read_start((uv_stream_t *)&exchange->socket, on_room_needed, on_read);
    if (status < 0) {
        fail(exchange, "cannot reach", uv_strerror(status));
        return;
    }
    Buffer request = {0};
    rpc_begin_request(&request, INITIALIZE_ID, "initialize");
    buffer_append_text(&request, "{\"client\":\"spvopt\"}}");
    send_request(exchange, &request);
}

void run_remotely(Run *run, const Address *address, size_t window)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0) {
        run_abandon(run, answer_error(RPC_DAEMON_UNREACHABLE, "cannot start the event loop: %s", uv_strerror(status)));
        return;
    }
    Exchange exchange = {
        .run = run,
        .address = address,
        .window = window > 0 ? window : DEFAULT_WINDOW,
        .reader.max_message_bytes = LARGEST_REPLY,
        .awaited = allocate(run->plan->job_count * sizeof(bool)),
    };
    uv_pipe_init(&loop, &exchange.socket, 0);
    exchange.socket.data = &exchange;
    begin(&exchange);
    uv_run(&loop, UV_RUN_DEFAULT);

    uv_loop_close(&loop);
    frame_reader_free(&exchange.reader);
    buffer_free(&exchange.module);
    buffer_free(&exchange.debug_module);
    free(exchange.build_id);
    free(exchange.awaited);
}
