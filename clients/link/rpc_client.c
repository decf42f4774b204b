#include "clients/link/rpc_client.h"

#include "clients/link/connection_pool.h"

#include <stdlib.h>
#include <string.h>

enum {
    GREETING_MS = 15000, /* for connecting and for the answer to `initialize` together */
    STREAM_WINDOW = 256,
    HTTP_WINDOW = 64, /* each call takes a connection */
    ANSWERS_PER_WIDENING = 4,
    MOST_UNSENT_BYTES = 4 << 20,
};

typedef enum RpcClientState {
    CLIENT_DOWN,     /* until `state_due` */
    CLIENT_GREETING, /* likewise, at the latest */
    CLIENT_UP,
    CLIENT_CLOSED,
} RpcClientState;

struct RpcClient {
    RpcClientSettings settings;
    RpcClientState state;
    uv_timer_t timer;
    uint64_t state_due;
    uint64_t heard_at; /* where the time-out starts */
    ConnectionPool pool;
    size_t losses; /* of the connection, since the daemon was last of use */
    size_t done;
    size_t window; /* narrows when the daemon is busy */

    size_t last_id;
    size_t greeting_id;
    LinkedList in_flight; /* replies come nearly in this order, so a search is short */
    LinkedList waiting;   /* for a connection, or for room in the window */
    LinkedList delayed;   /* until each is due, in no order */

    char *build_id;
    size_t max_message_bytes;
};

static void on_timer(uv_timer_t *timer);

static void advance_soon(RpcClient *client)
{
    if (client->state != CLIENT_CLOSED)
        uv_timer_start(&client->timer, on_timer, 0, 0);
}

static uint64_t now(const RpcClient *client)
{
    uv_update_time(client->timer.loop); /* a callback may have taken a while */
    return uv_now(client->timer.loop);
}

static size_t count_calls(const RpcClient *client)
{
    return client->in_flight.length + client->waiting.length + client->delayed.length;
}

static void finish(RpcCall *call, Answer answer)
{
    linked_list_remove(&call->node);
    call->answered(call->context, answer);
}

static void finish_all(LinkedList *calls, const Answer *error)
{
    while (calls->first)
        finish(linked_list_first(calls), answer_copy_error(error));
}

static void move_all(LinkedList *from, LinkedList *to)
{
    for_each_listed(RpcCall, call, from, node)
        linked_list_append(to, &call->node, call);
}

static void delay(RpcClient *client, RpcCall *call, uint64_t milliseconds)
{
    call->due = call->is_cancelled ? 0 : now(client) + milliseconds;
    linked_list_append(&client->delayed, &call->node, call);
}

static bool may_retry(const RpcClient *client, RpcCall *call, const Answer *error)
{
    DaemonProgress progress = {client->done, client->in_flight.length, client->state == CLIENT_UP};
    return retry_is_allowed(&call->retries, error, progress);
}

static void disconnect(RpcClient *client, RpcClientState state, LinkedList *calls)
{
    client->state = state;
    connection_pool_close(&client->pool);
    move_all(&client->in_flight, calls);
    move_all(&client->waiting, calls);
    move_all(&client->delayed, calls);
}

/* An address where nothing has ever listened is more often a mistake than a restart. */
static void go_down(RpcClient *client, Answer error, bool allows_retries)
{
    allows_retries &= client->build_id || client->settings.waits_for_daemon || !error.had_no_listener;
    LinkedList failed = {0};
    disconnect(client, CLIENT_DOWN, &failed);
    size_t failures = ++client->losses;
    for_each_listed(RpcCall, call, &failed, node) {
        if (!allows_retries || call->is_cancelled || !may_retry(client, call, &error))
            continue;
        failures = call->retries.failures < failures ? call->retries.failures : failures;
        linked_list_append(call->due > now(client) ? &client->delayed : &client->waiting, &call->node, call);
    }
    client->state_due = now(client) + retry_delay_ms(&error, failures);
    advance_soon(client);
    finish_all(&failed, &error);
    if (client->state == CLIENT_DOWN && client->settings.down)
        client->settings.down(client->settings.context, &error);
    answer_free(&error);
}

