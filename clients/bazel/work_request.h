/* The messages of Bazel's JSON worker protocol. It is not JSON-RPC: bare objects follow each other, with no frames. */
#ifndef CLIENTS_BAZEL_WORK_REQUEST_H
#define CLIENTS_BAZEL_WORK_REQUEST_H

#include "protocol/optimize_params.h"

/* Finds where each object ends, however it is spread over lines and reads. All zeroes is the start of a stream. */
typedef struct ObjectCutter {
    size_t searched;
    size_t depth;
    bool in_string;
    bool after_backslash;
} ObjectCutter;

/* Takes the first object off `text`, or returns false if more bytes are needed; `text` must then start at the same
 * byte next time. A byte that cannot start an object is handed out too, for work_request_read to refuse. */
bool cut_object(ObjectCutter *cutter, Span *text, Span *object);

typedef struct WorkRequest {
    size_t id; /* 0 unless Bazel multiplexes */
    bool is_cancel;
    StringList arguments;
    char *sandbox; /* the folder that paths are relative to, or NULL for the working folder */
} WorkRequest;

typedef enum RequestStatus {
    REQUEST_READ,
    REQUEST_REFUSED,    /* it has an id, so it can be answered */
    REQUEST_UNREADABLE, /* it has none */
} RequestStatus;

/* Call work_request_free whatever this returns. */
RequestStatus work_request_read(WorkRequest *request, Span text, Problem *problem);
void work_request_free(WorkRequest *request);

/* Appends one line. `output` may hold any bytes. */
void work_response_print(Buffer *out, size_t id, int exit_code, Span output, bool was_cancelled);

#endif
