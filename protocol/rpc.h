/* JSON-RPC 2.0's envelopes and error codes. */
#ifndef PROTOCOL_RPC_H
#define PROTOCOL_RPC_H

#include "protocol/json.h"

enum {
    RPC_PROTOCOL_VERSION = 1,
};

typedef enum RpcCode {
    RPC_OK = 0,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_CANCELLED = -32800,
    RPC_MODULE_REJECTED = -32010,
    RPC_LIMIT_PASSED = -32011,
    RPC_BUSY = -32012,
    RPC_BAD_TOKEN = -32013,
    RPC_WORKER_DIED = -32014,
    RPC_WRONG_BUILD = -32015,
    /* A client reports its own failures in the same form. The daemon never sends these. */
    RPC_FILE_ERROR = -32020,
    RPC_DAEMON_UNREACHABLE = -32021,
    RPC_DAEMON_UNTRUSTED = -32022,
} RpcCode;

/* The parts are JSON text inside the message, so the id can be echoed exactly as it was written. */
typedef struct RpcRequest {
    Span id; /* absent in a notification */
    Span method;
    Span params;
} RpcRequest;

/* Takes a checked value apart. On failure `request->id` is the id to answer with. */
bool rpc_read_request(Span value, RpcRequest *request, Problem *problem);

/* Checks that `params` is an object, or one of the ways to give none, with no member outside `known`, which ends with
 * NULL. */
bool rpc_check_params(Span params, const char *const *known, Problem *problem);

/* Each is followed by one member's text and a '}': the value of "params", or an answer as printed below. */
void rpc_begin_request(Buffer *out, size_t id, const char *method);
void rpc_begin_reply(Buffer *out, Span id);

/* The id in what rpc_begin_reply wrote. */
Span rpc_id_of_reply_start(Span start);

/* Strings are equal however they are escaped, and numbers only as they are written. */
bool rpc_ids_equal(Span a, Span b);

/* What a request comes to, whoever asked and under whatever id. */
typedef struct Answer {
    RpcCode code;
    cJSON *body;       /* the result, less its modules, or the error object */
    Span module;       /* borrowed; absent in most answers */
    Span debug_module; /* likewise */
} Answer;

Answer answer_result(cJSON *result);
Answer answer_error(RpcCode code, const char *format, ...) PRINTF_LIKE(2);

/* `limit` is a name from the `limits` of `initialize`. */
Answer answer_limit_passed(const char *what, const char *limit, size_t value);
Answer answer_busy(const char *message, size_t retry_after_ms);
Answer answer_timed_out(size_t timeout_ms);
Answer answer_out_of_memory(void);

/* The error's "data" object, which is added if it is missing. */
cJSON *answer_data(Answer *answer);

/* Prints `"result":{...}` or `"error":{...}`. */
void answer_print(Buffer *out, const Answer *answer);
bool printed_answer_is_error(Span printed);

/* The result or the error object; absent if the text starts as neither. */
Span printed_answer_body(Span printed);

/* Reads the answer in a checked reply. Its modules, if any, are decoded into the buffers. */
bool answer_read(Span reply, Answer *answer, Buffer *module, Buffer *debug_module, Problem *problem);

/* The same for a result alone, or for a notification's parameters. Free the answer whether or not this succeeds. */
bool answer_read_result(Span result, Answer *answer, Buffer *module, Buffer *debug_module, Problem *problem);
void answer_free(Answer *answer);

#endif