static void lose_daemon(RpcClient *client, const char *what, const char *cause)
{
    go_down(client, unreachable_error(client->settings.endpoint, what, cause), true);
}

static void send_message(RpcClient *client, size_t id, Buffer *message)
{
    if (!connection_pool_send(&client->pool, id, message))
        lose_daemon(client, "cannot write to", uv_strerror(UV_ENOMEM));
}

static void transmit(RpcClient *client, RpcCall *call)
{
    if (call->build_id && strcmp(call->build_id, client->build_id) != 0) {
        finish(call, answer_wrong_build(client->build_id, call->build_id));
        return;
    }
    Buffer message = {0};
    call->id = ++client->last_id;
    rpc_begin_request(&message, call->id, call->method);
    call->print(call->context, &message);
    buffer_append_text(&message, "}");
    if (message.failed) {
        finish(call, answer_out_of_memory());
    } else if (message.size > client->max_message_bytes) {
        /* The daemon would refuse it unread, and so could not say which one it was. */
        finish(call,
               answer_limit_passed("the module is too large to send", "maxMessageBytes", client->max_message_bytes));
    } else {
        if (!client->in_flight.first)
            client->heard_at = now(client);
        linked_list_append(&client->in_flight, &call->node, call);
        send_message(client, call->id, &message);
    }
    buffer_free(&message);
}

static bool learn_about_daemon(RpcClient *client, Answer *greeting, Problem *problem)
{
    if (json_count(json_member(greeting->json, "protocol"), 0) != RPC_PROTOCOL_VERSION)
        return refuse(problem, "it does not speak version %d of the protocol", RPC_PROTOCOL_VERSION);
    const char *build_id = json_text(json_member(greeting->json, "buildId"), &greeting->memory);
    if (greeting->memory.failed)
        return refuse_for_lack_of_memory(problem);
    if (!build_id)
        return refuse(problem, "it does not name its build");
    const char *wanted = client->settings.endpoint->auto_build_id;
    if (wanted && strcmp(build_id, wanted) != 0)
        return refuse(problem, "its build is %s, not %s; is another spvoptd first on the PATH?", build_id, wanted);
    if (client->settings.keeps_build && client->done > 0 && strcmp(build_id, client->build_id) != 0)
        return refuse(problem, "its build is now %s, and this run began with %s", build_id, client->build_id);
    char *copy = strdup(build_id);
    if (!copy)
        return refuse_for_lack_of_memory(problem);
    free(client->build_id);
    client->build_id = copy;

    double limit = json_number(json_member(json_member(greeting->json, "limits"), "maxMessageBytes"));
    client->max_message_bytes = limit >= 0 && limit <= UINT32_MAX ? (size_t)limit : SIZE_MAX;
    return true;
}

static void handle_greeting(RpcClient *client, Answer answer)
{
    Problem problem;
    bool is_usable = learn_about_daemon(client, &answer, &problem);
    answer_free(&answer);
    if (!is_usable) {
        lose_daemon(client, "cannot use", problem.text);
        return;
    }
    client->state = CLIENT_UP;
    if (client->settings.up)
        client->settings.up(client->settings.context);
}

static void settle(RpcClient *client, RpcCall *call, Answer answer)
{
    linked_list_remove(&call->node);
    if (answer.code == RPC_BUSY)
        client->window = client->in_flight.first ? client->in_flight.length : 1;
    if (may_retry(client, call, &answer)) {
        delay(client, call, retry_delay_ms(&answer, call->retries.failures));
        answer_free(&answer);
        return;
    }
    if (answer.code == RPC_WRONG_BUILD) {
        Answer refusal = answer;
        answer = answer_error(RPC_DAEMON_UNREACHABLE, "no daemon at %s has the build that this run began with: %s",
                              client->settings.endpoint->text, refusal.message);
        answer_free(&refusal);
    } else if (answer_is_final(&answer)) {
        client->losses = 0;
        client->heard_at = now(client);
        if (++client->done % ANSWERS_PER_WIDENING == 0 && client->window < client->settings.window)
            client->window++;
    }
    finish(call, answer);
}

