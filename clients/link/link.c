#include "clients/link/link.h"

#include "base/allocate.h"
#include "clients/link/backoff.h"
#include "clients/link/carrier.h"
#include "clients/link/json_memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    GREETING_MS = 15000, /* for connecting and for the answer to `initialize` together */
};

typedef enum LinkState {
    LINK_DOWN,     /* the timer starts the next attempt */
    LINK_GREETING, /* the timer gives up on it */
    LINK_UP,       /* the timer sends what waits */
    LINK_RESETTING,
    LINK_CLOSED,
} LinkState;

typedef struct Request {
    struct Request *next;
    size_t id;
    Buffer message; /* until it is sent */
    Answered *answered;
    void *context;
} Request;

/* Oldest first. Replies come nearly in that order, so a search is short. */
typedef struct Requests {
    Request *first;
    Request *last;
} Requests;

struct Link {
    const Endpoint *endpoint;
    const char *client_name;
    LinkEvents events;
    LinkState state;
    uv_timer_t timer;
    Carrier *carrier;
    size_t failures; /* since the daemon last did a request's work */
    Problem reset_reason;

    size_t last_id;
    size_t greeting_id;
    Requests waiting;
    Requests in_flight;
    Buffer module; /* of the answer in hand */
    Buffer debug_module;

    char *build_id;
    size_t max_message_bytes;
};

static void append(Requests *requests, Request *request)
{
    request->next = NULL;
    *(requests->first ? &requests->last->next : &requests->first) = request;
    requests->last = request;
}

static Request *take(Requests *requests, size_t id)
{
    Request *previous = NULL;
    for (Request *request = requests->first; request; previous = request, request = request->next) {
        if (request->id != id)
            continue;
        *(previous ? &previous->next : &requests->first) = request->next;
        if (requests->last == request)
            requests->last = previous;
        return request;
    }
    return NULL;
}

static void finish(Request *request, Answer answer)
{
    if (request->answered)
        request->answered(request->context, answer);
    else
        answer_free(&answer);
    buffer_free(&request->message);
    free(request);
}

/* Requests that the callbacks make are not among those that fail. */
static void disconnect(Link *link, LinkState state, const Answer *error)
{
    link->state = state;
    if (link->carrier)
        link->carrier->close(link->carrier);
    link->carrier = NULL;
    Request *lists[] = {link->in_flight.first, link->waiting.first};
    link->in_flight = link->waiting = (Requests){0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (Request *request = lists[i], *next; request; request = next) {
            next = request->next;
            finish(request, (Answer){.code = error->code, .body = cJSON_Duplicate(error->body, true)});
        }
    }
}

static void on_timer(uv_timer_t *timer);

static void go_down(Link *link, Answer error)
{
    uv_timer_start(&link->timer, on_timer, backoff_ms(++link->failures), 0);
    disconnect(link, LINK_DOWN, &error);
    if (link->state == LINK_DOWN && link->events.down)
        link->events.down(link->events.context, &error);
    answer_free(&error);
}

/* The daemon would refuse a message that is too large unread, and so could not say which one it was. */
static bool is_fit_to_send(const Link *link, const Request *request)
{
    return !request->message.failed && request->message.size <= link->max_message_bytes;
}

static bool transmit(Link *link, Request *request)
{
    if (!is_fit_to_send(link, request))
        return false;
    if (!link->carrier->send(link->carrier, request->id, &request->message)) {
        request->message.failed = true;
        return false;
    }
    append(&link->in_flight, request);
    return true;
}

static void send_waiting(Link *link)
{
    while (link->state == LINK_UP && link->waiting.first) {
        Request *request = take(&link->waiting, link->waiting.first->id);
        if (transmit(link, request))
            continue;
        if (request->message.failed)
            finish(request, answer_out_of_memory());
        else
            finish(request,
                   answer_limit_passed("the module is too large to send", "maxMessageBytes", link->max_message_bytes));
    }
}

