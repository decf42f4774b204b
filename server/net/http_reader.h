/* Cuts a byte stream into HTTP/1.x requests, through http-parser, and keeps what the daemon needs of each. */
#ifndef SERVER_NET_HTTP_READER_H
#define SERVER_NET_HTTP_READER_H

#include "base/buffer.h"

#include <http_parser.h>

typedef enum HttpStep {
    HTTP_STEP_NONE,     /* more bytes are needed */
    HTTP_STEP_HEAD,     /* the request line and headers are in */
    HTTP_STEP_COMPLETE, /* so is the body; the request lasts until http_reader_restart */
    HTTP_STEP_HEAD_TOO_LARGE,
    HTTP_STEP_BODY_TOO_LARGE,
    HTTP_STEP_BROKEN, /* see http_reader_fault */
} HttpStep;

typedef struct HttpRequest {
    enum http_method method;
    Buffer target;
    Buffer authorization; /* repeated headers are joined by commas, as HTTP has it */
    Buffer expect;
    Buffer content_encoding;
    Buffer body;
    size_t head_bytes;
    size_t announced_body_bytes; /* 0 if it is chunked */
    bool has_head;
    bool has_body;
    bool keeps_alive;
    bool is_http_1_0;
} HttpRequest;

/* Set the two limits, zero the rest, and call http_reader_restart. */
typedef struct HttpReader {
    size_t max_head_bytes;
    size_t max_body_bytes;
    HttpRequest request;

    http_parser parser;
    HttpStep step; /* the reason why a callback stopped the parser */
    Buffer bytes;
    size_t consumed; /* of `bytes` */
    Buffer header_name;
    Buffer *header_value; /* NULL if the header is of no interest */
    bool in_header_value;
} HttpReader;

/* Gives room to read into, or NULL if there is no memory. */
char *http_reader_room(HttpReader *reader, size_t *size);
void http_reader_received(HttpReader *reader, size_t count);
size_t http_reader_unparsed_bytes(const HttpReader *reader);

HttpStep http_reader_next(HttpReader *reader);
const char *http_reader_fault(const HttpReader *reader);

/* Forgets the request, and awaits the next. */
void http_reader_restart(HttpReader *reader);
void http_reader_free(HttpReader *reader);

/* Each is empty if the request has no such thing. */
Span http_request_path(const HttpRequest *request);
Span http_request_bearer_token(const HttpRequest *request);

bool http_request_expects_continue(const HttpRequest *request);
bool http_request_is_compressed(const HttpRequest *request);

#endif