static RpcCall *find_in_flight(const RpcClient *client, size_t id)
{
    for_each_listed(RpcCall, call, &client->in_flight, node) {
        if (call->id == id)
            return call;
    }
    return NULL;
}

/* An error that belongs to no call is about the connection. */
static void handle_answer(void *context, size_t id, Answer answer)
{
    RpcClient *client = context;
    RpcCall *call = find_in_flight(client, id);
    advance_soon(client);
    if (call) {
        settle(client, call, answer);
    } else if (answer.code != RPC_OK) {
        go_down(client, answer, true);
    } else if (client->state == CLIENT_GREETING && id == client->greeting_id) {
        handle_greeting(client, answer);
    } else {
        answer_free(&answer);
        lose_daemon(client, "bad reply from", "it answers no request");
    }
}

static bool handle_message(RpcClient *client, size_t id, Span message, Problem *problem)
{
    JsonFault fault;
    if (!json_check(message, &fault))
        return refuse(problem, "it is not JSON (%s)", fault.reason);
    Span written_id = json_member(message, "id");
    Span method = written_id.data ? (Span){0} : json_member(message, "method");
    if (method.data && id == NO_REQUEST) {
        client->losses = 0;
        if (client->settings.notified)
            client->settings.notified(client->settings.context, method, json_member(message, "params"));
        return true;
    }
    Answer answer;
    if (!answer_read(message, &answer, problem))
        return false;
    if (id == NO_REQUEST && !span_to_size(written_id, &id))
        id = NO_REQUEST;
    handle_answer(client, id, answer);
    return true;
}

static void on_received(void *context, size_t id, Span message)
{
    RpcClient *client = context;
    const Endpoint *endpoint = client->settings.endpoint;
    Problem problem;
    if (client->state == CLIENT_GREETING && span_starts_with(message, "HTTP/"))
        go_down(client, wrong_scheme_error(endpoint, "JSON-RPC without HTTP"), false);
    else if (!handle_message(client, id, message, &problem))
        handle_answer(client, id, unreachable_error(endpoint, "bad reply from", problem.text));
}

static void on_undelivered(void *context, size_t id)
{
    delay(context, find_in_flight(context, id), 0);
    advance_soon(context);
}

static void on_sent(void *context)
{
    advance_soon(context);
}

static void greet(RpcClient *client)
{
    const Endpoint *endpoint = client->settings.endpoint;
    client->state = CLIENT_GREETING;
    client->state_due = now(client) + GREETING_MS;
    client->greeting_id = ++client->last_id;

    Buffer message = {0};
    rpc_begin_request(&message, client->greeting_id, "initialize");
    json_open_object(&message, NULL);
    json_write_text(&message, "client", client->settings.name);
    json_write_text(&message, "token", address_uses_http(&endpoint->address) ? NULL : endpoint->token);
    json_close_object(&message);
    buffer_append_text(&message, "}");
    send_message(client, client->greeting_id, &message);
}

static void end_delays(RpcClient *client)
{
    uint64_t time = now(client);
    LinkedList cancelled = {0};
    for_each_listed(RpcCall, call, &client->delayed, node) {
        if (call->due <= time)
            linked_list_append(call->is_cancelled ? &cancelled : &client->waiting, &call->node, call);
    }
    while (cancelled.first)
        finish(linked_list_first(&cancelled), answer_error(RPC_CANCELLED, "the request was cancelled"));
}

/* Sends a call or asks for one, and says whether there was one. */
static bool take_call(RpcClient *client)
{
    bool can_send = client->state == CLIENT_UP && client->in_flight.length < client->window &&
                    connection_pool_unsent_bytes(&client->pool) < MOST_UNSENT_BYTES;
    if (can_send && client->waiting.first) {
        transmit(client, linked_list_first(&client->waiting));
        return true;
    }
    size_t count = count_calls(client);
    if (client->settings.has_room && (count == 0 || (can_send && count < client->settings.window)))
        client->settings.has_room(client->settings.context);
    return count_calls(client) > count;
}

