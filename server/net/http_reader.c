#include "server/net/http_reader.h"

#include <string.h>

enum {
    READ_SIZE = 64 * 1024,
};

/* The parser hands everything over in pieces, as the bytes happened to arrive. */
static int on_target(http_parser *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    buffer_append(&reader->request.target, (Span){piece, size});
    return 0;
}

static int on_header_name(http_parser *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    if (reader->in_header_value)
        buffer_clear(&reader->header_name);
    reader->in_header_value = false;
    /* Trailers come this way too, and must not pass for headers. */
    if (!reader->request.has_head)
        buffer_append(&reader->header_name, (Span){piece, size});
    return 0;
}

static Buffer *place_for_header(HttpRequest *request, Span name)
{
    if (span_equals_in_any_case(name, "authorization"))
        return &request->authorization;
    if (span_equals_in_any_case(name, "content-encoding"))
        return &request->content_encoding;
    return span_equals_in_any_case(name, "expect") ? &request->expect : NULL;
}

static int on_header_value(http_parser *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    if (!reader->in_header_value) {
        reader->in_header_value = true;
        reader->header_value = place_for_header(&reader->request, buffer_span(&reader->header_name));
        if (reader->header_value && reader->header_value->size > 0)
            buffer_append_text(reader->header_value, ", ");
    }
    if (reader->header_value)
        buffer_append(reader->header_value, (Span){piece, size});
    return 0;
}

static int stop_at(http_parser *parser, HttpStep step)
{
    HttpReader *reader = parser->data;
    reader->step = step;
    http_parser_pause(parser, 1);
    return 0;
}

static int on_head_complete(http_parser *parser)
{
    HttpRequest *request = &((HttpReader *)parser->data)->request;
    uint64_t length = parser->flags & F_CONTENTLENGTH ? parser->content_length : 0;
    request->method = parser->method;
    request->announced_body_bytes = length < SIZE_MAX ? (size_t)length : SIZE_MAX;
    request->has_head = true;
    request->has_body = length > 0 || parser->flags & F_CHUNKED;
    request->keeps_alive = http_should_keep_alive(parser);
    request->is_http_1_0 = parser->http_major < 1 || (parser->http_major == 1 && parser->http_minor == 0);
    return stop_at(parser, HTTP_STEP_HEAD);
}

static int on_body(http_parser *parser, const char *piece, size_t size)
{
    HttpReader *reader = parser->data;
    Buffer *body = &reader->request.body;
    if (size > reader->max_body_bytes - body->size)
        return stop_at(parser, HTTP_STEP_BODY_TOO_LARGE);
    buffer_append(body, (Span){piece, size});
    return 0;
}

static int on_complete(http_parser *parser)
{
    return stop_at(parser, HTTP_STEP_COMPLETE);
}

static const http_parser_settings callbacks = {
    .on_url = on_target,
    .on_header_field = on_header_name,
    .on_header_value = on_header_value,
    .on_headers_complete = on_head_complete,
    .on_body = on_body,
    .on_message_complete = on_complete,
};

char *http_reader_room(HttpReader *reader, size_t *size)
{
    Buffer *bytes = &reader->bytes;
    if (reader->consumed > 0) {
        bytes->size -= reader->consumed;
        memmove(bytes->data, bytes->data + reader->consumed, bytes->size);
        reader->consumed = 0;
    }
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

HttpStep http_reader_next(HttpReader *reader)
{
    HttpRequest *request = &reader->request;
    reader->step = HTTP_STEP_NONE;
    /* No bytes at all would tell the parser that the stream has ended. */
    while (reader->step == HTTP_STEP_NONE && http_reader_unparsed_bytes(reader) > 0) {
        bool in_head = !request->has_head;
        size_t size = http_reader_unparsed_bytes(reader);
        if (in_head && size > reader->max_head_bytes - request->head_bytes)
            size = reader->max_head_bytes - request->head_bytes;
        if (size == 0)
            return HTTP_STEP_HEAD_TOO_LARGE;

        size_t parsed = http_parser_execute(&reader->parser, &callbacks, reader->bytes.data + reader->consumed, size);
        reader->consumed += parsed;
        request->head_bytes += in_head ? parsed : 0;
        if (HTTP_PARSER_ERRNO(&reader->parser) == HPE_PAUSED)
            http_parser_pause(&reader->parser, 0);
        else if (HTTP_PARSER_ERRNO(&reader->parser) != HPE_OK)
            return HTTP_STEP_BROKEN;
    }
    return reader->step;
}

const char *http_reader_fault(const HttpReader *reader)
{
    return http_errno_description(HTTP_PARSER_ERRNO(&reader->parser));
}

void http_reader_restart(HttpReader *reader)
{
    HttpRequest *request = &reader->request;
    buffer_free(&request->target);
    buffer_free(&request->authorization);
    buffer_free(&request->expect);
    buffer_free(&request->content_encoding);
    buffer_free(&request->body);
    *request = (HttpRequest){.method = HTTP_GET};
    buffer_free(&reader->header_name);
    reader->in_header_value = false;
    http_parser_init(&reader->parser, HTTP_REQUEST);
    reader->parser.data = reader;
}

void http_reader_free(HttpReader *reader)
{
    http_reader_restart(reader);
    buffer_free(&reader->bytes);
}

Span http_request_path(const HttpRequest *request)
{
    Span target = buffer_span(&request->target);
    struct http_parser_url url;
    http_parser_url_init(&url);
    if (http_parser_parse_url(target.data, target.size, 0, &url) != 0)
        return span_of("");
    return (Span){target.data + url.field_data[UF_PATH].off, url.field_data[UF_PATH].len};
}

Span http_request_bearer_token(const HttpRequest *request)
{
    static const char scheme[] = "bearer ";
    Span value = buffer_span(&request->authorization);
    if (value.size < strlen(scheme) || !span_equals_in_any_case((Span){value.data, strlen(scheme)}, scheme))
        return span_of("");
    return span_trim(span_after(value, strlen(scheme)));
}

bool http_request_expects_continue(const HttpRequest *request)
{
    return !request->is_http_1_0 && span_equals_in_any_case(span_trim(buffer_span(&request->expect)), "100-continue");
}

bool http_request_is_compressed(const HttpRequest *request)
{
    Span encoding = span_trim(buffer_span(&request->content_encoding));
    return encoding.size > 0 && !span_equals_in_any_case(encoding, "identity");
}
