#include "server/worker/worker.h"

#include "base/io/descriptors.h"
#include "base/os/process.h"
#include "base/os/sandbox.h"
#include "base/os/scheduling.h"
#include "protocol/answer/operations.h"
#include "protocol/symbolize_params.h"
#include "server/telemetry/log.h"
#include "server/worker/job_spec.h"
#include "server/worker/prepared_module.h"

#include <string.h>

enum {
    /* An optimizer keeps its memory for the next job. After a rare large module that would only be waste. */
    FRESH_OPTIMIZER_AFTER_BYTES = 8 << 20,
    /* Beside the optimizer's memory there are the spec, the decoded module, an answer and a reply with two modules. */
    MESSAGES_IN_HAND = 5,
    SPARE_HEAP_BYTES = 256 << 20,
};

typedef struct WorkerState {
    WorkerSetup setup;
    Optimizer *optimizer;
    Buffer spec;
    Buffer module;
    Buffer reply;
    PreparedModule prepared;
    bool was_variant; /* the last job */
} WorkerState;

static int set_up(WorkerSetup *setup)
{
    int status = file_read_exactly(STANDARD_INPUT, (char *)setup, sizeof *setup);
    if (status < 0)
        return status;
    log_configure((LogFormat)setup->log_format, (LogLevel)setup->log_level);
    size_t heap_bytes = setup->max_job_memory_bytes + MESSAGES_IN_HAND * setup->max_message_bytes + SPARE_HEAP_BYTES;
    /* A worker that is woken with a job would otherwise hold up the loop for a time slice. The spare's job cannot wait.
     */
    os_hint_workload(setup->is_spare ? WORKLOAD_INTERACTIVE : WORKLOAD_BATCH);
    Problem problem;
    if (!sandbox_enter(setup->max_job_memory_bytes > 0 ? heap_bytes : SIZE_MAX, &problem))
        log_event(LOG_WARNING, "no-sandbox", NULL, "a worker runs without its sandbox: %s", problem.text);
    return 0;
}

static int read_spec(Buffer *spec)
{
    JobHeader header;
    int status = file_read_exactly(STANDARD_INPUT, (char *)&header, sizeof header);
    if (status < 0)
        return status;
    char *room = buffer_reserve(spec, header.size);
    if (!room)
        return UV_ENOMEM;
    spec->size = header.size;
    return file_read_exactly(STANDARD_INPUT, room, header.size);
}

static Answer carry_out(WorkerState *state)
{
    state->was_variant = false;
    if (!state->optimizer)
        state->optimizer = optimizer_create(state->setup.max_job_memory_bytes);
    if (!state->optimizer)
        return answer_out_of_memory();
    JobSpec spec = job_spec_read(buffer_span(&state->spec));
    if (spec.kind == JOB_SYMBOLIZE)
        return symbolize_params_to_answer(state->optimizer, spec.json, &state->module);

    const Result *variant = prepared_module_run(&state->prepared, state->optimizer, &spec);
    state->was_variant = variant != NULL;
    if (variant)
        return result_to_answer(state->optimizer, variant, &spec.options, WITH_HASHES);
    Problem problem;
    if (!json_read_base64(spec.json, "module", &state->module, &problem))
        return state->module.failed ? answer_out_of_memory() : answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    return operation_to_answer(state->optimizer, (Operation)spec.kind, buffer_span(&state->module), &spec.options,
                               WITH_HASHES);
}

static void discard_optimizer(WorkerState *state)
{
    optimizer_destroy(state->optimizer);
    state->optimizer = NULL;
    prepared_module_free(&state->prepared);
}

/* What an optimizer keeps from earlier jobs counts against its limit, and must not be why this one fails. */
static Answer carry_out_as_if_first(WorkerState *state)
{
    bool is_first = !state->optimizer;
    Answer answer = carry_out(state);
    if (is_first || answer.code != RPC_LIMIT_PASSED)
        return answer;
    answer_free(&answer);
    discard_optimizer(state);
    buffer_clear(&state->module);
    return carry_out(state);
}

/* The layers below know that memory ran out, but not what the daemon calls its limit. */
static Answer name_memory_limit(Answer answer, size_t limit)
{
    if (answer.code != RPC_LIMIT_PASSED || limit == 0 || !answer.limit || strcmp(answer.limit, "memory") != 0)
        return answer;
    for (size_t i = 0; i < answer.diagnostics.count; i++) {
        if (strcmp(answer.diagnostics.items[i].code, "out-of-memory") == 0)
            return answer; /* the system ran out first */
    }
    answer_free(&answer);
    return answer_limit_passed("the job needs too much memory", "maxJobMemoryBytes", limit);
}

/* The header goes in the same buffer, so that the daemon is woken once. */
static bool print_reply(Buffer *reply, Answer answer, bool may_be_published)
{
    AnswerHeader header;
    memset(&header, 0, sizeof header); /* its padding is sent too */
    if (answer.module.data && may_be_published)
        header.module_digest = digest_of(answer.module);
    buffer_clear(reply);
    buffer_append(reply, (Span){(const char *)&header, sizeof header});
    answer_print(reply, &answer);
    answer_free(&answer);
    if (reply->failed)
        return false;
    header.size = reply->size - sizeof header;
    memcpy(reply->data, &header, sizeof header);
    return true;
}

static void tidy(WorkerState *state, RpcCode code)
{
    if (code == RPC_LIMIT_PASSED || state->module.size > FRESH_OPTIMIZER_AFTER_BYTES)
        discard_optimizer(state);
    else if (code != RPC_OK && !state->was_variant)
        prepared_module_free(&state->prepared);
    else if (!state->was_variant)
        prepared_module_keep(&state->prepared, &state->spec, &state->module);
    buffer_clear(&state->spec);
    buffer_clear(&state->module);
    buffer_clear(&state->reply);
}

static int serve_one(WorkerState *state)
{
    int status = read_spec(&state->spec);
    if (status < 0)
        return status;
    Buffer *reply = &state->reply;
    Answer answer = name_memory_limit(carry_out_as_if_first(state), state->setup.max_job_memory_bytes);
    answer.cache_use = CACHE_UNSAID;
    bool may_be_published = job_spec_read(buffer_span(&state->spec)).options.reflection; /* publishing asks for it */
    bool printed = print_reply(reply, answer, may_be_published) || print_reply(reply, answer_out_of_memory(), false);
    status = printed ? file_write_all(STANDARD_OUTPUT, buffer_span(reply)) : UV_ENOMEM;
    tidy(state, answer.code);
    return status;
}

bool worker_run(Problem *problem)
{
    os_become_worker();
    WorkerState state = {0};
    int status = set_up(&state.setup);
    while (status == 0)
        status = serve_one(&state);

    discard_optimizer(&state);
    buffer_free(&state.spec);
    buffer_free(&state.module);
    buffer_free(&state.reply);
    return status == UV_EOF || refuse(problem, "a worker cannot go on: %s", uv_strerror(status));
}
