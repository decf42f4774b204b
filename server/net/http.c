/* POST /rpc, GET /metrics and GET /healthz. A socket's requests are served one at a time, and each shows the token. */
#include "server/net/peer.h"

#include "base/allocate.h"
#include "base/utf8.h"
#include "protocol/http_reader.h"
#include "server/net/refusal_reply.h"
#include "server/rpc/message.h"
#include "server/telemetry/metrics.h"

#include <stdlib.h>

enum {
    /* While a request is served, reading goes on up to here, so that a client that leaves is noticed. */
    READ_AHEAD_BYTES = 64 * 1024,
};

static const char version[] = "HTTP/1.1 ";
static const char json_type_header[] = "Content-Type: application/json\r\n";
static const char text_type_header[] = "Content-Type: text/plain; charset=utf-8\r\n";

typedef struct Http {
    HttpReader reader;
    size_t preauth_bytes;     /* in its requests so far, if none had the token */
    size_t status_bytes_sent; /* of the next response, by a probe */
    bool responded;           /* to the current request */
    bool is_last;             /* the socket closes after the current response */
} Http;

static void append_status_line(Buffer *out, Http *http, llhttp_status_t status)
{
    buffer_printf(out, "%s%d %s\r\n", &version[http->status_bytes_sent], status, llhttp_status_name(status));
    http->status_bytes_sent = 0;
}

static void append_advice(Buffer *out, const HttpMessage *request, llhttp_status_t status)
{
    if (status == HTTP_STATUS_UNAUTHORIZED)
        buffer_append_text(out, "WWW-Authenticate: Bearer realm=\"spvoptd\"\r\n");
    else if (status == HTTP_STATUS_SERVICE_UNAVAILABLE)
        buffer_printf(out, "Retry-After: %d\r\n", RETRY_AFTER_SECONDS);
    else if (status == HTTP_STATUS_METHOD_NOT_ALLOWED)
        buffer_printf(out, "Allow: %s\r\n", span_equals(http_request_path(request), "/rpc") ? "POST" : "GET, HEAD");
}

/* The content is `head` and then `body`, both of which are emptied. */
static void respond(Peer *peer, llhttp_status_t status, const char *type_header, Buffer *head, Buffer *body)
{
    Http *http = peer->state;
    const HttpMessage *request = &http->reader.message;
    http->responded = true;
    http->is_last |= !request->keeps_alive || peer->peers->counters->draining || peer->is_surplus;

    Buffer parts[] = {{0}, buffer_take(head), buffer_take(body)};
    append_status_line(&parts[0], http, status);
    append_advice(&parts[0], request, status);
    if (status != HTTP_STATUS_NO_CONTENT)
        buffer_printf(&parts[0], "%sContent-Length: %zu\r\n", type_header, parts[1].size + parts[2].size);
    buffer_printf(&parts[0], "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: %s\r\n\r\n",
                  http->is_last ? "close" : "keep-alive");
    if (request->method == HTTP_HEAD) {
        buffer_free(&parts[1]);
        buffer_free(&parts[2]);
    }
    peer_write(peer, parts, COUNT_OF(parts));
}

static void respond_with_text(Peer *peer, llhttp_status_t status, const char *text)
{
    Buffer body = {0};
    buffer_printf(&body, "%s\n", text);
    respond(peer, status, text_type_header, &(Buffer){0}, &body);
}

/* The status is for proxies, and the JSON-RPC error for the client behind them. */
static void respond_with_error(Peer *peer, llhttp_status_t status, Span id, Answer error)
{
    Buffer body = refusal_print(id, error);
    respond(peer, status, json_type_header, &(Buffer){0}, &body);
}

static void refuse_large_body(Peer *peer)
{
    respond_with_error(
        peer, HTTP_STATUS_PAYLOAD_TOO_LARGE, (Span){0},
        answer_limit_passed("the message is too large", "maxMessageBytes", peer->peers->config->max_message_bytes));
}

static void serve_health(Peer *peer)
{
    if (peer->peers->counters->draining)
        respond_with_text(peer, HTTP_STATUS_SERVICE_UNAVAILABLE, "draining");
    else
        respond_with_text(peer, HTTP_STATUS_OK, "ok");
}

