#include "server/worker.h"

#include "protocol/file_io.h"
#include "protocol/optimize_answer.h"
#include "protocol/optimize_params.h"
#include "protocol/os.h"
#include "protocol/symbolize.h"

#include <string.h>

enum {
    /* An optimizer keeps its memory for the next job. After a rare large module that would only be waste. */
    FRESH_OPTIMIZER_AFTER_BYTES = 8 << 20,
};

typedef struct Workspace {
    Optimizer *optimizer;
    Buffer request;
    Buffer module;
    Buffer reply;
} Workspace;

static int read_request(Buffer *request)
{
    MessageSize size = 0;
    int status = file_read_exactly(STANDARD_INPUT, (char *)&size, sizeof size);
    if (status < 0)
        return status;
    char *room = buffer_reserve(request, size);
    if (!room)
        return UV_ENOMEM;
    request->size = size;
    return file_read_exactly(STANDARD_INPUT, room, size);
}

static Answer operate(Workspace *workspace, Operation operation, Span json, OptimizeParams *params)
{
    Problem problem;
    if (!optimize_params_read(json, operation, params, &problem) ||
        !json_read_base64(params->module, "module", &workspace->module, &problem))
        return workspace->module.failed ? answer_out_of_memory() : answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    buffer_clear(&workspace->request);
    return operation_to_answer(workspace->optimizer, operation, buffer_span(&workspace->module), &params->options,
                               WITH_CODE_HASH);
}

/* The answer may point into `params`. */
static Answer carry_out(Workspace *workspace, OptimizeParams *params)
{
    if (!workspace->optimizer)
        workspace->optimizer = optimizer_create(0);
    if (!workspace->optimizer)
        return answer_out_of_memory();
    Span request = buffer_span(&workspace->request);
    if (*request.data == TASK_SYMBOLIZE)
        return symbolize_params_to_answer(workspace->optimizer, span_after(request, 1), &workspace->module);
    return operate(workspace, (Operation)*request.data, span_after(request, 1), params);
}

/* The size goes in the same buffer, so that the daemon is woken once. */
static bool print_reply(Buffer *reply, Answer answer)
{
    MessageSize size = 0;
    buffer_clear(reply);
    buffer_append(reply, (Span){(const char *)&size, sizeof size});
    answer_print(reply, &answer);
    answer_free(&answer);
    if (reply->failed)
        return false;
    size = reply->size - sizeof size;
    memcpy(reply->data, &size, sizeof size);
    return true;
}

static void tidy(Workspace *workspace)
{
    if (workspace->optimizer && workspace->module.size > FRESH_OPTIMIZER_AFTER_BYTES) {
        optimizer_destroy(workspace->optimizer);
        workspace->optimizer = NULL;
    }
    buffer_clear(&workspace->request);
    buffer_clear(&workspace->module);
    buffer_clear(&workspace->reply);
}

static int serve_one(Workspace *workspace)
{
    int status = read_request(&workspace->request);
    if (status < 0)
        return status;
    OptimizeParams params = {0};
    Buffer *reply = &workspace->reply;
    bool printed = print_reply(reply, carry_out(workspace, &params)) || print_reply(reply, answer_out_of_memory());
    optimize_params_free(&params);
    status = printed ? file_write_all(STANDARD_OUTPUT, buffer_span(reply)) : UV_ENOMEM;
    tidy(workspace);
    return status;
}

bool worker_run(Problem *problem)
{
    os_become_worker();
    Workspace workspace = {0};
    int status = 0;
    while (status == 0)
        status = serve_one(&workspace);

    if (workspace.optimizer)
        optimizer_destroy(workspace.optimizer);
    buffer_free(&workspace.request);
    buffer_free(&workspace.module);
    buffer_free(&workspace.reply);
    return status == UV_EOF || refuse(problem, "a worker cannot go on: %s", uv_strerror(status));
}
