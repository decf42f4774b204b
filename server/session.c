#include "server/session.h"

#include "base/allocate.h"
#include "server/connection.h"
#include "server/reply.h"

#include <stdlib.h>
#include <string.h>

enum {
    RETRY_AFTER_DRAIN_MS = 1000,
};

typedef struct Session {
    Server *server;
    Chain requests;
    Lane lanes[PRIORITY_COUNT];
    Subscriber subscriber;
    bool is_over; /* the client has gone, and the last request to end frees the session */
} Session;

typedef struct Request {
    Waiter waiter; /* first, so that it leads to the request */
    Session *session;
    Link in_session;
    Call *call;
    Task task;
    char *name;    /* or NULL */
    Ticket ticket; /* with a topic, if the result is to be published */
    size_t timeout_ms;
    uv_timer_t deadline; /* if there is a timeout */
} Request;

static void free_timed_request(uv_handle_t *deadline)
{
    free(deadline->data);
}

/* Returns its call, which is still to be answered. */
static Call *end_request(Request *request)
{
    Session *session = request->session;
    Call *call = request->call;
    chain_leave(&request->in_session);
    free(request->name);
    if (request->timeout_ms > 0)
        uv_close((uv_handle_t *)&request->deadline, free_timed_request);
    else
        free(request);
    if (session->is_over && session->requests.length == 0)
        free(session);
    return call;
}

static void on_served(Waiter *waiter, Product *product, bool cached)
{
    Request *request = (Request *)waiter;
    if (request->ticket.topic)
        board_publish(&request->session->server->board, request->ticket, product);
    const char *last_member = cached ? "\"cached\":true" : "\"cached\":false";
    bool tells_if_cached = request->task == TASK_OPTIMIZE && !product_is_error(product);
    reply_with_product(end_request(request), product, tells_if_cached ? last_member : NULL);
}

/* For an end that says nothing about the module, so that subscribers need not hear of it. */
static void end_quietly(Request *request, Answer error)
{
    if (request->ticket.topic)
        board_return_ticket(&request->session->server->board, request->ticket);
    call_answer(end_request(request), error);
}

static void cancel(Request *request, const char *message)
{
    request->session->server->counters.requests_cancelled++;
    jobs_leave(&request->waiter);
    end_quietly(request, answer_error(RPC_CANCELLED, "%s", message));
}

static void on_deadline(uv_timer_t *timer)
{
    Request *request = timer->data;
    request->session->server->counters.requests_timed_out++;
    jobs_leave(&request->waiter);
    on_served(&request->waiter, product_of_answer(answer_timed_out(request->timeout_ms)), false);
}

/* Subscribers still want what a client has published, so it need not stay for the reply. */
static void on_close(Connection *connection)
{
    Session *session = connection->session;
    subscriber_clear(&session->subscriber);
    for_each_in_chain(Request, request, &session->requests, in_session) {
        if (!request->ticket.topic)
            cancel(request, "the client has gone");
    }
    connection->session = NULL;
    connection->on_written = NULL;
    session->is_over = true;
    if (session->requests.length == 0)
        free(session);
}

static void on_written(Connection *connection)
{
    subscriber_flush(&connection->session->subscriber);
}

static Session *session_of(Connection *connection)
{
    if (!connection->session) {
        Server *server = connection->server;
        connection->session = allocate(sizeof(Session));
        *connection->session =
            (Session){.server = server, .subscriber = {.board = &server->board, .connection = connection}};
        connection->on_close = on_close;
        connection->on_written = on_written;
    }
    return connection->session;
}

Subscriber *session_subscriber(Connection *connection)
{
    return &session_of(connection)->subscriber;
}

void session_cancel(Connection *connection, Span id)
{
    for_each_in_chain(Request, request, &session_of(connection)->requests, in_session) {
        if (call_has_id(request->call, id))
            cancel(request, "the request was cancelled");
    }
}

/* An editor may lint and optimize one file at once, so only a request of the same method counts. */
static void supersede(Session *session, Task task, const char *name)
{
    for_each_in_chain(Request, request, &session->requests, in_session) {
        if (request->task == task && request->name && strcmp(request->name, name) == 0)
            cancel(request, "a later request of the same name superseded this one");
    }
}

static Request *open_request(Session *session, Call *call, Task task, const Handling *handling)
{
    Server *server = session->server;
    Request *request = allocate(sizeof *request);
    char *name = handling->name ? copy_string(handling->name) : NULL;
    *request = (Request){
        .waiter = {.served = on_served,
                   .priority = handling->priority,
                   .lane = &session->lanes[handling->priority],
                   .name = name},
        .session = session,
        .call = call,
        .task = task,
        .name = name,
        .timeout_ms = handling->timeout_ms,
    };
    chain_append(&session->requests, &request->in_session, request);
    if (handling->publish)
        request->ticket = board_take_ticket(&server->board, handling->channel, name);
    if (request->timeout_ms > 0) {
        uv_timer_init(&server->loop, &request->deadline);
        request->deadline.data = request;
        uv_timer_start(&request->deadline, on_deadline, request->timeout_ms, 0);
    }
    return request;
}

static Answer busy(Server *server, const char *message, size_t retry_after_ms)
{
    server->counters.requests_busy++;
    return answer_busy(message, retry_after_ms);
}

void session_request(Call *call, const Order *order, const Handling *handling)
{
    Session *session = session_of(call_connection(call));
    Server *server = session->server;
    if (server->draining) {
        call_answer(call, busy(server, "the daemon is stopping", RETRY_AFTER_DRAIN_MS));
        return;
    }
    if (handling->supersede)
        supersede(session, order->task, handling->name);
    Request *request = open_request(session, call, order->task, handling);
    if (!jobs_submit(&server->jobs, order, call_take_storage(call), &request->waiter))
        end_quietly(request, busy(server, "the daemon is busy: its queue is full", jobs_retry_after_ms(&server->jobs)));
}
