/* HTTP/1.1 answers in order, so each request in flight has a connection of its own, which a proxy is then free to send
 * to any daemon. A connection that fails costs only its own request. */
#include "clients/link/carrier.h"

#include <http_parser.h>
#include <stdlib.h>

typedef struct HttpCarrier HttpCarrier;

typedef struct Lane {
    struct Lane *next;
    HttpCarrier *http;
    Wire *wire;
    size_t id; /* of the request that it carries, or NO_REQUEST */
    http_parser parser;
    Buffer body;
    bool has_reply;
    bool was_used;  /* by an earlier request */
    Buffer message; /* kept on a used lane until the reply begins, in case the far end was closing it as idle */
} Lane;

struct HttpCarrier {
    Carrier carrier; /* first, so that the two convert */
    uv_loop_t *loop;
    const Endpoint *endpoint;
    CarrierEvents events;
    Lane *lanes;
};

static void close_lane(Lane *lane)
{
    Lane **place = &lane->http->lanes;
    while (*place != lane)
        place = &(*place)->next;
    *place = lane->next;
    wire_close(lane->wire);
}

static void post(Lane *lane, size_t id, Buffer *message)
{
    const Endpoint *endpoint = lane->http->endpoint;
    Buffer head = {0};
    buffer_append_text(&head, "POST /rpc HTTP/1.1\r\nHost: ");
    address_print_authority(&head, &endpoint->address);
    buffer_printf(&head, "\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n", message->size);
    if (endpoint->token)
        buffer_printf(&head, "Authorization: Bearer %s\r\n", endpoint->token);
    buffer_append_text(&head, "\r\n");

    lane->id = id;
    lane->has_reply = false;
    buffer_clear(&lane->body);
    http_parser_init(&lane->parser, HTTP_RESPONSE);
    if (lane->was_used)
        buffer_append(&lane->message, buffer_span(message));
    wire_write(lane->wire, &head, message);
}

static Lane *open_lane(HttpCarrier *http);

static void on_failed(void *context, Answer error)
{
    Lane *lane = context;
    HttpCarrier *http = lane->http;
    close_lane(lane);
    Lane *another = lane->message.size > 0 ? open_lane(http) : NULL;
    if (another) {
        post(another, lane->id, &lane->message);
    } else if (lane->id != NO_REQUEST) {
        http->events.failed(http->events.context, lane->id, error);
        return;
    }
    answer_free(&error);
}

static int on_body(http_parser *parser, const char *bytes, size_t size)
{
    Lane *lane = parser->data;
    buffer_append(&lane->body, (Span){bytes, size});
    return lane->body.failed || lane->body.size > LARGEST_REPLY;
}

static int on_reply_complete(http_parser *parser)
{
    Lane *lane = parser->data;
    lane->has_reply = parser->status_code >= HTTP_STATUS_OK;
    http_parser_pause(parser, lane->has_reply);
    return 0;
}

/* For a reply that is not the daemon's JSON-RPC, such as a proxy's page. */
static Answer error_for_status(const Endpoint *endpoint, enum http_status status)
{
    RpcCode code = RPC_INVALID_REQUEST;
    if (status == HTTP_STATUS_UNAUTHORIZED || status == HTTP_STATUS_FORBIDDEN)
        code = RPC_BAD_TOKEN;
    else if (status == HTTP_STATUS_PAYLOAD_TOO_LARGE)
        code = RPC_LIMIT_PASSED;
    else if (status == HTTP_STATUS_TOO_MANY_REQUESTS)
        code = RPC_BUSY;
    else if (status == HTTP_STATUS_REQUEST_TIMEOUT || status >= HTTP_STATUS_INTERNAL_SERVER_ERROR)
        code = RPC_DAEMON_UNREACHABLE;
    return answer_error(code, "the daemon at %s, or a proxy before it, answered HTTP %d (%s)%s", endpoint->text, status,
                        http_status_str(status), code == RPC_BAD_TOKEN ? ": the token is missing or wrong" : "");
}

static bool holds_rpc_error(Span body)
{
    JsonFault fault;
    return json_check(body, &fault) && json_member(json_member(body, "error"), "code").data;
}

