/* The editor's end of the language server: framed JSON-RPC on stdin and stdout. */
#ifndef CLIENTS_LSP_STDIO_CHANNEL_H
#define CLIENTS_LSP_STDIO_CHANNEL_H

#include "base/io/standard_streams.h"
#include "protocol/framing.h"
#include "protocol/rpc.h"

/* Set the first three, and zero the rest. */
typedef struct Channel {
    void *context;
    void (*received)(void *context, const RpcRequest *request);
    void (*ended)(void *context, const char *fault); /* NULL if stdin merely ended */

    StandardStreams *streams;
    bool is_closed;
    size_t writes;
    size_t request_count;
    FrameReader reader;
} Channel;

/* If it fails, `ended` is called before this returns. */
void channel_open(Channel *channel, uv_loop_t *loop);

/* What was sent is still written. */
void channel_close(Channel *channel);

/* Each takes over its last argument. A result may be any value. */
void channel_reply(Channel *channel, Span id, Answer answer);
void channel_notify(Channel *channel, const char *method, Buffer *params);

/* A request without parameters, whose reply is of no interest. */
void channel_request(Channel *channel, const char *method);

#endif
