#include "clients/link/carrier.h"
#include "protocol/framing.h"

#include <stdlib.h>
#include <string.h>

typedef struct StreamCarrier {
    Carrier carrier; /* first, so that the two convert */
    const Endpoint *endpoint;
    CarrierEvents events;
    Wire *wire; /* NULL once closed */
    FrameReader reader;
} StreamCarrier;

static void on_failed(void *context, Answer error)
{
    StreamCarrier *stream = context;
    stream->events.failed(stream->events.context, NO_REQUEST, error);
}

static void deliver_frames(StreamCarrier *stream)
{
    Span message;
    FrameStatus status = FRAME_NONE;
    while (stream->wire && (status = frame_reader_next(&stream->reader, &message)) == FRAME_READY)
        stream->events.received(stream->events.context, NO_REQUEST, message);
    if (stream->wire && status != FRAME_NONE)
        on_failed(stream, unreachable_error(stream->endpoint, "bad reply from",
                                            status == FRAME_BROKEN ? stream->reader.fault : "it is too large"));
}

static void on_received(void *context, Span bytes)
{
    StreamCarrier *stream = context;
    while (bytes.size > 0) {
        size_t size = 0;
        char *room = frame_reader_room(&stream->reader, &size);
        if (!room) {
            on_failed(stream, answer_out_of_memory());
            return;
        }
        size = size < bytes.size ? size : bytes.size;
        memcpy(room, bytes.data, size);
        frame_reader_received(&stream->reader, size);
        bytes = span_after(bytes, size);
    }
    deliver_frames(stream);
}

static void on_sent(void *context)
{
    StreamCarrier *stream = context;
    stream->events.sent(stream->events.context);
}

static void on_closed(void *context)
{
    StreamCarrier *stream = context;
    frame_reader_free(&stream->reader);
    free(stream);
}

static bool send_frame(Carrier *carrier, size_t id, Buffer *message)
{
    (void)id;
    Buffer header = {0};
    frame_append_header(&header, FRAMING_HEADERS, message->size);
    wire_write(((StreamCarrier *)carrier)->wire, &header, message);
    return true;
}

static void send_cancellation(Carrier *carrier, size_t id)
{
    Buffer message = {0};
    buffer_printf(&message, "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancelRequest\",\"params\":{\"id\":%zu}}", id);
    send_frame(carrier, NO_REQUEST, &message);
}

static size_t count_unsent(const Carrier *carrier)
{
    return wire_unsent_bytes(((const StreamCarrier *)carrier)->wire);
}

static void close_stream(Carrier *carrier)
{
    StreamCarrier *stream = (StreamCarrier *)carrier;
    wire_close(stream->wire);
    stream->wire = NULL;
}

Carrier *stream_carrier_open(uv_loop_t *loop, const Endpoint *endpoint, CarrierEvents events)
{
    StreamCarrier *stream = malloc(sizeof *stream);
    Wire *wire =
        stream ? wire_open(loop, endpoint, (WireEvents){stream, on_received, on_failed, on_sent, on_closed}) : NULL;
    if (!wire) {
        free(stream);
        return NULL;
    }
    *stream = (StreamCarrier){
        .carrier = {send_frame, send_cancellation, count_unsent, close_stream},
        .endpoint = endpoint,
        .events = events,
        .wire = wire,
        .reader.max_message_bytes = LARGEST_REPLY,
    };
    return &stream->carrier;
}
