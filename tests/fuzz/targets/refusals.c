/* fuzz_refusals MODULE
 *
 * Runs each kind of job again and again, with memory refused from its first allocation on, then from its second, and
 * so on until none is left. The job must say that it ran out, and the optimizer must still work afterwards.
 *
 * This program has its own build of the arenas, in which a chunk holds one allocation, and of Buffer. */
#include "base/os/pages.h"
#include "protocol/answer/operations.h"
#include "protocol/framing.h"
#include "protocol/optimize_params.h"
#include "tests/fuzz/targets/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_REFUSED_BUFFER = 1024, /* refusing less ends the process, as base/allocate.h says */
    RECOVERY_PERIOD = 64,           /* trying the job again costs several times as much as failing it */
};

static size_t allocations_left = SIZE_MAX;
static bool was_refused;
static bool refuses_pages; /* or else buffers */

static bool may_allocate(void)
{
    was_refused |= !allocations_left;
    return allocations_left && allocations_left--;
}

size_t pages_round_up(size_t size)
{
    return size;
}

void *pages_allocate(size_t size)
{
    return !refuses_pages || may_allocate() ? malloc(size) : NULL;
}

void *refusing_realloc(void *memory, size_t size);

void *refusing_realloc(void *memory, size_t size)
{
    return refuses_pages || size < SMALLEST_REFUSED_BUFFER || may_allocate() ? realloc(memory, size) : NULL;
}

/* Each returns whether it succeeded. A job may only fail for lack of memory. */
typedef bool Work(Optimizer *optimizer);

static Buffer module, twin, broken_module, request;
static const Options options = {
    .pipeline = "O", .spec_constants = "0=2", .debug_info = DEBUG_INFO_SPLIT, .remarks = true};

static bool succeeded(const Result *result)
{
    EXPECT(checked(result)->outcome == OUTCOME_DONE || result->outcome == OUTCOME_OUT_OF_MEMORY);
    return result->outcome == OUTCOME_DONE;
}

static bool gave_twin(const Result *result)
{
    EXPECT(!succeeded(result) || spans_equal(result->debug_module, buffer_span(&twin)));
    return succeeded(result);
}

static bool optimize(Optimizer *optimizer)
{
    return gave_twin(optimizer_run(optimizer, buffer_span(&module), &options));
}

/* The passes have had their turn, so they are left out. */
static bool variant(Optimizer *optimizer)
{
    char hash[HASH_TEXT_SIZE];
    bool is_prepared =
        succeeded(optimizer_prepare(optimizer, buffer_span(&module), &(Options){.debug_info = DEBUG_INFO_LINES}));
    return succeeded(optimizer_run_variant(optimizer, "0=2")) && optimizer_code_hash(optimizer, hash) && is_prepared;
}

static bool validate(Optimizer *optimizer)
{
    return succeeded(optimizer_validate(optimizer, buffer_span(&twin), &(Options){.target_env = "vulkan1.2"}));
}

static bool lint(Optimizer *optimizer)
{
    return succeeded(optimizer_lint(optimizer, buffer_span(&module), &(Options){.warnings = "all=on"}));
}

static bool symbolize(Optimizer *optimizer)
{
    static const Place places[] = {{PLACE_ID, 20}, {PLACE_INSTRUCTION_INDEX, 25}, {PLACE_WORD_OFFSET, 100}};
    return succeeded(optimizer_symbolize(optimizer, buffer_span(&twin),
                                         &(SymbolQuery){.places = places, .place_count = COUNT_OF(places)}));
}

/* Describing an error takes memory too, and is cut short without it. */
static bool reject(Optimizer *optimizer)
{
    Outcome outcome = checked(optimizer_run(optimizer, buffer_span(&broken_module), &options))->outcome;
    EXPECT(outcome == OUTCOME_REJECTED || outcome == OUTCOME_OUT_OF_MEMORY);
    return outcome == OUTCOME_REJECTED && !was_refused;
}

static bool receive(FrameReader *reader, Span *message)
{
    size_t size = 0;
    char *room = frame_reader_room(reader, &size);
    if (!room)
        return false;
    EXPECT(size >= request.size);
    memcpy(room, request.data, request.size);
    frame_reader_received(reader, request.size);
    EXPECT(frame_reader_next(reader, message) == FRAME_READY);
    return true;
}

/* From the request's bytes to the client's copy of the twin. */
static bool serve(Optimizer *optimizer)
{
    FrameReader reader = {.max_message_bytes = SIZE_MAX};
    OptimizeParams params = {0};
    Buffer input = {0}, reply = {0};
    Span message;
    Problem problem;
    bool done = receive(&reader, &message) && optimize_params_read(message, OPERATION_OPTIMIZE, &params, &problem) &&
                json_read_base64(params.module, "module", &input, &problem);
    if (done) {
        Answer answer =
            operation_to_answer(optimizer, OPERATION_OPTIMIZE, buffer_span(&input), &params.options, WITH_HASHES);
        rpc_begin_reply(&reply, span_of("1"));
        answer_print(&reply, &answer);
        buffer_append_text(&reply, "}");
        answer_free(&answer);
        done = !reply.failed && answer_read(buffer_span(&reply), &answer, &problem);
        EXPECT(answer.code == RPC_OK || answer.code == RPC_LIMIT_PASSED);
        done = done && answer.code == RPC_OK;
        EXPECT(!done || spans_equal(answer.debug_module, buffer_span(&twin)));
        answer_free(&answer);
    }
    frame_reader_free(&reader);
    optimize_params_free(&params);
    buffer_free(&input);
    buffer_free(&reply);
    return done;
}

static void refuse_in_turn(const char *name, Work *work)
{
    for (size_t allowed = 0;; allowed++) {
        Optimizer *optimizer = optimizer_create(0);
        allocations_left = allowed;
        bool done = work(optimizer);
        EXPECT(done == !was_refused);
        allocations_left = SIZE_MAX;
        was_refused = false;
        if (allowed % RECOVERY_PERIOD == 1)
            EXPECT(work(optimizer));
        optimizer_destroy(optimizer);
        if (done) {
            printf("%s: %zu allocations\n", name, allowed);
            return;
        }
    }
}

static void make_inputs(const char *path)
{
    module = target_read_file(path);
    Optimizer *optimizer = optimizer_create(0);
    Span written = optimizer_run(optimizer, buffer_span(&module), &options)->debug_module;
    EXPECT(written.size);
    buffer_append(&twin, (Span){(const char *)written.data, written.size});
    optimizer_destroy(optimizer);

    /* The last function ends with OpReturnValue, whose operand becomes the id 1, an import. */
    buffer_append(&broken_module, buffer_span(&module));
    memcpy(broken_module.data + broken_module.size - 2 * sizeof(uint32_t), &(uint32_t){1}, sizeof(uint32_t));

    optimize_params_print(&request, OPERATION_OPTIMIZE, buffer_span(&module), &options, &(RequestTerms){0});
    buffer_append_text(&request, "\n");
}

int main(int count, char **arguments)
{
    EXPECT(count == 2);
    make_inputs(arguments[1]);
    refuses_pages = true;
    refuse_in_turn("optimize", optimize);
    refuse_in_turn("variant", variant);
    refuse_in_turn("validate", validate);
    refuse_in_turn("lint", lint);
    refuse_in_turn("symbolize", symbolize);
    refuse_in_turn("reject", reject);
    refuses_pages = false;
    refuse_in_turn("request", serve);
    return EXIT_SUCCESS;
}