static bool learn_about_daemon(Link *link, const cJSON *result, Problem *problem)
{
    if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(result, "protocol")) != RPC_PROTOCOL_VERSION)
        return refuse(problem, "it does not speak version %d of the protocol", RPC_PROTOCOL_VERSION);
    const char *build_id = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(result, "buildId"));
    if (!build_id)
        return refuse(problem, "it does not name its build");
    const char *wanted = link->endpoint->auto_build_id;
    if (wanted && strcmp(build_id, wanted) != 0)
        return refuse(problem, "its build is %s, not %s; is another spvoptd first on the PATH?", build_id, wanted);
    char *copy = strdup(build_id);
    if (!copy)
        return refuse_for_lack_of_memory(problem);
    free(link->build_id);
    link->build_id = copy;

    const cJSON *limits = cJSON_GetObjectItemCaseSensitive(result, "limits");
    double limit = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(limits, "maxMessageBytes"));
    link->max_message_bytes = limit >= 0 && limit <= UINT32_MAX ? (size_t)limit : SIZE_MAX;
    return true;
}

static void handle_greeting(Link *link, Answer answer)
{
    Problem problem;
    bool is_understood = learn_about_daemon(link, answer.body, &problem);
    answer_free(&answer);
    if (!is_understood) {
        go_down(link, unreachable_error(link->endpoint, "bad reply from", problem.text));
        return;
    }
    link->state = LINK_UP;
    uv_timer_stop(&link->timer);
    send_waiting(link);
    if (link->state == LINK_UP && link->events.up)
        link->events.up(link->events.context);
}

/* An error that belongs to no request is about the connection. */
static void handle_answer(void *context, size_t id, Answer answer)
{
    Link *link = context;
    Request *request = take(&link->in_flight, id);
    if (request) {
        link->failures = answer.code == RPC_OK ? 0 : link->failures;
        finish(request, answer);
    } else if (answer.code != RPC_OK) {
        go_down(link, answer);
    } else if (link->state == LINK_GREETING && id == link->greeting_id) {
        handle_greeting(link, answer);
    } else {
        answer_free(&answer);
        go_down(link, unreachable_error(link->endpoint, "bad reply from", "it answers no request"));
    }
}

static bool handle_message(Link *link, size_t id, Span message, Problem *problem)
{
    JsonFault fault;
    if (!json_check(message, &fault))
        return refuse(problem, "it is not JSON (%s)", fault.reason);
    Span written_id = json_member(message, "id");
    Span method = written_id.data ? (Span){0} : json_member(message, "method");
    if (method.data && id == NO_REQUEST) {
        link->failures = 0;
        if (link->events.notified)
            link->events.notified(link->events.context, method, json_member(message, "params"));
        return true;
    }
    Answer answer;
    json_watch_memory();
    bool is_read = answer_read(message, &answer, &link->module, &link->debug_module, problem);
    if (json_lacked_memory()) {
        answer_free(&answer);
        answer = answer_out_of_memory();
    } else if (!is_read) {
        return false;
    }
    if (id == NO_REQUEST && !span_to_size(written_id, &id))
        id = NO_REQUEST;
    handle_answer(link, id, answer);
    return true;
}

static void on_received(void *context, size_t id, Span message)
{
    Link *link = context;
    Problem problem;
    if (link->state == LINK_GREETING && span_starts_with(message, "HTTP/"))
        go_down(link, wrong_scheme_error(link->endpoint, "JSON-RPC without HTTP"));
    else if (!handle_message(link, id, message, &problem))
        handle_answer(link, id, unreachable_error(link->endpoint, "bad reply from", problem.text));
    buffer_clear(&link->module);
    buffer_clear(&link->debug_module);
}

static void on_sent(void *context)
{
    Link *link = context;
    if (link->state == LINK_UP && link->events.sent)
        link->events.sent(link->events.context);
}

