/* What a stranger may send a daemon before its token is checked, and what a proxy may send a client. */
#include "protocol/http_reader.h"
#include "tests/fuzz/targets/mutators.h"

#include <string.h>

enum {
    MAX_HEAD_BYTES = 400,
    MAX_BODY_BYTES = 200,
    LONGEST_PIECE = 20,
};

static void note(Buffer *log, Span text)
{
    buffer_printf(log, " %zu:", text.size);
    if (text.size > 0)
        buffer_append(log, text);
}

static void note_message(Buffer *log, const HttpMessage *message)
{
    EXPECT(message->has_head && message->head_bytes <= MAX_HEAD_BYTES && message->body.size <= MAX_BODY_BYTES);
    buffer_printf(log, "%d %d %zu %d%d%d", message->method, message->status, message->head_bytes, message->keeps_alive,
                  http_request_expects_continue(message), http_request_is_compressed(message));
    note(log, http_request_path(message));
    note(log, http_request_bearer_token(message));
    note(log, http_header(message, HTTP_RETRY_AFTER));
    note(log, buffer_span(&message->body));
}

/* Says whether the stream can go on. */
static bool take_steps(HttpReader *reader, Buffer *log)
{
    const HttpMessage *message = &reader->message;
    for (HttpStep step; (step = http_reader_next(reader)) != HTTP_STEP_NONE;) {
        if (step != HTTP_STEP_HEAD && step != HTTP_STEP_COMPLETE) {
            EXPECT(step != HTTP_STEP_BROKEN || *http_reader_fault(reader));
            buffer_append_text(log, "refused");
            return false;
        }
        note_message(log, message);
        if (step == HTTP_STEP_COMPLETE) {
            /* A body that the head did not tell of would be taken for the next request, if the head were refused. */
            EXPECT(message->status > 0 || message->has_body || message->body.size == 0);
            http_reader_restart(reader);
        }
    }
    EXPECT(http_reader_unparsed_bytes(reader) == 0);
    return true;
}

/* With `random`, the input arrives in small pieces. */
static Buffer read_all(Span input, llhttp_type_t type, Random *random)
{
    Buffer log = {0};
    HttpReader reader;
    http_reader_begin(&reader, type, MAX_HEAD_BYTES, MAX_BODY_BYTES);
    while (take_steps(&reader, &log) && input.size > 0) {
        size_t size = 0;
        char *room = http_reader_room(&reader, &size);
        size = random ? 1 + random_below(random, LONGEST_PIECE) : size;
        size = size < input.size ? size : input.size;
        memcpy(room, input.data, size);
        http_reader_received(&reader, size);
        input = span_after(input, size);
    }
    http_reader_free(&reader);
    return log;
}

static void run(Span input)
{
    llhttp_type_t type = span_starts_with(input, "HTTP") ? HTTP_RESPONSE : HTTP_REQUEST;
    Buffer whole = read_all(input, type, NULL);
    Buffer in_pieces = read_all(input, type, &(Random){input.size});
    EXPECT(spans_equal(buffer_span(&whole), buffer_span(&in_pieces)));
    buffer_free(&whole);
    buffer_free(&in_pieces);
}

static void mutate(Sample *text, Random *random)
{
    // clang-format off
    static const char *const words[] = {
        "\r", "\n", "\r\n", "\r\n\r\n", "\r\n ", "\t", " ", ":", ";a=\"b\"", ",", "?", "#", "*", "\xff", "://", "http://[::1]:80",
        "GET", "HEAD", "POST", "CONNECT", "PRI", "HTTP/1.0", "HTTP/1.1", "HTTP/2.0", "100", "101", "204", "304", "999",
        "0", "1", "-1", "ff", "201", "18446744073709551616", "0\r\n\r\n", "chunked", "gzip", "close", "Bearer",
        "Content-Length: 3\r\n", "Transfer-Encoding: chunked\r\n", "Authorization: Bearer t\r\n", "Expect: 100-continue\r\n",
        "Connection: upgrade\r\nUpgrade: h2c\r\n", "Connection: close\r\n", "Retry-After:\r\n",
    };
    // clang-format on
    mutate_text(text, random, RANDOM_ITEM(random, words));
}

const Target http_target = {"http", run, mutate, .blind_percent = 40};