static void deliver(Lane *lane, bool is_reusable)
{
    CarrierEvents events = lane->http->events;
    size_t id = lane->id;
    enum http_status status = lane->parser.status_code;
    Buffer body = buffer_take(&lane->body);
    Span text = span_trim(buffer_span(&body));
    lane->id = NO_REQUEST;
    lane->was_used = true;
    if (!is_reusable)
        close_lane(lane);
    if (status == HTTP_STATUS_OK || holds_rpc_error(text))
        events.received(events.context, id, text);
    else
        events.failed(events.context, id, error_for_status(lane->http->endpoint, status));
    buffer_free(&body);
}

static void on_received(void *context, Span bytes)
{
    static const http_parser_settings settings = {.on_body = on_body, .on_message_complete = on_reply_complete};
    Lane *lane = context;
    if (lane->id == NO_REQUEST) {
        close_lane(lane);
        return;
    }
    buffer_free(&lane->message);
    size_t used = http_parser_execute(&lane->parser, &settings, bytes.data, bytes.size);
    enum http_errno error = HTTP_PARSER_ERRNO(&lane->parser);
    /* A reply that comes before the request has all gone leaves the rest of it in the way of the next. */
    if (lane->has_reply)
        deliver(lane, used == bytes.size && http_should_keep_alive(&lane->parser) && !wire_unsent_bytes(lane->wire));
    else if (error == HPE_INVALID_CONSTANT && !lane->was_used)
        on_failed(lane, wrong_scheme_error(lane->http->endpoint, "HTTP"));
    else if (error != HPE_OK || used < bytes.size)
        on_failed(lane, unreachable_error(lane->http->endpoint, "bad reply from",
                                          error == HPE_CB_body ? "it is too large" : "it is not HTTP"));
}

/* A reply that gives no length ends with its connection. */
static void on_ended(void *context, Answer error)
{
    static const http_parser_settings settings = {.on_message_complete = on_reply_complete};
    Lane *lane = context;
    if (lane->id != NO_REQUEST)
        http_parser_execute(&lane->parser, &settings, NULL, 0);
    if (lane->id == NO_REQUEST || !lane->has_reply) {
        on_failed(lane, error);
        return;
    }
    answer_free(&error);
    deliver(lane, false);
}

static void on_sent(void *context)
{
    const Lane *lane = context;
    lane->http->events.sent(lane->http->events.context);
}

static void on_closed(void *context)
{
    Lane *lane = context;
    buffer_free(&lane->body);
    buffer_free(&lane->message);
    free(lane);
}

static Lane *open_lane(HttpCarrier *http)
{
    Lane *lane = malloc(sizeof *lane);
    WireEvents events = {lane, on_received, on_ended, on_sent, on_closed};
    Wire *wire = lane ? wire_open(http->loop, http->endpoint, events) : NULL;
    if (!wire) {
        free(lane);
        return NULL;
    }
    *lane = (Lane){.next = http->lanes, .http = http, .wire = wire, .parser.data = lane};
    http->lanes = lane;
    return lane;
}

static bool send_post(Carrier *carrier, size_t id, Buffer *message)
{
    HttpCarrier *http = (HttpCarrier *)carrier;
    Lane *lane = http->lanes;
    while (lane && lane->id != NO_REQUEST)
        lane = lane->next;
    lane = lane ? lane : open_lane(http);
    if (lane)
        post(lane, id, message);
    return lane != NULL;
}

static size_t count_unsent(const Carrier *carrier)
{
    size_t count = 0;
    for (const Lane *lane = ((const HttpCarrier *)carrier)->lanes; lane; lane = lane->next)
        count += wire_unsent_bytes(lane->wire);
    return count;
}

static void close_all(Carrier *carrier)
{
    HttpCarrier *http = (HttpCarrier *)carrier;
    while (http->lanes)
        close_lane(http->lanes);
    free(http);
}

Carrier *http_carrier_open(uv_loop_t *loop, const Endpoint *endpoint, CarrierEvents events)
{
    HttpCarrier *http = malloc(sizeof *http);
    if (!http)
        return NULL;
    *http = (HttpCarrier){
        .carrier = {.send = send_post, .unsent_bytes = count_unsent, .close = close_all},
        .loop = loop,
        .endpoint = endpoint,
        .events = events,
    };
    return &http->carrier;
}
