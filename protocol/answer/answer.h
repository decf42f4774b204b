/* What a request comes to, whoever asked and wherever it ran. Nothing in this folder knows JSON or ends the process,
 * so the library's in-process half uses it too. protocol/answer_json.h has the form on the wire. */
#ifndef PROTOCOL_ANSWER_ANSWER_H
#define PROTOCOL_ANSWER_ANSWER_H

#include "opt/context/result.h"
#include "opt/reflection/reflection.h"
#include "protocol/answer/diagnostics.h"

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

typedef enum ResultKind {
    RESULT_OTHER,   /* all of it is in `json` */
    RESULT_MODULE,  /* of `optimize` */
    RESULT_VERDICT, /* of `validate` and `lint` */
    RESULT_SYMBOLS, /* of `symbolize` */
} ResultKind;

typedef enum CacheUse {
    CACHE_UNSAID, /* as in a worker's answer, which many requests may share */
    CACHE_MISSED,
    CACHE_HIT,
} CacheUse;

typedef struct OwnedSymbol {
    Place place;
    const char *opcode; /* as in Symbol */
    Annotations frames;
} OwnedSymbol;

/* It owns all that it points to, unless that is static. What it does not have is NULL or 0. */
typedef struct Answer {
    RpcCode code;
    DiagnosticList diagnostics;
    const char *build_id;
    Span json; /* a job's answer keeps here, as an object, the members that a newer daemon added */

    /* Of an error. */
    const char *message;
    const char *limit; /* "memory", or a name from the `limits` of `initialize` */
    size_t limit_value;
    size_t retry_after_ms; /* how long the daemon, or a proxy, asks to be left alone */
    bool had_no_listener;  /* clients/link/retry.h explains these two */
    bool had_wrong_scheme;

    /* Of a result. */
    ResultKind kind;
    bool is_valid;
    CacheUse cache_use;
    Span module;
    Span debug_module;
    const char *code_hash;
    const char *debug_hash;
    const char *layout_hash; /* a module that could not be taken apart has neither this nor a reflection */
    const Reflection *reflection;
    Stats stats;
    const OwnedSymbol *symbols;
    size_t symbol_count;

    MemoryRegion memory;
} Answer;

Answer answer_error(RpcCode code, const char *format, ...) PRINTF_LIKE(2);

/* `limit` must be static. */
Answer answer_limit_passed(const char *what, const char *limit, size_t value);
Answer answer_busy(const char *message, size_t retry_after_ms);
Answer answer_timed_out(size_t timeout_ms);
Answer answer_wrong_build(const char *build_id, const char *wanted);
Answer answer_out_of_memory(void);

/* A result of any other method. Takes over its text. */
Answer answer_of_json(Buffer *json);

/* For one failure that ends many requests. Such an error is about no module, so diagnostics are not copied. */
Answer answer_copy_error(const Answer *error);

/* Ends the filling in of an answer: gives it back, or answer_out_of_memory() if any part of it was refused. */
Answer answer_seal(Answer draft);

/* Moves the answer's diagnostics to the end of `list`. An error that has no diagnostic of its own becomes one. */
void answer_take_diagnostics(Answer *answer, DiagnosticList *list);

void answer_free(Answer *answer);

#endif
