#include "protocol/framing.h"

#include "base/utf8.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum {
    READ_SIZE = 64 * 1024,
    LARGEST_IDLE_CAPACITY = 4 * READ_SIZE,
    LARGE_MESSAGE_BYTES = 256 << 10,
    MAX_HEADER_BYTES = 8 * 1024,
};

static Span unconsumed(const FrameReader *reader)
{
    return span_after(buffer_span(&reader->bytes), reader->consumed);
}

static void consume(FrameReader *reader, size_t count)
{
    reader->consumed += count;
    reader->searched = 0;
}

char *frame_reader_room(FrameReader *reader, size_t *size)
{
    Buffer *bytes = &reader->bytes;
    buffer_drop_front(bytes, reader->consumed);
    reader->consumed = 0;
    /* Memory follows the bytes that arrive, not the length that a header claims. */
    char *room = buffer_reserve(bytes, READ_SIZE);
    *size = room ? bytes->capacity - bytes->size : 0;
    return room;
}

void frame_reader_received(FrameReader *reader, size_t count)
{
    reader->bytes.size += count;
}

static FrameStatus broken(FrameReader *reader, const char *fault)
{
    reader->fault = fault;
    return FRAME_BROKEN;
}

/* Whether the two agree, in either case, for as long as both last. */
static bool agrees_with(Span text, const char *prefix)
{
    size_t size = text.size < strlen(prefix) ? text.size : strlen(prefix);
    return spans_equal_in_any_case((Span){text.data, size}, (Span){prefix, size});
}

static bool could_become(const FrameReader *reader, const char *prefix)
{
    Span text = unconsumed(reader);
    return !reader->ended && text.size < strlen(prefix) && agrees_with(text, prefix);
}

static void skip_blank_space(FrameReader *reader)
{
    Span text = unconsumed(reader);
    consume(reader, text.size - span_trim_start(text).size);
}

/* Both of LSP's headers start with "Content-", and no JSON does. */
static void decide_framing(FrameReader *reader)
{
    static const char header_start[] = "Content-";
    /* This may run again on what is left, so it skips any number of marks, or the result would depend on timing. */
    for (skip_blank_space(reader); span_starts_with(unconsumed(reader), UTF8_BYTE_ORDER_MARK); skip_blank_space(reader))
        consume(reader, strlen(UTF8_BYTE_ORDER_MARK));
    if (could_become(reader, UTF8_BYTE_ORDER_MARK) || could_become(reader, header_start))
        return;
    Span text = unconsumed(reader);
    bool has_header = text.size >= strlen(header_start) && agrees_with(text, header_start);
    reader->framing = has_header ? FRAMING_HEADERS : FRAMING_LINES;
}

static FrameStatus next_line(FrameReader *reader, Span *message)
{
    for (Span text = unconsumed(reader); text.size > 0; text = unconsumed(reader)) {
        const char *newline = memchr(text.data + reader->searched, '\n', text.size - reader->searched);
        Span line = {text.data, newline ? (size_t)(newline - text.data) : text.size};
        bool whole = newline || reader->ended;
        bool was_skipping = reader->skipping;
        bool has_return = line.size > 0 && line.data[line.size - 1] == '\r';
        bool too_large = line.size - has_return > reader->max_message_bytes;
        if (!whole && !too_large && !was_skipping) {
            reader->searched = text.size;
            break;
        }
        consume(reader, line.size + (newline != NULL));
        reader->skipping = !whole;
        if (was_skipping)
            continue;
        if (too_large)
            return FRAME_TOO_LARGE;
        *message = span_trim(line);
        if (message->size > 0)
            return FRAME_READY;
    }
    return FRAME_NONE;
}

/* Returns what is wrong with the line, or NULL. Headers other than Content-Length are ignored. */
static const char *read_header_line(Span line, size_t *length, bool *has_length)
{
    static const char name[] = "Content-Length";
    const char *colon = memchr(line.data, ':', line.size);
    if (!colon)
        return "a header line has no ':'";
    size_t name_length = (size_t)(colon - line.data);
    if (name_length != strlen(name) || !agrees_with(line, name))
        return NULL;
    if (*has_length)
        return "a frame has two Content-Length headers";
    *has_length = true;
    return span_to_size(span_trim(span_after(line, name_length + 1)), length) ? NULL : "Content-Length is not a number";
}

