#include "server/worker/worker.h"

#include "base/io/descriptors.h"
#include "base/os/process.h"
#include "base/os/sandbox.h"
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

typedef struct Workspace {
    WorkerSetup setup;
    Optimizer *optimizer;
    Buffer spec;
    Buffer module;
    Buffer reply;
    PreparedModule prepared;
    bool was_variant; /* the last job */
} Workspace;

static int set_up(WorkerSetup *setup)
{
    int status = file_read_exactly(STANDARD_INPUT, (char *)setup, sizeof *setup);
    if (status < 0)
        return status;
    log_configure((LogFormat)setup->log_format, (LogLevel)setup->log_level);
    size_t heap_bytes = setup->max_job_memory_bytes + MESSAGES_IN_HAND * setup->max_message_bytes + SPARE_HEAP_BYTES;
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

static Answer carry_out(Workspace *workspace)
{
    workspace->was_variant = false;
    if (!workspace->optimizer)
        workspace->optimizer = optimizer_create(workspace->setup.max_job_memory_bytes);
    if (!workspace->optimizer)
        return answer_out_of_memory();
    JobSpec spec = job_spec_read(buffer_span(&workspace->spec));
    if (spec.kind == JOB_SYMBOLIZE)
        return symbolize_params_to_answer(workspace->optimizer, spec.json, &workspace->module);

    const Result *variant = prepared_module_run(&workspace->prepared, workspace->optimizer, &spec);
    workspace->was_variant = variant != NULL;
    if (variant)
        return result_to_answer(workspace->optimizer, variant, &spec.options, WITH_HASHES);
    Problem problem;
    if (!json_read_base64(spec.json, "module", &workspace->module, &problem))
        return workspace->module.failed ? answer_out_of_memory() : answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    return operation_to_answer(workspace->optimizer, (Operation)spec.kind, buffer_span(&workspace->module),
                               &spec.options, WITH_HASHES);
}

static void discard_optimizer(Workspace *workspace)
{
    optimizer_destroy(workspace->optimizer);
    workspace->optimizer = NULL;
    prepared_module_free(&workspace->prepared);
}

/* What an optimizer keeps from earlier jobs counts against its limit, and must not be why this one fails. */
static Answer carry_out_as_if_first(Workspace *workspace)
{
    bool is_first = !workspace->optimizer;
    Answer answer = carry_out(workspace);
    if (is_first || answer.code != RPC_LIMIT_PASSED)
        return answer;
    answer_free(&answer);
    discard_optimizer(workspace);
    buffer_clear(&workspace->module);
    return carry_out(workspace);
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
static bool print_reply(Buffer *reply, Answer answer)
{
    AnswerHeader header;
    memset(&header, 0, sizeof header); /* its padding is sent too */
    if (answer.module.data)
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

static void tidy(Workspace *workspace, RpcCode code)
{
    if (code == RPC_LIMIT_PASSED || workspace->module.size > FRESH_OPTIMIZER_AFTER_BYTES)
        discard_optimizer(workspace);
    else if (code != RPC_OK && !workspace->was_variant)
        prepared_module_free(&workspace->prepared);
    else if (!workspace->was_variant)
        prepared_module_keep(&workspace->prepared, &workspace->spec, &workspace->module);
    buffer_clear(&workspace->spec);
    buffer_clear(&workspace->module);
    buffer_clear(&workspace->reply);
}

static int serve_one(Workspace *workspace)
{
    int status = read_spec(&workspace->spec);
    if (status < 0)
        return status;
    Buffer *reply = &workspace->reply;
    Answer answer = name_memory_limit(carry_out_as_if_first(workspace), workspace->setup.max_job_memory_bytes);
    answer.cache_use = CACHE_UNSAID;
    bool printed = print_reply(reply, answer) || print_reply(reply, answer_out_of_memory());
    status = printed ? file_write_all(STANDARD_OUTPUT, buffer_span(reply)) : UV_ENOMEM;
    tidy(workspace, answer.code);
    return status;
}

bool worker_run(Problem *problem)
{
    os_become_worker();
    Workspace workspace = {0};
    int status = set_up(&workspace.setup);
    while (status == 0)
        status = serve_one(&workspace);

    discard_optimizer(&workspace);
    buffer_free(&workspace.spec);
    buffer_free(&workspace.module);
    buffer_free(&workspace.reply);
    return status == UV_EOF || refuse(problem, "a worker cannot go on: %s", uv_strerror(status));
}
