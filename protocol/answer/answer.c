#include "protocol/answer/answer.h"

#include "base/problem.h"

#include <stdio.h>

Answer answer_error(RpcCode code, const char *format, ...)
{
    Problem message;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);

    Answer error = {.code = code};
    error.message = region_copy_as_utf8(&error.memory, span_of(message.text));
    return answer_seal(error);
}

static Answer with_limit(Answer error, const char *limit, size_t value)
{
    error.limit = limit;
    error.limit_value = value;
    return error;
}

Answer answer_limit_passed(const char *what, const char *limit, size_t value)
{
    return with_limit(answer_error(RPC_LIMIT_PASSED, "%s: the daemon's %s is %zu", what, limit, value), limit, value);
}

Answer answer_busy(const char *message, size_t retry_after_ms)
{
    Answer error = answer_error(RPC_BUSY, "%s", message);
    error.retry_after_ms = retry_after_ms;
    return error;
}

Answer answer_timed_out(size_t timeout_ms)
{
    return with_limit(answer_error(RPC_LIMIT_PASSED, "the request timed out: its timeoutMs is %zu", timeout_ms),
                      "timeoutMs", timeout_ms);
}

Answer answer_wrong_build(const char *build_id, const char *wanted)
{
    Answer error = answer_error(RPC_WRONG_BUILD, "the optimizer's build is %s, not %s", build_id, wanted);
    error.build_id = region_copy_text(&error.memory, build_id);
    return answer_seal(error);
}

Answer answer_out_of_memory(void)
{
    return (Answer){.code = RPC_LIMIT_PASSED, .message = "out of memory", .limit = "memory"};
}

Answer answer_of_json(Buffer *json)
{
    Answer answer = {0};
    answer.json = region_take(&answer.memory, json);
    return answer_seal(answer);
}

Answer answer_copy_error(const Answer *error)
{
    Answer copy = *error;
    copy.diagnostics = (DiagnosticList){0};
    copy.memory = (MemoryRegion){0};
    copy.message = region_copy_text(&copy.memory, error->message);
    copy.limit = region_copy_text(&copy.memory, error->limit);
    copy.build_id = region_copy_text(&copy.memory, error->build_id);
    copy.json = region_copy(&copy.memory, error->json);
    return answer_seal(copy);
}

Answer answer_seal(Answer draft)
{
    if (!draft.memory.failed && !draft.diagnostics.memory.failed)
        return draft;
    answer_free(&draft);
    return answer_out_of_memory();
}

static const char *error_code_name(RpcCode code)
{
    switch (code) {
    case RPC_INVALID_PARAMS:
        return "bad-options";
    case RPC_LIMIT_PASSED:
        return "limit-passed";
    case RPC_BUSY:
        return "daemon-busy";
    case RPC_WORKER_DIED:
        return "worker-died";
    case RPC_WRONG_BUILD:
        return "wrong-build";
    case RPC_DAEMON_UNREACHABLE:
        return "daemon-unreachable";
    case RPC_FILE_ERROR:
        return "io-error";
    default:
        return "daemon-error";
    }
}

void answer_take_diagnostics(Answer *answer, DiagnosticList *list)
{
    bool is_explained = answer->code == RPC_OK || diagnostics_first_error(&answer->diagnostics);
    diagnostics_merge(list, &answer->diagnostics);
    if (!is_explained)
        diagnostics_add_error(list, error_code_name(answer->code), "%s", answer->message);
}

void answer_free(Answer *answer)
{
    diagnostics_free(&answer->diagnostics);
    region_free(&answer->memory);
    *answer = (Answer){0};
}
