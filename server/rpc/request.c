#include "server/rpc/request.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_COPIED_ON_LOOP = 1 << 20,
    RETRY_AFTER_SHORTAGE_MS = 250,
    RETRY_AFTER_DRAIN_MS = 1000,
};

typedef struct JobRequest {
    Waiter waiter; /* first, so that it leads to the request */
    const Service *service;
    ListNode in_connection;
    Call *call;
    JobKind kind;
    char *name;    /* or NULL */
    Ticket ticket; /* with a topic, if the result is to be published */
    size_t timeout_ms;
    uv_timer_t deadline; /* if there is a timeout */
} JobRequest;

typedef struct Reply {
    uv_work_t copying;
    Call *call;
    SharedAnswer *answer;
    const char *last_member;
    Buffer text;
} Reply;

static void copy_text(uv_work_t *copying)
{
    Reply *reply = copying->data;
    buffer_reserve(&reply->text, reply->answer->printed.size + ROOM_AFTER_ANSWER);
    buffer_append(&reply->text, buffer_span(&reply->answer->printed));
}

static void send_text(uv_work_t *copying, int status)
{
    (void)status;
    Reply *reply = copying->data;
    shared_answer_release(reply->answer);
    if (reply->text.failed) {
        call_answer(reply->call, answer_out_of_memory());
    } else {
        if (reply->last_member) {
            reply->text.size--; /* reopens the body */
            buffer_printf(&reply->text, ",%s}", reply->last_member);
        }
        call_answer_printed(reply->call, &reply->text);
    }
    free(reply);
}

/* Takes over a reference to the answer. Its text is copied only if somebody else holds it too, and a large one on a
 * thread. `last_member` is constant JSON text to add to its body, or NULL. */
static void reply_with_answer(Call *call, SharedAnswer *answer, const char *last_member)
{
    const Service *service = call_service(call);
    if (answer->references > 1 && !budget_lets_reply(service->budget, answer->printed.size, call_held_bytes(call))) {
        shared_answer_release(answer);
        service->counters->requests_busy++;
        call_answer(
            call, answer_busy("the daemon is busy: unread replies fill its maxBufferedBytes", RETRY_AFTER_SHORTAGE_MS));
        return;
    }
    Reply *reply = allocate(sizeof *reply);
    *reply = (Reply){.copying.data = reply, .call = call, .answer = answer, .last_member = last_member};
    if (answer->references == 1) {
        reply->text = buffer_take(&answer->printed);
    } else if (answer->printed.size <= LARGEST_COPIED_ON_LOOP) {
        copy_text(&reply->copying);
    } else {
        call_hold_bytes(call, answer->printed.size);
        uv_queue_work(service->loop, &reply->copying, copy_text, send_text);
        return;
    }
    send_text(&reply->copying, 0);
}

static void free_timed_request(uv_handle_t *deadline)
{
    free(deadline->data);
}

/* Returns its call, which is still to be answered. */
static Call *end_request(JobRequest *request)
{
    Call *call = request->call;
    linked_list_remove(&request->in_connection);
    free(request->name);
    if (request->timeout_ms > 0)
        uv_close((uv_handle_t *)&request->deadline, free_timed_request);
    else
        free(request);
    return call;
}

static void on_served(Waiter *waiter, SharedAnswer *answer, bool cached)
{
    JobRequest *request = (JobRequest *)waiter;
    if (request->ticket.topic)
        broker_publish(request->service->broker, request->ticket, answer);
    const char *last_member = cached ? "\"cached\":true" : "\"cached\":false";
    bool tells_if_cached = request->kind == JOB_OPTIMIZE && !shared_answer_is_error(answer);
    reply_with_answer(end_request(request), answer, tells_if_cached ? last_member : NULL);
}

/* For an end that says nothing about the module, so that subscribers need not hear of it. */
static void end_quietly(JobRequest *request, Answer error)
{
    if (request->ticket.topic)
        broker_return_ticket(request->service->broker, request->ticket);
    call_answer(end_request(request), error);
}

static void cancel(JobRequest *request, const char *message)
{
    request->service->counters->requests_cancelled++;
    jobs_leave(&request->waiter);
    end_quietly(request, answer_error(RPC_CANCELLED, "%s", message));
}

static void on_deadline(uv_timer_t *timer)
{
    JobRequest *request = timer->data;
    request->service->counters->requests_timed_out++;
    jobs_leave(&request->waiter);
    on_served(&request->waiter, shared_answer_print(answer_timed_out(request->timeout_ms)), false);
}

/* Subscribers still want what a client has published, so it need not stay for the reply. */
void requests_abandon(Connection *connection)
{
    for_each_listed(JobRequest, request, &connection->requests, in_connection) {
        if (!request->ticket.topic)
            cancel(request, "the client has gone");
    }
}

void requests_cancel(Connection *connection, Span id)
{
    for_each_listed(JobRequest, request, &connection->requests, in_connection) {
        if (call_has_id(request->call, id))
            cancel(request, "the request was cancelled");
    }
}

/* An editor may lint and optimize one file at once, so only a request of the same method counts. */
static void supersede(Connection *connection, JobKind kind, const char *name)
{
    for_each_listed(JobRequest, request, &connection->requests, in_connection) {
        if (request->kind == kind && request->name && strcmp(request->name, name) == 0)
            cancel(request, "a later request of the same name superseded this one");
    }
}

static JobRequest *open_request(Call *call, JobKind kind, const Handling *handling)
{
    Connection *connection = call_connection(call);
    const Service *service = connection->service;
    JobRequest *request = allocate(sizeof *request);
    char *name = handling->name ? copy_string(handling->name) : NULL;
    *request = (JobRequest){
        .waiter = {.served = on_served,
                   .priority = handling->priority,
                   .client_queue = &connection->queues[handling->priority],
                   .name = name},
        .service = service,
        .call = call,
        .kind = kind,
        .name = name,
        .timeout_ms = handling->timeout_ms,
    };
    linked_list_append(&connection->requests, &request->in_connection, request);
    if (handling->publish)
        request->ticket = broker_take_ticket(service->broker, handling->channel, name);
    if (request->timeout_ms > 0) {
        uv_timer_init(service->loop, &request->deadline);
        request->deadline.data = request;
        uv_timer_start(&request->deadline, on_deadline, request->timeout_ms, 0);
    }
    return request;
}

static Answer busy(const Service *service, const char *message, size_t retry_after_ms)
{
    service->counters->requests_busy++;
    return answer_busy(message, retry_after_ms);
}

void request_start(Call *call, JobKind kind, Buffer *spec, const Handling *handling)
{
    const Service *service = call_service(call);
    if (service->counters->draining) {
        call_answer(call, busy(service, "the daemon is stopping", RETRY_AFTER_DRAIN_MS));
        return;
    }
    if (handling->supersede)
        supersede(call_connection(call), kind, handling->name);
    JobRequest *request = open_request(call, kind, handling);
    if (!jobs_submit(service->jobs, kind, buffer_take(spec), &request->waiter))
        end_quietly(request,
                    busy(service, "the daemon is busy: its queue is full", jobs_retry_after_ms(service->jobs)));
}
