/* A stream of bytes, as a daemon and a client each take it: frames, JSON, envelopes, parameters and answers. */
#include "protocol/answer/operations.h"
#include "protocol/framing.h"
#include "protocol/optimize_params.h"
#include "protocol/symbolize_params.h"
#include "server/worker/job_spec.h"
#include "tests/fuzz/targets/mutators.h"

#include <string.h>

enum {
    MAX_MESSAGE_BYTES = 3000,
    LONGEST_SHORT_READ = 40,
};

/* The options go the way that they take to a worker. */
static Answer operate(Operation operation, const OptimizeParams *params, Buffer *module)
{
    Problem problem;
    if (!json_read_base64(params->module, "module", module, &problem))
        return answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    static Buffer written;
    buffer_clear(&written);
    job_spec_write(&written, &(JobSpec){(JobKind)operation, params->options, params->module});
    JobSpec spec = job_spec_read(buffer_span(&written));
    EXPECT(spec.kind == (JobKind)operation && spans_equal(spec.json, params->module));
    return operation_to_answer(target_optimizer(0), operation, buffer_span(module), &spec.options, WITH_HASHES);
}

static Answer dispatch(const RpcRequest *request, OptimizeParams *params, Buffer *module)
{
    Problem problem;
    if (json_string_equals(request->method, "symbolize"))
        return symbolize_params_to_answer(target_optimizer(0), request->params.data ? request->params : span_of("{}"),
                                          module);
    for (Operation operation = OPERATION_VALIDATE; operation <= OPERATION_OPTIMIZE; operation++) {
        if (!json_string_equals(request->method, operation_name(operation)))
            continue;
        if (!optimize_params_read(request->params, operation, params, &problem))
            return answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
        return operate(operation, params, module);
    }
    if (!rpc_read_params(request->params, (const char *const[]){"token", "client", NULL}, (Span[2]){0}, &problem))
        return answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    return answer_error(RPC_METHOD_NOT_FOUND, "%.*s", json_quoted_length(request->method), request->method.data);
}

static void take_as_request(Span value)
{
    RpcRequest request;
    Problem problem;
    OptimizeParams params = {0};
    Buffer module = {0};
    Answer answer = rpc_read_request(value, &request, &problem) ? dispatch(&request, &params, &module)
                                                                : answer_error(RPC_INVALID_REQUEST, "%s", problem.text);
    check_answer(request.id.data ? request.id : span_of("null"), answer);
    optimize_params_free(&params);
    buffer_free(&module);
}

static void take_as_reply(Span value)
{
    Answer answer;
    Problem problem;
    if (!answer_read(value, &answer, &problem))
        return;

    /* What a client has read, it can print as JSON. */
    Buffer printed = {0};
    JsonFault fault;
    json_write_answer(&printed, NULL, &answer);
    EXPECT(json_check(buffer_span(&printed), &fault));
    buffer_free(&printed);
    answer_free(&answer);
}

static void take_message(Span message)
{
    JsonFault fault;
    if (!json_check(message, &fault)) {
        EXPECT(*fault.reason && fault.offset <= message.size);
        return;
    }
    message = span_trim(message);
    take_as_request(message);
    take_as_reply(message);
    Span element;
    for (JsonCursor batch = json_enter(message);
         json_type(message) == JSON_ARRAY && json_next_element(&batch, &element);)
        take_as_request(element);
}

/* Returns false once the stream is broken. */
static bool drain(FrameReader *reader, Buffer *log, bool handles)
{
    Span message;
    for (FrameStatus status; (status = frame_reader_next(reader, &message)) != FRAME_NONE;) {
        buffer_printf(log, "\n%d:", status);
        if (status == FRAME_BROKEN)
            return false;
        if (status != FRAME_READY)
            continue;
        EXPECT(message.size <= MAX_MESSAGE_BYTES);
        buffer_append(log, message);
        if (handles)
            take_message(message);
    }
    return true;
}

/* Gives a log of the messages. With `random`, the bytes arrive a few at a time. */
static Buffer read_stream(Span stream, Random *random)
{
    Buffer log = {0};
    FrameReader reader = {.max_message_bytes = MAX_MESSAGE_BYTES};
    do {
        size_t size = 0;
        char *room = frame_reader_room(&reader, &size);
        size = random ? 1 + random_below(random, LONGEST_SHORT_READ) : size;
        size = size < stream.size ? size : stream.size;
        memcpy(room, stream.data, size);
        frame_reader_received(&reader, size);
        stream = span_after(stream, size);
        reader.ended = size == 0;
    } while (drain(&reader, &log, !random) && !reader.ended);
    frame_reader_free(&reader);
    return log;
}

static void run(Span stream)
{
    Buffer at_once = read_stream(stream, NULL);
    Buffer in_pieces = read_stream(stream, &(Random){stream.size});
    EXPECT(spans_equal(buffer_span(&at_once), buffer_span(&in_pieces)));
    buffer_free(&at_once);
    buffer_free(&in_pieces);
}

const Target rpc_target = {"rpc", run, mutate_json, .blind_percent = 40};
