#include "server/rpc/call.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

enum {
    CALL_OVERHEAD_BYTES = 512, /* about what the layers above keep for a request */
    LARGEST_JOINED_ON_LOOP = 1 << 20,
};

typedef struct BatchReply {
    ListNode node;
    Buffer head;
    Buffer body;
} BatchReply;

/* It counts as an open call of its connection. */
struct Batch {
    Connection *connection;
    size_t references; /* its open calls, and one until it is closed */
    LinkedList replies;
    size_t held_bytes;
    uv_work_t joining;
    Buffer joined;
};

struct Call {
    Connection *connection;
    Batch *batch; /* or NULL */
    bool wants_reply;
    Buffer head; /* the reply, up to its answer */
    size_t held_bytes;
};

Call *call_open(Connection *connection, Batch *batch, Buffer *reply_head)
{
    Call *call = allocate(sizeof *call);
    *call = (Call){connection, batch, .wants_reply = reply_head->size > 0 || reply_head->failed};
    call->head = buffer_take(reply_head);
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

void call_hold_bytes(Call *call, size_t count)
{
    call->held_bytes += count;
    connection_hold_bytes(call->connection, count);
}

size_t call_held_bytes(const Call *call)
{
    return call->held_bytes;
}

Batch *batch_open(Connection *connection)
{
    Batch *batch = allocate(sizeof *batch);
    *batch = (Batch){connection, .references = 1, .joining.data = batch};
    connection->open_calls++;
    return batch;
}

static void add_to_batch(Call *call, Buffer *body)
{
    BatchReply *reply = allocate(sizeof *reply);
    *reply = (BatchReply){.head = buffer_take(&call->head), .body = buffer_take(body)};
    linked_list_append(&call->batch->replies, &reply->node, reply);
    size_t size = reply->head.size + reply->body.size + strlen(",");
    call->batch->held_bytes += size;
    connection_hold_bytes(call->connection, size);
}

static void join_replies(uv_work_t *joining)
{
    Batch *batch = joining->data;
    Buffer *joined = &batch->joined;
    buffer_reserve(joined, batch->held_bytes + ROOM_AFTER_ANSWER);
    for_each_listed(BatchReply, reply, &batch->replies, node) {
        buffer_append_text(joined, joined->size == 0 ? "[" : ",");
        buffer_append(joined, buffer_span(&reply->head));
        buffer_append(joined, buffer_span(&reply->body));
        joined->failed |= reply->head.failed || reply->body.failed;
        buffer_free(&reply->head);
        buffer_free(&reply->body);
        free(reply);
    }
    buffer_append_text(joined, "]");
}

static void send_replies(uv_work_t *joining, int status)
{
    (void)status;
    Batch *batch = joining->data;
    Connection *connection = batch->connection;
    connection_release_bytes(connection, batch->held_bytes);
    /* A batch of notifications gets nothing, not an empty array. */
    if (batch->held_bytes > 0)
        connection_send(connection, &(Buffer){0}, &batch->joined);
    buffer_free(&batch->joined);
    free(batch);
    connection_end_call(connection);
}

void batch_close(Batch *batch)
{
    if (--batch->references > 0)
        return;
    if (batch->held_bytes > LARGEST_JOINED_ON_LOOP) {
        uv_queue_work(batch->connection->service->loop, &batch->joining, join_replies, send_replies);
    } else {
        join_replies(&batch->joining);
        send_replies(&batch->joining, 0);
    }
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
        batch_close(call->batch);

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
    Buffer head = {0};
    rpc_begin_reply(&head, span_of("null"));
    call_answer(call_open(connection, NULL, &head), error);
}
