/* JSON-RPC 2.0's envelopes. */
#ifndef PROTOCOL_RPC_H
#define PROTOCOL_RPC_H

#include "protocol/answer_json.h"

enum {
    RPC_PROTOCOL_VERSION = 1,
};

/* The parts are JSON text inside the message, so the id can be echoed exactly as it was written. */
typedef struct RpcRequest {
    Span id; /* absent in a notification */
    Span method;
    Span params;
} RpcRequest;

/* Takes a checked value apart. On failure `request->id` is the id to answer with. */
bool rpc_read_request(Span value, RpcRequest *request, Problem *problem);

/* Checks that `params` is an object, or one of the ways to give none, with no member outside `known`, which ends with
 * NULL. Puts the value of each one that is given at the same index of `values`. */
bool rpc_read_params(Span params, const char *const *known, Span *values, Problem *problem);

/* Each is followed by one member's text and a '}': the value of "params", or an answer as printed below. */
void rpc_begin_request(Buffer *out, size_t id, const char *method);
void rpc_begin_reply(Buffer *out, Span id);

/* The id in what rpc_begin_reply wrote. */
Span rpc_id_of_reply_start(Span start);

/* Strings are equal however they are escaped, and numbers only as they are written. */
bool rpc_ids_equal(Span a, Span b);

/* Prints `"result":{...}` or `"error":{...}`. */
void answer_print(Buffer *out, const Answer *answer);
bool printed_answer_is_error(Span printed);

/* The result or the error object; absent if the text starts as neither. */
Span printed_answer_body(Span printed);

#endif
