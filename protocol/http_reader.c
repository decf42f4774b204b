#include "protocol/http_reader.h"

#include <string.h>

enum {
    READ_SIZE = 64 * 1024,
};

static const char *const header_names[HTTP_HEADER_COUNT] = {
    [HTTP_AUTHORIZATION] = "authorization",
    [HTTP_CONTENT_ENCODING] = "content-encoding",
    [HTTP_EXPECT] = "expect",
    [HTTP_RETRY_AFTER] = "retry-after",
};

/* The parser hands everything over in pieces, as the bytes happened to arrive. */
static int on_target(llhttp_t *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    buffer_append(&reader->message.target, (Span){piece, size});
    return HPE_OK;
}

static int on_header_name(llhttp_t *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    /* Trailers come this way too, and must not pass for headers. */
    if (!reader->message.has_head)
        buffer_append(&reader->header_name, (Span){piece, size});
    return HPE_OK;
}

static int on_header_name_complete(llhttp_t *parser)
{
    HttpReader *reader = parser->data;
    reader->header_value = NULL;
    for (size_t i = 0; i < HTTP_HEADER_COUNT; i++) {
        if (span_equals_in_any_case(buffer_span(&reader->header_name), header_names[i]))
            reader->header_value = &reader->message.headers[i];
    }
    if (reader->header_value && reader->header_value->size > 0)
        buffer_append_text(reader->header_value, ", ");
    buffer_clear(&reader->header_name);
    return HPE_OK;
}

static int on_header_value(llhttp_t *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    if (reader->header_value)
        buffer_append(reader->header_value, (Span){piece, size});
    return HPE_OK;
}

static bool is_interim(const llhttp_t *parser)
{
    return parser->status_code >= HTTP_STATUS_CONTINUE && parser->status_code < HTTP_STATUS_OK;
}

static int on_head_complete(llhttp_t *parser)
{
    if (is_interim(parser))
        return HPE_OK;
    HttpReader *reader = parser->data;
    HttpMessage *message = &reader->message;
    uint64_t length = parser->flags & F_CONTENT_LENGTH ? parser->content_length : 0;
    message->method = parser->method;
    message->status = parser->status_code;
    message->announced_body_bytes = length < SIZE_MAX ? (size_t)length : SIZE_MAX;
    message->has_head = true;
    message->has_body = length > 0 || parser->flags & (F_CHUNKED | F_TRANSFER_ENCODING);
    message->keeps_alive = llhttp_should_keep_alive(parser);
    message->is_http_1_0 = parser->http_major < 1 || (parser->http_major == 1 && parser->http_minor == 0);
    reader->step = HTTP_STEP_HEAD;
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    Buffer *body = &reader->message.body;
    if (size > reader->max_body_bytes - body->size) {
        reader->step = HTTP_STEP_BODY_TOO_LARGE;
        return HPE_USER;
    }
    buffer_append(body, (Span){piece, size});
    return HPE_OK;
}

static int on_complete(llhttp_t *parser)
{
    if (is_interim(parser))
        return HPE_OK;
    ((HttpReader *)parser->data)->step = HTTP_STEP_COMPLETE;
    return HPE_PAUSED;
}

void http_reader_begin(HttpReader *reader, llhttp_type_t type, size_t max_head_bytes, size_t max_body_bytes)
{
    static const llhttp_settings_t callbacks = {
        .on_url = on_target,
        .on_header_field = on_header_name,
        .on_header_field_complete = on_header_name_complete,
        .on_header_value = on_header_value,
        .on_headers_complete = on_head_complete,
        .on_body = on_body,
        .on_message_complete = on_complete,
    };
    *reader = (HttpReader){max_head_bytes, max_body_bytes, .message.method = HTTP_GET};
    llhttp_init(&reader->parser, type, &callbacks);
    reader->parser.data = reader;
}

char *http_reader_room(HttpReader *reader, size_t *size)
{
    Buffer *bytes = &reader->bytes;
    buffer_drop_front(bytes, reader->consumed);
    reader->consumed = 0;
    *size = READ_SIZE;
    return buffer_reserve(bytes, READ_SIZE);
}

