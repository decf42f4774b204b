/* A message is taken a slice of requests at a time: parse_slice() reads them, touching nothing that is shared, and
 * start_slice() acts on them. For a large message the two alternate between a thread and the loop. */
#include "server/rpc/message.h"

#include "base/allocate.h"
#include "server/rpc/methods.h"
#include "server/rpc/request.h"

#include <stdlib.h>

enum {
    LARGEST_PARSED_ON_LOOP = 256 << 10, /* 0.1 ms of base64, or 3 ms of the slowest JSON */
    SLICE_LENGTH = 16,
};

typedef struct ParsedRequest {
    size_t size;
    Buffer reply_head;
    Invocation invocation;
} ParsedRequest;

typedef struct Message {
    uv_work_t parsing;
    Connection *connection;
    Span text;
    Buffer storage;
    size_t held_bytes; /* that no call answers for yet */

    Answer refusal; /* if no request could be found */
    bool is_batch;
    JsonCursor elements;
    size_t unparsed_count;
    Batch *batch;

    size_t slice_length;
    ParsedRequest slice[SLICE_LENGTH];
} Message;

static Answer fault_to_answer(const JsonFault *fault, size_t max_depth)
{
    if (fault->too_deep)
        return answer_limit_passed(fault->reason, "maxJsonDepth", max_depth);
    return answer_error(RPC_PARSE_ERROR, "invalid JSON at byte %zu: %s", fault->offset, fault->reason);
}

/* Returns how many requests there are, or 0 with a refusal. */
static size_t check_message(Message *message)
{
    JsonFault fault;
    size_t max_depth = message->connection->service->config->max_json_depth;
    if (!json_check_to_depth(message->text, max_depth, &fault)) {
        message->refusal = fault_to_answer(&fault, max_depth);
        return 0;
    }
    message->is_batch = json_type(message->text) == JSON_ARRAY;
    if (!message->is_batch)
        return 1;
    message->elements = json_enter(message->text);
    Span element;
    size_t length = 0;
    for (JsonCursor elements = message->elements; length <= MAX_BATCH_LENGTH && json_next_element(&elements, &element);)
        length++;
    if (length == 0)
        message->refusal = answer_error(RPC_INVALID_REQUEST, "invalid request: the batch is empty");
    if (length > MAX_BATCH_LENGTH)
        message->refusal = answer_limit_passed("the batch is too long", "maxBatchLength", MAX_BATCH_LENGTH);
    return message->refusal.code == RPC_OK ? length : 0;
}

static void parse_request(Message *message, Span text, ParsedRequest *parsed)
{
    RpcRequest request;
    Problem problem;
    bool is_valid = rpc_read_request(text, &request, &problem);
    *parsed = (ParsedRequest){.size = text.size};
    if (request.id.data)
        rpc_begin_reply(&parsed->reply_head, request.id);
    /* In a batch, the storage holds the other requests too. */
    Buffer *storage = message->is_batch ? &(Buffer){0} : &message->storage;
    if (is_valid)
        invocation_read(&parsed->invocation, &request, message->connection, storage);
    else
        parsed->invocation.refusal = answer_error(RPC_INVALID_REQUEST, "invalid request: %s", problem.text);
}

static void parse_slice(uv_work_t *parsing)
{
    Message *message = parsing->data;
    if (message->unparsed_count == 0)
        message->unparsed_count = check_message(message);
    for (message->slice_length = 0; message->slice_length < SLICE_LENGTH && message->unparsed_count > 0;
         message->unparsed_count--) {
        Span text = message->text;
        if (message->is_batch)
            json_next_element(&message->elements, &text);
        parse_request(message, text, &message->slice[message->slice_length++]);
    }
}

static void release_bytes(Message *message, size_t count)
{
    message->held_bytes -= count;
    connection_release_bytes(message->connection, count);
}

static void start_slice(Message *message)
{
    Connection *connection = message->connection;
    if (message->refusal.code != RPC_OK)
        calls_refuse(connection, message->refusal);
    else if (message->is_batch && !message->batch)
        message->batch = batch_open(connection);
    for (ParsedRequest *request = message->slice; request < message->slice + message->slice_length; request++) {
        Call *call = call_open(connection, message->batch, &request->reply_head);
        call_hold_bytes(call, request->size);
        release_bytes(message, request->size);
        connection->service->counters->requests++;
        invocation_run(&request->invocation, call);
    }
}

static void end_message(Message *message)
{
    if (message->batch)
        batch_close(message->batch);
    release_bytes(message, message->held_bytes);
    buffer_free(&message->storage);
    free(message);
}

static void on_slice_parsed(uv_work_t *parsing, int status)
{
    (void)status;
    Message *message = parsing->data;
    Connection *connection = message->connection;
    start_slice(message);
    /* A client that has gone meanwhile may still have published something. */
    if (!connection_is_open(connection))
        requests_abandon(connection);
    if (message->unparsed_count > 0) {
        uv_queue_work(connection->service->loop, parsing, parse_slice, on_slice_parsed);
        return;
    }
    end_message(message);
    connection->is_parsing = false;
    connection_end_call(connection);
}

void message_start(Connection *connection, Span text, Buffer storage)
{
    Message *message = allocate(sizeof *message);
    message->parsing.data = message;
    message->connection = connection;
    message->text = text;
    message->storage = storage;
    message->held_bytes = text.size;
    connection_hold_bytes(connection, text.size);
    if (text.size > LARGEST_PARSED_ON_LOOP && storage.data) {
        connection->is_parsing = true;
        connection->open_calls++;
        uv_queue_work(connection->service->loop, &message->parsing, parse_slice, on_slice_parsed);
        return;
    }
    do {
        parse_slice(&message->parsing);
        start_slice(message);
    } while (message->unparsed_count > 0);
    end_message(message);
}
