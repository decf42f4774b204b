/* Cuts a byte stream into messages. A stream has Content-Length frames, as in LSP, or one message a line. */
#ifndef PROTOCOL_FRAMING_H
#define PROTOCOL_FRAMING_H

#include "base/buffer.h"

typedef enum Framing {
    FRAMING_UNDECIDED, /* the stream's first bytes will decide */
    FRAMING_LINES,
    FRAMING_HEADERS,
} Framing;

typedef enum FrameStatus {
    FRAME_NONE,      /* more bytes are needed, or the stream is used up */
    FRAME_READY,     /* here is a message */
    FRAME_TOO_LARGE, /* a message passes the limit; it is skipped without being stored, and the stream goes on */
    FRAME_BROKEN,    /* there is no telling where the next message starts, and `fault` says why */
} FrameStatus;

/* Set `max_message_bytes`, and zero the rest. */
typedef struct FrameReader {
    size_t max_message_bytes;
    Framing framing;
    bool ended; /* the owner sets this when no more bytes will come */
    const char *fault;

    Buffer bytes;
    size_t consumed;  /* of `bytes` */
    size_t searched;  /* of the unconsumed bytes, for a line's end, so that a long line is searched once */
    size_t body_left; /* the length of the body that is awaited, or of what remains to be skipped */
    bool in_body;
    bool skipping;
} FrameReader;

/* Gives room to read into, or NULL if there is no memory. Messages handed out earlier become invalid. */
char *frame_reader_room(FrameReader *reader, size_t *size);
void frame_reader_received(FrameReader *reader, size_t count);

/* The message lasts until the next call on the reader. */
FrameStatus frame_reader_next(FrameReader *reader, Span *message);

/* Hands over the memory that holds the last message, if there is so much that a copy would matter. The message stays
 * where it is. Otherwise the buffer is empty. */
Buffer frame_reader_give_up_large(FrameReader *reader, Span message);
void frame_reader_free(FrameReader *reader);

/* What goes before a message of `size` bytes. Without headers, a line end goes after it. */
void frame_append_header(Buffer *out, Framing framing, size_t size);

#endif