static void serve_metrics(Peer *peer)
{
    Buffer body = {0};
    metrics_print(&body, peer->peers->counters);
    respond(peer, HTTP_STATUS_OK, "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n", &(Buffer){0}, &body);
}

static void serve_rpc(Peer *peer, Buffer *body)
{
    Span message = span_trim(buffer_span(body));
    if (span_starts_with(message, UTF8_BYTE_ORDER_MARK))
        message = span_trim(span_after(message, sizeof UTF8_BYTE_ORDER_MARK - 1));
    if (body->failed) {
        respond_with_error(peer, HTTP_STATUS_PAYLOAD_TOO_LARGE, (Span){0}, answer_out_of_memory());
    } else if (peer->peers->counters->draining) {
        RpcRequest request;
        refusal_read_request(message, &request);
        respond_with_error(peer, HTTP_STATUS_SERVICE_UNAVAILABLE, request.id,
                           answer_busy("the daemon is stopping", (size_t)RETRY_AFTER_SECONDS * 1000));
    } else {
        peer_open_connection(peer, CONNECTION_POST);
        message_start(peer->connection, message, buffer_take(body));
    }
    buffer_free(body);
}

/* Responds to every request but a POST to /rpc that is in order, for which the body is needed. */
static void serve_from_head(Peer *peer, const HttpMessage *request, bool has_token)
{
    Span path = http_request_path(request);
    bool is_get = request->method == HTTP_GET || request->method == HTTP_HEAD;
    bool is_rpc = span_equals(path, "/rpc");
    const char *token_fault = http_request_bearer_token(request).size > 0
                                  ? "the token is wrong"
                                  : "the token is missing: send it as 'Authorization: Bearer TOKEN'";
    if (span_equals(path, "/healthz") && is_get)
        serve_health(peer);
    else if (peer->is_surplus)
        respond_with_error(peer, HTTP_STATUS_SERVICE_UNAVAILABLE, (Span){0}, refusal_full(peer));
    else if (!has_token)
        respond_with_error(peer, HTTP_STATUS_UNAUTHORIZED, (Span){0}, refusal_bad_token(peer, token_fault));
    else if (span_equals(path, "/metrics") && is_get)
        serve_metrics(peer);
    else if (!is_rpc && !span_equals(path, "/metrics") && !span_equals(path, "/healthz"))
        respond_with_text(peer, HTTP_STATUS_NOT_FOUND, "the paths are /rpc, /metrics and /healthz");
    else if (!is_rpc || request->method != HTTP_POST)
        respond_with_text(peer, HTTP_STATUS_METHOD_NOT_ALLOWED, is_rpc ? "use POST" : "use GET");
    else if (http_request_is_compressed(request))
        respond_with_text(peer, HTTP_STATUS_UNSUPPORTED_MEDIA_TYPE, "send the body without a Content-Encoding");
    else if (request->announced_body_bytes > peer->peers->config->max_message_bytes)
        refuse_large_body(peer);
}

static void handle_head(Peer *peer)
{
    Http *http = peer->state;
    const HttpMessage *request = &http->reader.message;
    bool has_token = !peer->is_surplus && secrets_have_token(&peer->peers->secrets, http_request_bearer_token(request));
    /* A proxy's socket, which has carried the token before, may idle after a request without one. */
    if (has_token || peer->is_admitted)
        peer_admit(peer);
    else
        http->preauth_bytes += request->head_bytes;

    /* If the head is enough for a response, a body goes unread, and so nothing after it can be read either. */
    http->is_last = request->has_body || (!peer->is_admitted && http->preauth_bytes > PREAUTH_BYTES / 2);
    serve_from_head(peer, request, has_token);
    if (http->responded)
        return;
    http->is_last = false;
    if (request->has_body && http_request_expects_continue(request)) {
        Buffer interim = {0};
        append_status_line(&interim, http, HTTP_STATUS_CONTINUE);
        buffer_append_text(&interim, "\r\n");
        peer_write(peer, &interim, 1);
    }
}

