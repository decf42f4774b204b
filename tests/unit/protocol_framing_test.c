#include "protocol/framing.h"
#include "tests/unit/protocol_test.h"

enum {
    LIMIT = 8,
};

/* In a transcript, each message is followed by '|'. */
static const struct {
    const char *stream, *transcript;
} streams[] = {
    {"", ""},
    {"one\ntwo\r\n\n  \n three", "one|two|three|"},
    {"\xEF\xBB\xBFone\n", "one|"},
    {"Conte\nCont", "Conte|Cont|"},
    {"12345678\r\n123456789\nnext\n", "12345678|LARGE|next|"},
    {"a line far over the limit, with no end", "LARGE|"},
    {"Content-Length: 3\r\n\r\na\nbContent-Length: 1\r\n\r\nc", "a\nb|c|"},
    {"Content-Type: x; charset=utf8\r\ncontent-length:2\r\nOther: y\r\n\r\nab\r\n", "ab|"},
    {"\r\nContent-Length: 2\n\nab", "ab|"},
    {"Content-Length: 0\r\n\r\n", "|"},
    {"Content-Length: 9\r\n\r\n123456789Content-Length: 8\r\n\r\n12345678", "LARGE|12345678|"},
    {"Content-Length: 18446744073709551617\r\n\r\nx", "LARGE|"},
    {"Content-Length: 3\r\n\r\nab", "BROKEN|"},
    {"Content-Length: 3\r\n", "BROKEN|"},
    {"Content-Length: +1\r\n\r\na", "BROKEN|"},
    {"Content-Length: 1\r\nContent-Length: 1\r\n\r\na", "BROKEN|"},
    {"Content-Type: x\r\n\r\na", "BROKEN|"},
    {"Content-Length: 1\r\n\r\n{}Content-Length: 1\r\n\r\na", "{|BROKEN|"},
};

static void transcribe(FrameReader *reader, Buffer *transcript)
{
    Span message;
    for (FrameStatus status; (status = frame_reader_next(reader, &message)) != FRAME_NONE;) {
        buffer_append(transcript,
                      status == FRAME_READY ? message : span_of(status == FRAME_BROKEN ? "BROKEN" : "LARGE"));
        buffer_append_text(transcript, "|");
    }
}

static void feed(FrameReader *reader, Span bytes, Buffer *transcript)
{
    size_t size = 0;
    char *room = frame_reader_room(reader, &size);
    ck_assert_uint_ge(size, bytes.size);
    memcpy(room, bytes.data, bytes.size);
    frame_reader_received(reader, bytes.size);
    transcribe(reader, transcript);
}

START_TEST(messages_are_the_same_however_the_stream_is_cut)
{
    Span stream = span_of(streams[_i].stream);
    for (size_t piece = 1; piece <= stream.size + 1; piece++) {
        FrameReader reader = {.max_message_bytes = LIMIT};
        Buffer transcript = {0};
        for (size_t at = 0; at < stream.size; at += piece)
            feed(&reader, (Span){stream.data + at, stream.size - at < piece ? stream.size - at : piece}, &transcript);
        reader.ended = true;
        transcribe(&reader, &transcript);
        assert_span(buffer_span(&transcript), streams[_i].transcript);
        buffer_free(&transcript);
        frame_reader_free(&reader);
    }
}
END_TEST

static const struct {
    const char *start, *transcript;
} endless[] = {
    {"[", "LARGE|"},
    {"Content-Length: 999999999\r\n\r\n", "LARGE|"},
};

START_TEST(an_oversized_message_is_not_stored)
{
    static const char filler[4096] = {0};
    FrameReader reader = {.max_message_bytes = LIMIT};
    Buffer transcript = {0};
    feed(&reader, span_of(endless[_i].start), &transcript);
    for (int i = 0; i < 1000; i++)
        feed(&reader, (Span){filler, sizeof filler}, &transcript);
    assert_span(buffer_span(&transcript), endless[_i].transcript);
    ck_assert_uint_lt(reader.bytes.capacity, 100 * sizeof filler);
    buffer_free(&transcript);
    frame_reader_free(&reader);
}
END_TEST

START_TEST(endless_headers_are_refused)
{
    FrameReader reader = {.max_message_bytes = LIMIT};
    Buffer transcript = {0};
    for (int i = 0; i < 1000; i++)
        feed(&reader, span_of("Content-Type: x\r\n"), &transcript);
    assert_span(buffer_span(&transcript), "BROKEN|");
    buffer_free(&transcript);
    frame_reader_free(&reader);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("framing");
    add_table_test(tests, messages_are_the_same_however_the_stream_is_cut, streams);
    add_table_test(tests, an_oversized_message_is_not_stored, endless);
    tcase_add_test(tests, endless_headers_are_refused);
    return run_tests("framing", tests);
}