static uint64_t timeout_due(const RpcClient *client)
{
    uint64_t timeout_ms = client->settings.timeout_ms;
    return timeout_ms > 0 && count_calls(client) > 0 ? client->heard_at + timeout_ms : UINT64_MAX;
}

static void set_timer(RpcClient *client)
{
    uint64_t due = timeout_due(client);
    if (client->state != CLIENT_UP && client->state_due < due)
        due = client->state_due;
    for_each_listed(RpcCall, call, &client->delayed, node)
        due = call->due < due ? call->due : due;
    uint64_t time = now(client);
    uv_timer_start(&client->timer, on_timer, due > time ? due - time : 0, 0);
}

static void on_timer(uv_timer_t *timer)
{
    RpcClient *client = timer->data;
    const Endpoint *endpoint = client->settings.endpoint;
    if (now(client) >= timeout_due(client))
        go_down(client, unreachable_error(endpoint, "no answer from", client->settings.timeout_cause), false);
    else if (client->state == CLIENT_GREETING && now(client) >= client->state_due)
        go_down(client, no_listener_error(endpoint, "it does not answer"), true);
    end_delays(client);
    while (client->state != CLIENT_CLOSED && take_call(client))
        continue;
    if (client->state == CLIENT_DOWN && now(client) >= client->state_due)
        greet(client);
    if (client->state != CLIENT_CLOSED)
        set_timer(client);
}

RpcClient *rpc_client_open(uv_loop_t *loop, RpcClientSettings settings)
{
    RpcClient *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    if (settings.window == 0)
        settings.window = address_uses_http(&settings.endpoint->address) ? HTTP_WINDOW : STREAM_WINDOW;
    *client = (RpcClient){.settings = settings, .timer.data = client};
    client->pool =
        (ConnectionPool){loop, settings.endpoint, client, on_received, handle_answer, on_undelivered, .sent = on_sent};
    uv_timer_init(loop, &client->timer);
    advance_soon(client);
    return client;
}

static void on_closed(uv_handle_t *timer)
{
    RpcClient *client = timer->data;
    free(client->build_id);
    free(client);
}

void rpc_client_close(RpcClient *client)
{
    if (client->state == CLIENT_CLOSED)
        return;
    uv_close((uv_handle_t *)&client->timer, on_closed);
    Answer error =
        unreachable_error(client->settings.endpoint, "no answer from", "the connection was closed at this end");
    do {
        LinkedList calls = {0};
        disconnect(client, CLIENT_CLOSED, &calls);
        finish_all(&calls, &error);
    } while (client->waiting.first);
    answer_free(&error);
}

void rpc_client_call(RpcClient *client, RpcCall *call)
{
    if (count_calls(client) == 0) {
        client->window = client->settings.window;
        client->heard_at = now(client);
    }
    if (client->state == CLIENT_DOWN)
        client->state_due = 0;
    linked_list_append(&client->waiting, &call->node, call);
    advance_soon(client);
}

void rpc_client_cancel(RpcClient *client, RpcCall *call)
{
    call->is_cancelled = true;
    if (call->node.list == &client->in_flight)
        connection_pool_cancel(&client->pool, call->id);
    else if (call->node.list == &client->waiting || call->node.list == &client->delayed)
        delay(client, call, 0);
    advance_soon(client);
}

void rpc_client_reset(RpcClient *client, const char *reason)
{
    if (client->state == CLIENT_UP)
        lose_daemon(client, "cannot use", reason);
}

bool rpc_client_is_up(const RpcClient *client)
{
    return client->state == CLIENT_UP;
}

bool rpc_client_did_others(const RpcClient *client, const RpcCall *call)
{
    return client->done > call->retries.done_at_first_failure;
}

const char *rpc_client_build_id(const RpcClient *client)
{
    return client->build_id;
}
