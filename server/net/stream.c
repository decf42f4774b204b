/* JSON-RPC straight on a stream: a Unix socket, stdio, TCP or TLS. On the last two, the first request must be an
 * `initialize` with the token. */
#include "server/net/peer.h"

#include "base/allocate.h"
#include "protocol/framing.h"
#include "server/net/refusal_reply.h"
#include "server/rpc/call.h"
#include "server/rpc/message.h"

#include <stdlib.h>

/* At either mark the daemon stops reading from the client, whose writes then block. The first is high, so that a
 * simple client can send a whole batch of shaders before it reads anything. */
enum {
    PAUSE_AT_BYTES = 64 << 20,
    PAUSE_AT_OPEN_CALLS = 1024,
};

enum {
    REQUESTS_IN_A_TURN = 64, /* after these, the loop sees to other peers */
};

typedef struct Stream {
    FrameReader reader;
    size_t preauth_bytes;
    size_t header_bytes_sent; /* of the next frame, by a probe */
    bool refused;
} Stream;

static void admit(Peer *peer, ConnectionKind kind)
{
    Stream *stream = peer->state;
    stream->reader.max_message_bytes = peer->peers->config->max_message_bytes;
    peer_admit(peer);
    peer_open_connection(peer, kind);
}

static void stream_open(Peer *peer)
{
    Stream *stream = allocate(sizeof *stream);
    stream->reader.max_message_bytes = PREAUTH_BYTES;
    peer->state = stream;
    if (peer->is_admitted)
        admit(peer, CONNECTION_LOCAL);
}

static void stream_close(Peer *peer)
{
    Stream *stream = peer->state;
    frame_reader_free(&stream->reader);
    free(stream);
}

static char *stream_room(Peer *peer, size_t *size)
{
    Stream *stream = peer->state;
    return frame_reader_room(&stream->reader, size);
}

static void stream_received(Peer *peer, size_t count)
{
    Stream *stream = peer->state;
    frame_reader_received(&stream->reader, count);
    if (!peer->is_admitted)
        stream->preauth_bytes += count;
}

static size_t stream_arriving_bytes(const Peer *peer)
{
    const Stream *stream = peer->state;
    return stream->reader.bytes.size - stream->reader.consumed;
}

static void stream_send(Peer *peer, Buffer *head, Buffer *body)
{
    Stream *stream = peer->state;
    Buffer header = {0};
    frame_append_header(&header, stream->reader.framing, head->size + body->size);
    buffer_drop_front(&header, header.failed ? 0 : stream->header_bytes_sent);
    stream->header_bytes_sent = 0;
    buffer_append_text(body, stream->reader.framing == FRAMING_HEADERS ? "" : "\n");
    Buffer parts[] = {header, buffer_take(head), buffer_take(body)};
    peer_write(peer, parts, COUNT_OF(parts));
}

static void stream_probe(Peer *peer)
{
    Stream *stream = peer->state;
    Buffer lead = {0};
    frame_append_header(&lead, stream->reader.framing, 0);
    if (lead.size > 0)
        stream->header_bytes_sent = lead.size = 1;
    else
        buffer_append_text(&lead, " ");
    peer_write(peer, &lead, 1);
}

static void reply_preauth(Peer *peer, Span id, Answer error)
{
    Buffer head = {0};
    Buffer reply = refusal_print(id, error);
    stream_send(peer, &head, &reply);
}

static void turn_away(Peer *peer, Span id, const char *cause)
{
    Stream *stream = peer->state;
    reply_preauth(peer, id, peer->is_surplus ? refusal_full(peer) : refusal_bad_token(peer, cause));
    stream->refused = true;
}

static bool is_known_token(const Peer *peer, Span value)
{
    Problem problem;
    char *token = json_read_string(value, "token", &problem);
    bool known = token && secrets_have_token(&peer->peers->secrets, span_of(token));
    free(token);
    return known;
}

/* Either admits the peer, or answers it. `message` is absent if none could be read. */
static void authenticate(Peer *peer, Span message)
{
    static const char how_to_start[] = "the token is missing: the first request must be initialize, with a \"token\"";
    RpcRequest request = {0};
    if (!message.data || !refusal_read_request(message, &request) || peer->is_surplus) {
        turn_away(peer, request.id, how_to_start);
        return;
    }
    /* It may still start properly, within its bytes and seconds. */
    if (!json_string_equals(request.method, "initialize")) {
        if (request.id.data)
            reply_preauth(peer, request.id, answer_error(RPC_BAD_TOKEN, "%s", how_to_start));
        return;
    }
    Span token = json_type(request.params) == JSON_OBJECT ? json_member(request.params, "token") : (Span){0};
    if (is_known_token(peer, token))
        admit(peer, CONNECTION_NETWORK);
    else
        turn_away(peer, request.id, token.data ? "the token is wrong" : "the token is missing");
}

static void handle_frame(Connection *connection, FrameReader *reader, FrameStatus status, Span message)
{
    if (status == FRAME_READY)
        message_start(connection, message, frame_reader_give_up_large(reader, message));
    else if (status == FRAME_TOO_LARGE)
        calls_refuse(connection,
                     answer_limit_passed("the message is too large", "maxMessageBytes", reader->max_message_bytes));
    else
        calls_refuse(connection, answer_error(RPC_PARSE_ERROR, "bad frame: %s", reader->fault));
}

static bool handle_next_frame(Peer *peer)
{
    Stream *stream = peer->state;
    Span message = {0};
    FrameStatus status = frame_reader_next(&stream->reader, &message);
    if (status == FRAME_NONE) {
        if (!peer->is_admitted && stream->preauth_bytes > PREAUTH_BYTES)
            authenticate(peer, (Span){0});
        return false;
    }
    if (!peer->is_admitted)
        authenticate(peer, status == FRAME_READY ? message : (Span){0});
    if (peer->is_admitted)
        handle_frame(peer->connection, &stream->reader, status, message);
    return true;
}

static bool is_saturated(const Peer *peer)
{
    const Connection *connection = peer->connection;
    return connection &&
           (connection->is_parsing || connection->held_bytes + peer->transport.backlog >= PAUSE_AT_BYTES ||
            connection->open_calls >= PAUSE_AT_OPEN_CALLS);
}

static PeerNeed stream_advance(Peer *peer)
{
    Stream *stream = peer->state;
    stream->reader.ended = peer->ended;
    const uint64_t *requests = &peer->peers->counters->requests;
    uint64_t turn_ends_at = *requests + REQUESTS_IN_A_TURN;
    while (!peer->dropped && !stream->refused && !is_saturated(peer) && handle_next_frame(peer)) {
        if (*requests >= turn_ends_at) {
            peer_wake(peer);
            return PEER_PAUSE;
        }
    }
    if (peer->connection)
        subscriber_flush(&peer->connection->subscriber);
    bool input_is_over = peer->ended || stream->reader.fault || stream->refused;
    bool is_drained = peer->peers->counters->draining &&
                      !(peer->connection && subscriber_awaits_large(&peer->connection->subscriber));
    if ((input_is_over || is_drained) && peer_is_owed_nothing(peer))
        return PEER_DONE;
    return input_is_over || is_saturated(peer) ? PEER_PAUSE : PEER_READ;
}

const WireProtocol stream_protocol = {
    .open = stream_open,
    .room = stream_room,
    .received = stream_received,
    .arriving_bytes = stream_arriving_bytes,
    .advance = stream_advance,
    .send = stream_send,
    .probe = stream_probe,
    .close = stream_close,
};