/* FRAME_READY here means that the headers have been consumed, and that `body_left` is set. */
static FrameStatus read_headers(FrameReader *reader)
{
    skip_blank_space(reader);
    Span text = unconsumed(reader);
    size_t window = text.size < MAX_HEADER_BYTES ? text.size : MAX_HEADER_BYTES;
    bool has_length = false;
    for (size_t offset = 0; offset < window;) {
        if (!isalpha((uint8_t)text.data[0]))
            return broken(reader, "expected a header; was the last Content-Length right?");
        const char *newline = memchr(text.data + offset, '\n', window - offset);
        if (!newline)
            break;
        Span line = span_trim((Span){text.data + offset, (size_t)(newline - text.data) - offset});
        offset = (size_t)(newline - text.data) + 1;
        if (line.size == 0) {
            consume(reader, offset);
            return has_length ? FRAME_READY : broken(reader, "a frame has no Content-Length header");
        }
        const char *fault = read_header_line(line, &reader->body_left, &has_length);
        if (fault)
            return broken(reader, fault);
    }
    if (window == MAX_HEADER_BYTES)
        return broken(reader, "a frame's headers are longer than 8 KiB");
    return reader->ended && text.size > 0 ? broken(reader, "the stream ends inside a frame's headers") : FRAME_NONE;
}

static FrameStatus next_frame(FrameReader *reader, Span *message)
{
    if (reader->skipping) {
        size_t available = unconsumed(reader).size;
        size_t count = available < reader->body_left ? available : reader->body_left;
        consume(reader, count);
        reader->body_left -= count;
        reader->skipping = reader->body_left > 0;
        if (reader->skipping)
            return FRAME_NONE;
    }
    if (!reader->in_body) {
        FrameStatus status = read_headers(reader);
        if (status != FRAME_READY)
            return status;
        reader->skipping = reader->body_left > reader->max_message_bytes;
        if (reader->skipping)
            return FRAME_TOO_LARGE;
        reader->in_body = true;
    }
    Span text = unconsumed(reader);
    if (text.size < reader->body_left)
        return reader->ended ? broken(reader, "the stream ends before Content-Length bytes have come") : FRAME_NONE;
    *message = span_trim((Span){text.data, reader->body_left});
    consume(reader, reader->body_left);
    reader->in_body = false;
    return FRAME_READY;
}

FrameStatus frame_reader_next(FrameReader *reader, Span *message)
{
    if (reader->fault)
        return FRAME_NONE;
    if (reader->framing == FRAMING_UNDECIDED)
        decide_framing(reader);

    FrameStatus status = FRAME_NONE;
    if (reader->framing == FRAMING_LINES)
        status = next_line(reader, message);
    else if (reader->framing == FRAMING_HEADERS)
        status = next_frame(reader, message);

    /* An idle connection should not hold on to the room that its largest message needed. */
    if (status == FRAME_NONE && unconsumed(reader).size == 0) {
        if (reader->bytes.capacity > LARGEST_IDLE_CAPACITY)
            buffer_free(&reader->bytes);
        buffer_clear(&reader->bytes);
        reader->consumed = 0;
    }
    return status;
}

Buffer frame_reader_give_up_large(FrameReader *reader, Span message)
{
    Span rest = unconsumed(reader);
    if (message.size < LARGE_MESSAGE_BYTES || rest.size > message.size)
        return (Buffer){0};
    Buffer taken = buffer_take(&reader->bytes);
    reader->consumed = 0;
    buffer_append(&reader->bytes, rest);
    return taken;
}

void frame_reader_free(FrameReader *reader)
{
    buffer_free(&reader->bytes);
    reader->consumed = 0;
}

void frame_append_header(Buffer *out, Framing framing, size_t size)
{
    if (framing == FRAMING_HEADERS)
        buffer_printf(out, "Content-Length: %zu\r\n\r\n", size);
}