static void greet(Link *link)
{
    const Endpoint *endpoint = link->endpoint;
    bool is_http = address_uses_http(&endpoint->address);
    CarrierEvents events = {link, on_received, handle_answer, on_sent};
    link->carrier = (is_http ? http_carrier_open : stream_carrier_open)(link->timer.loop, endpoint, events);
    link->state = LINK_GREETING;
    link->greeting_id = ++link->last_id;
    uv_timer_start(&link->timer, on_timer, GREETING_MS, 0);

    json_watch_memory();
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "client", link->client_name);
    if (endpoint->token && !is_http)
        json_add_text(params, "token", endpoint->token);
    Buffer message = {0};
    rpc_begin_request(&message, link->greeting_id, "initialize");
    json_print(&message, params);
    buffer_append_text(&message, "}");
    cJSON_Delete(params);
    if (json_lacked_memory() || !link->carrier || !link->carrier->send(link->carrier, link->greeting_id, &message))
        go_down(link, answer_out_of_memory());
    buffer_free(&message);
}

static void on_timer(uv_timer_t *timer)
{
    Link *link = timer->data;
    if (link->state == LINK_DOWN)
        greet(link);
    else if (link->state == LINK_GREETING)
        go_down(link, no_listener_error(link->endpoint, "it does not answer"));
    else if (link->state == LINK_RESETTING)
        go_down(link, unreachable_error(link->endpoint, "cannot use", link->reset_reason.text));
    else
        send_waiting(link);
}

Link *link_try_open(uv_loop_t *loop, const Endpoint *endpoint, const char *client_name, LinkEvents events)
{
    Link *link = malloc(sizeof *link);
    if (!link)
        return NULL;
    *link = (Link){.endpoint = endpoint, .client_name = client_name, .events = events};
    uv_timer_init(loop, &link->timer);
    link->timer.data = link;
    uv_timer_start(&link->timer, on_timer, 0, 0);
    return link;
}

static void on_closed(uv_handle_t *timer)
{
    Link *link = timer->data;
    buffer_free(&link->module);
    buffer_free(&link->debug_module);
    free(link->build_id);
    free(link);
}

void link_close(Link *link)
{
    if (link->state == LINK_CLOSED)
        return;
    uv_close((uv_handle_t *)&link->timer, on_closed);
    Answer error = unreachable_error(link->endpoint, "no answer from", "the connection was closed at this end");
    do
        disconnect(link, LINK_CLOSED, &error);
    while (link->waiting.first);
    answer_free(&error);
}

size_t link_try_request(Link *link, const char *method, Buffer *params, Answered *answered, void *context)
{
    Request *request = malloc(sizeof *request);
    if (!request) {
        buffer_free(params);
        return NO_REQUEST;
    }
    *request = (Request){.id = ++link->last_id, .answered = answered, .context = context};
    rpc_begin_request(&request->message, request->id, method);
    buffer_reserve(&request->message, params->size + 1);
    buffer_append(&request->message, buffer_span(params));
    buffer_append_text(&request->message, "}");
    request->message.failed |= params->failed;
    buffer_free(params);

    if (link->state != LINK_UP || link->waiting.first || !transmit(link, request)) {
        append(&link->waiting, request);
        if (link->state == LINK_UP || link->state == LINK_DOWN)
            uv_timer_start(&link->timer, on_timer, 0, 0);
    }
    return request->id;
}

Link *link_open(uv_loop_t *loop, const Endpoint *endpoint, const char *client_name, LinkEvents events)
{
    return require_memory(link_try_open(loop, endpoint, client_name, events));
}

size_t link_request(Link *link, const char *method, Buffer *params, Answered *answered, void *context)
{
    size_t id = link_try_request(link, method, params, answered, context);
    if (id == NO_REQUEST)
        out_of_memory();
    return id;
}

void link_cancel(Link *link, size_t id)
{
    if (link->state == LINK_UP && link->carrier->cancel)
        link->carrier->cancel(link->carrier, id);
}

bool link_is_up(const Link *link)
{
    return link->state == LINK_UP;
}

const char *link_build_id(const Link *link)
{
    return link->build_id;
}

size_t link_unsent_bytes(const Link *link)
{
    return link->carrier ? link->carrier->unsent_bytes(link->carrier) : 0;
}

void link_reset(Link *link, const char *reason)
{
    if (link->state != LINK_UP)
        return;
    refuse(&link->reset_reason, "%s", reason);
    link->state = LINK_RESETTING;
    uv_timer_start(&link->timer, on_timer, 0, 0);
}
