/* Cuts a byte stream into HTTP/1.x requests or responses, through llhttp, and keeps what either end needs of each. */
#ifndef PROTOCOL_HTTP_READER_H
#define PROTOCOL_HTTP_READER_H

#include "base/buffer.h"

#include <llhttp.h>

typedef enum HttpStep {
    HTTP_STEP_NONE,     /* more bytes are needed */
    HTTP_STEP_HEAD,     /* the first line and the headers are in */
    HTTP_STEP_COMPLETE, /* so is the body; the message lasts until http_reader_restart */
    HTTP_STEP_HEAD_TOO_LARGE,
    HTTP_STEP_BODY_TOO_LARGE,
    HTTP_STEP_BROKEN, /* see http_reader_fault */
} HttpStep;

typedef enum HttpHeader {
    HTTP_AUTHORIZATION,
    HTTP_CONTENT_ENCODING,
    HTTP_EXPECT,
    HTTP_RETRY_AFTER,
    HTTP_HEADER_COUNT,
} HttpHeader;

typedef struct HttpMessage {
    llhttp_method_t method; /* of a request */
    Buffer target;          /* likewise */
    int status;             /* of a response */
    Buffer headers[HTTP_HEADER_COUNT];
    Buffer body;
    size_t head_bytes;
    size_t announced_body_bytes; /* 0 if it is chunked */
    bool has_head;
    bool has_body; /* of a request */
    bool keeps_alive;
    bool is_http_1_0;
} HttpMessage;

typedef struct HttpReader {
    size_t max_head_bytes;
    size_t max_body_bytes;
    HttpMessage message;

    llhttp_t parser;
    HttpStep step; /* the reason why a callback stopped the parser */
    Buffer bytes;
    size_t consumed; /* of `bytes` */
    Buffer header_name;
    Buffer *header_value; /* NULL if the header is of no interest */
} HttpReader;

/* `type` is HTTP_REQUEST or HTTP_RESPONSE. Interim responses (1xx) are skipped. The reader must stay where it is. */
void http_reader_begin(HttpReader *reader, llhttp_type_t type, size_t max_head_bytes, size_t max_body_bytes);

/* Gives room to read into, or NULL if there is no memory. */
char *http_reader_room(HttpReader *reader, size_t *size);
void http_reader_received(HttpReader *reader, size_t count);
size_t http_reader_unparsed_bytes(const HttpReader *reader);

HttpStep http_reader_next(HttpReader *reader);
const char *http_reader_fault(const HttpReader *reader);

/* Whether the message in hand is a response that gives no length, and so is complete once its connection ends. */
bool http_reader_ends_at_close(const HttpReader *reader);

/* Forgets the message, and awaits the next. */
void http_reader_restart(HttpReader *reader);
void http_reader_free(HttpReader *reader);

/* Each is empty if the message has no such thing. Repeated headers are joined by commas, as HTTP has it. */
Span http_header(const HttpMessage *message, HttpHeader header);
Span http_request_path(const HttpMessage *request);
Span http_request_bearer_token(const HttpMessage *request);

bool http_request_expects_continue(const HttpMessage *request);
bool http_request_is_compressed(const HttpMessage *request);

#endif