void http_reader_received(HttpReader *reader, size_t count)
{
    reader->bytes.size += count;
}

size_t http_reader_unparsed_bytes(const HttpReader *reader)
{
    return reader->bytes.size - reader->consumed;
}

/* The parser runs even on no bytes, which is how a message without a body gets from its head to its end. */
HttpStep http_reader_next(HttpReader *reader)
{
    HttpMessage *message = &reader->message;
    if (!reader->bytes.data)
        return HTTP_STEP_NONE;
    bool in_head = !message->has_head;
    const char *start = reader->bytes.data + reader->consumed;
    size_t size = http_reader_unparsed_bytes(reader);
    bool is_cut = in_head && size > reader->max_head_bytes - message->head_bytes;
    size = is_cut ? reader->max_head_bytes - message->head_bytes : size;

    reader->step = HTTP_STEP_NONE;
    llhttp_errno_t status = llhttp_execute(&reader->parser, start, size);
    if (status != HPE_OK && status != HPE_PAUSED)
        return reader->step == HTTP_STEP_NONE ? HTTP_STEP_BROKEN : reader->step;
    size_t parsed = status == HPE_PAUSED ? (size_t)(llhttp_get_error_pos(&reader->parser) - start) : size;
    reader->consumed += parsed;
    message->head_bytes += in_head ? parsed : 0;
    llhttp_resume(&reader->parser);
    return is_cut && status == HPE_OK ? HTTP_STEP_HEAD_TOO_LARGE : reader->step;
}

const char *http_reader_fault(const HttpReader *reader)
{
    return llhttp_get_error_reason(&reader->parser);
}

bool http_reader_ends_at_close(const HttpReader *reader)
{
    return reader->message.has_head && llhttp_message_needs_eof(&reader->parser);
}

void http_reader_restart(HttpReader *reader)
{
    HttpMessage *message = &reader->message;
    buffer_free(&message->target);
    for (size_t i = 0; i < HTTP_HEADER_COUNT; i++)
        buffer_free(&message->headers[i]);
    buffer_free(&message->body);
    *message = (HttpMessage){.method = HTTP_GET};
    buffer_free(&reader->header_name);
    llhttp_reset(&reader->parser);
}

void http_reader_free(HttpReader *reader)
{
    http_reader_restart(reader);
    buffer_free(&reader->bytes);
}

Span http_header(const HttpMessage *message, HttpHeader header)
{
    return span_trim(buffer_span(&message->headers[header]));
}

static size_t length_before(Span text, const char *stops)
{
    size_t length = 0;
    while (length < text.size && !strchr(stops, text.data[length]))
        length++;
    return length;
}

/* A target is a path, or from a proxy a whole URL. llhttp has checked its syntax. */
Span http_request_path(const HttpMessage *request)
{
    Span target = buffer_span(&request->target);
    Span after_scheme = span_after(target, length_before(target, ":/?#"));
    if (span_starts_with(after_scheme, "://")) {
        Span authority = span_after(after_scheme, strlen("://"));
        target = span_after(authority, length_before(authority, "/?#"));
    }
    return (Span){target.data, length_before(target, "?#")};
}

Span http_request_bearer_token(const HttpMessage *request)
{
    static const char scheme[] = "bearer ";
    Span value = http_header(request, HTTP_AUTHORIZATION);
    if (value.size < strlen(scheme) || !span_equals_in_any_case((Span){value.data, strlen(scheme)}, scheme))
        return span_of("");
    return span_trim(span_after(value, strlen(scheme)));
}

bool http_request_expects_continue(const HttpMessage *request)
{
    return !request->is_http_1_0 && span_equals_in_any_case(http_header(request, HTTP_EXPECT), "100-continue");
}

bool http_request_is_compressed(const HttpMessage *request)
{
    Span encoding = http_header(request, HTTP_CONTENT_ENCODING);
    return encoding.size > 0 && !span_equals_in_any_case(encoding, "identity");
}
