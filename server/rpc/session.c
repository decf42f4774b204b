#include "server/rpc/session.h"

#include "base/allocate.h"
#include "server/net/connection.h"
#include "server/rpc/reply.h"

#include <stdlib.h>
#include <string.h>

enum {
    RETRY_AFTER_DRAIN_MS = 1000,
};

typedef struct Session {
    Server *server;
    LinkedList requests;
    ClientQueue clients[PRIORITY_COUNT];
    Subscriber subscriber;
    bool is_over; /* the client has gone, and the last request to end frees the session */
} Session;

typedef struct Request {
    Waiter waiter; /* first, so that it leads to the request */
    Session *session;
    ListNode in_session;
    Call *call;
    JobKind kind;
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
    linked_list_remove(&request->in_session);
    free(request->name);
    if (request->timeout_ms > 0)
        uv_close((uv_handle_t *)&request->deadline, free_timed_request);
    else
        free(request);
    if (session->is_over && session->requests.length == 0)
        free(session);
    return call;
}

static void on_served(Waiter *waiter, SharedAnswer *answer, bool cached)
{
    Request *request = (Request *)waiter;
    if (request->ticket.topic)
        broker_publish(&request->session->server->broker, request->ticket, answer);
    const char *last_member = cached ? "\"cached\":true" : "\"cached\":false";
    bool tells_if_cached = request->kind == JOB_OPTIMIZE && !shared_answer_is_error(answer);
    reply_with_shared(end_request(request), answer, tells_if_cached ? last_member : NULL);
}

/* For an end that says nothing about the module, so that subscribers need not hear of it. */
static void end_quietly(Request *request, Answer error)
{
    if (request->ticket.topic)
        broker_return_ticket(&request->session->server->broker, request->ticket);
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
    on_served(&request->waiter, shared_answer_print(answer_timed_out(request->timeout_ms)), false);
}

/* Subscribers still want what a client has published, so it need not stay for the reply. */
static void on_close(Connection *connection)
{
    Session *session = connection->session;
    subscriber_clear(&session->subscriber);
    for_each_listed(Request, request, &session->requests, in_session) {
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
            (Session){.server = server, .subscriber = {.broker = &server->broker, .connection = connection}};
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
    for_each_listed(Request, request, &session_of(connection)->requests, in_session) {
        if (call_has_id(request->call, id))
            cancel(request, "the request was cancelled");
    }
}

/* An editor may lint and optimize one file at once, so only a request of the same method counts. */
static void supersede(Session *session, JobKind kind, const char *name)
{
    for_each_listed(Request, request, &session->requests, in_session) {
        if (request->kind == kind && request->name && strcmp(request->name, name) == 0)
            cancel(request, "a later request of the same name superseded this one");
    }
}

static Request *open_request(Session *session, Call *call, JobKind kind, const Handling *handling)
{
    Server *server = session->server;
    Request *request = allocate(sizeof *request);
    char *name = handling->name ? copy_string(handling->name) : NULL;
    *request = (Request){
        .waiter = {.served = on_served,
                   .priority = handling->priority,
                   .client = &session->clients[handling->priority],
                   .name = name},
        .session = session,
        .call = call,
        .kind = kind,
        .name = name,
        .timeout_ms = handling->timeout_ms,
    };
    linked_list_append(&session->requests, &request->in_session, request);
    if (handling->publish)
        request->ticket = broker_take_ticket(&server->broker, handling->channel, name);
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

void session_request(Call *call, const JobSpec *spec, const Handling *handling)
{
    Session *session = session_of(call_connection(call));
    Server *server = session->server;
    if (server->draining) {
        call_answer(call, busy(server, "the daemon is stopping", RETRY_AFTER_DRAIN_MS));
        return;
    }
    if (handling->supersede)
        supersede(session, spec->kind, handling->name);
    Request *request = open_request(session, call, spec->kind, handling);
    if (!jobs_submit(&server->jobs, spec, call_take_storage(call), &request->waiter))
        end_quietly(request, busy(server, "the daemon is busy: its queue is full", jobs_retry_after_ms(&server->jobs)));
}