static void refuse_unreadable(Peer *peer, HttpStep step)
{
    Http *http = peer->state;
    http->is_last = true;
    if (http->responded)
        return;
    if (step == HTTP_STEP_BODY_TOO_LARGE) {
        refuse_large_body(peer);
        return;
    }
    bool is_broken = step == HTTP_STEP_BROKEN;
    char *cause = is_broken ? format_string("bad HTTP request: %s", http_reader_fault(&http->reader))
                            : format_string("the request's headers are longer than %d bytes", PREAUTH_BYTES);
    peer_note_refusal(peer, REFUSAL_HTTP, cause);
    respond_with_text(peer, is_broken ? HTTP_STATUS_BAD_REQUEST : HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE, cause);
    free(cause);
}

static void await_next_request(Http *http)
{
    http_reader_restart(&http->reader);
    http->responded = false;
}

static void end_post(Peer *peer)
{
    Http *http = peer->state;
    /* It held notifications only. */
    if (!http->responded)
        respond(peer, HTTP_STATUS_NO_CONTENT, "", &(Buffer){0}, &(Buffer){0});
    peer_close_connection(peer);
    await_next_request(http);
}

static bool take_step(Peer *peer)
{
    Http *http = peer->state;
    HttpMessage *request = &http->reader.message;
    HttpStep step = http_reader_next(&http->reader);
    if (step == HTTP_STEP_NONE) {
        if (request->head_bytes > 0 && !request->has_head)
            peer_await_token(peer);
    } else if (step == HTTP_STEP_HEAD) {
        handle_head(peer);
    } else if (step == HTTP_STEP_COMPLETE) {
        if (!http->responded)
            serve_rpc(peer, &request->body);
        if (!peer->connection)
            await_next_request(http);
    } else {
        refuse_unreadable(peer, step);
    }
    return step != HTTP_STEP_NONE;
}

static PeerNeed http_advance(Peer *peer)
{
    Http *http = peer->state;
    do {
        if (peer->connection && peer->connection->open_calls == 0)
            end_post(peer);
        if (peer->dropped || !peer_is_owed_nothing(peer))
            return peer->is_admitted && http_reader_unparsed_bytes(&http->reader) < READ_AHEAD_BYTES ? PEER_READ
                                                                                                     : PEER_PAUSE;
        if (http->is_last)
            return PEER_DONE;
    } while (take_step(peer));
    /* A draining daemon waited for it only because of the response that has now been written. */
    return peer->ended || peer->holds_drain ? PEER_DONE : PEER_READ;
}

static void http_open(Peer *peer)
{
    Http *http = allocate(sizeof *http);
    http_reader_begin(&http->reader, HTTP_REQUEST, PREAUTH_BYTES, peer->peers->config->max_message_bytes);
    peer->state = http;
}

static void http_close(Peer *peer)
{
    Http *http = peer->state;
    http_reader_free(&http->reader);
    free(http);
}

static char *http_room(Peer *peer, size_t *size)
{
    Http *http = peer->state;
    return http_reader_room(&http->reader, size);
}

static void http_received(Peer *peer, size_t count)
{
    Http *http = peer->state;
    http_reader_received(&http->reader, count);
}

static size_t http_arriving_bytes(const Peer *peer)
{
    const Http *http = peer->state;
    return http_reader_unparsed_bytes(&http->reader) + http->reader.message.body.size;
}

static void http_send(Peer *peer, Buffer *head, Buffer *body)
{
    const Http *http = peer->state;
    if (!http->responded)
        respond(peer, HTTP_STATUS_OK, json_type_header, head, body);
}

static void http_probe(Peer *peer)
{
    Http *http = peer->state;
    Buffer lead = {0};
    http->status_bytes_sent = 1;
    buffer_append(&lead, (Span){version, http->status_bytes_sent});
    peer_write(peer, &lead, 1);
}

const WireProtocol http_protocol = {
    .open = http_open,
    .room = http_room,
    .received = http_received,
    .arriving_bytes = http_arriving_bytes,
    .advance = http_advance,
    .send = http_send,
    .probe = http_probe,
    .close = http_close,
    .serves_while_draining = true,
};
