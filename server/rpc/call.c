#include "server/rpc/call.h"

#include "base/allocate.h"

#include <stdlib.h>

enum {
    CALL_OVERHEAD_BYTES = 512, /* about what the layers above keep for a request */
};

typedef struct Batch {
    size_t references; /* its open calls, and its reader until all have been started */
    Buffer replies;    /* with commas between them */
} Batch;

struct Call {
    Connection *connection;
    Batch *batch; /* or NULL */
    bool wants_reply;
    Buffer head; /* the reply, up to its answer */
    size_t held_bytes;
    Buffer *storage; /* NULL in a batch, whose other requests are in it too */
};

static Call *open_call(Connection *connection, Batch *batch, Span id)
{
    Call *call = allocate(sizeof *call);
    *call = (Call){.connection = connection, .batch = batch, .wants_reply = id.data != NULL};
    if (call->wants_reply)
        rpc_begin_reply(&call->head, id);
    if (batch)
        batch->references++;
    connection->open_calls++;
    call_hold_bytes(call, CALL_OVERHEAD_BYTES);
    return call;
}

Connection *call_connection(const Call *call)
{
    return call->connection;
}

const Service *call_service(const Call *call)
{
    return call->connection->service;
}

bool call_has_id(const Call *call, Span id)
{
    return call->wants_reply && !call->head.failed &&
           rpc_ids_equal(rpc_id_of_reply_start(buffer_span(&call->head)), id);
}

Buffer call_take_storage(Call *call)
{
    return call->storage ? buffer_take(call->storage) : (Buffer){0};
}

void call_hold_bytes(Call *call, size_t count)
{
    call->held_bytes += count;
    connection_hold_bytes(call->connection, count);
}

size_t call_held_bytes(const Call *call)
{
    return call->held_bytes;
}

static void add_to_batch(Call *call, const Buffer *body)
{
    Buffer *replies = &call->batch->replies;
    size_t size_before = replies->size;
    if (size_before > 0)
        buffer_append_text(replies, ",");
    buffer_append(replies, buffer_span(&call->head));
    buffer_append(replies, buffer_span(body));
    replies->failed |= call->head.failed || body->failed;
    connection_hold_bytes(call->connection, replies->size - size_before);
}

static void release_batch(Connection *connection, Batch *batch)
{
    if (--batch->references > 0)
        return;
    connection_release_bytes(connection, batch->replies.size);
    /* A batch of notifications gets nothing, not an empty array. */
    if (batch->replies.size > 0 || batch->replies.failed) {
        Buffer head = {0};
        buffer_append_text(&head, "[");
        buffer_append_text(&batch->replies, "]");
        connection_send(connection, &head, &batch->replies);
    }
    free(batch);
}

void call_answer_printed(Call *call, Buffer *printed)
{
    Connection *connection = call->connection;
    buffer_append_text(printed, "}");
    if (call->wants_reply && call->batch)
        add_to_batch(call, printed);
    else if (call->wants_reply)
        connection_send(connection, &call->head, printed);
    if (call->batch)
        release_batch(connection, call->batch);

    connection_release_bytes(connection, call->held_bytes);
    buffer_free(printed);
    buffer_free(&call->head);
    free(call);
    connection_end_call(connection);
}

void call_answer(Call *call, Answer answer)
{
    Buffer printed = {0};
    answer_print(&printed, &answer);
    answer_free(&answer);
    call_answer_printed(call, &printed);
}

void calls_refuse(Connection *connection, Answer error)
{
    call_answer(open_call(connection, NULL, span_of("null")), error);
}

static void start_call(Connection *connection, Batch *batch, Span value, Buffer *storage)
{
    RpcRequest request;
    Problem problem;
    bool valid = rpc_read_request(value, &request, &problem);
    Call *call = open_call(connection, batch, request.id);
    call->storage = storage;
    call_hold_bytes(call, value.size);
    connection->service->counters->requests++;
    if (valid)
        connection->service->dispatch(call, &request);
    else
        call_answer(call, answer_error(RPC_INVALID_REQUEST, "invalid request: %s", problem.text));
}

static void start_batch(Connection *connection, Span array)
{
    Span element;
    size_t length = 0;
    for (JsonCursor elements = json_enter(array); length <= MAX_BATCH_LENGTH && json_next_element(&elements, &element);)
        length++;
    if (length == 0) {
        calls_refuse(connection, answer_error(RPC_INVALID_REQUEST, "invalid request: the batch is empty"));
        return;
    }
    if (length > MAX_BATCH_LENGTH) {
        calls_refuse(connection, answer_limit_passed("the batch is too long", "maxBatchLength", MAX_BATCH_LENGTH));
        return;
    }

    Batch *batch = allocate(sizeof *batch);
    batch->references = 1;
    /* NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyzer loses count of the references */
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &element);)
        start_call(connection, batch, element, NULL);
    release_batch(connection, batch);
    /* NOLINTEND(clang-analyzer-unix.Malloc) */
}

static Answer fault_to_answer(const JsonFault *fault, size_t max_depth)
{
    if (fault->too_deep)
        return answer_limit_passed(fault->reason, "maxJsonDepth", max_depth);
    return answer_error(RPC_PARSE_ERROR, "invalid JSON at byte %zu: %s", fault->offset, fault->reason);
}

void calls_start(Connection *connection, Span message, Buffer *storage)
{
    JsonFault fault;
    size_t max_depth = connection->service->config->max_json_depth;
    if (!json_check_to_depth(message, max_depth, &fault))
        calls_refuse(connection, fault_to_answer(&fault, max_depth));
    else if (json_type(message) == JSON_ARRAY)
        start_batch(connection, message);
    else
        start_call(connection, NULL, message, storage);
}
