#include "clients/lib/result.h"

#include <assert.h>
#include <stdlib.h>

static_assert((int)SPVOPT_WARNING == SEVERITY_WARNING && (int)SPVOPT_REMARK == SEVERITY_REMARK, "severities convert");

spvopt_status status_of_code(RpcCode code)
{
    switch (code) {
    case RPC_OK:
        return SPVOPT_OK;
    case RPC_MODULE_REJECTED:
        return SPVOPT_REJECTED;
    case RPC_LIMIT_PASSED:
        return SPVOPT_LIMIT_PASSED;
    case RPC_INTERNAL_ERROR:
        return SPVOPT_INTERNAL_ERROR;
    case RPC_BAD_TOKEN:
    case RPC_DAEMON_UNTRUSTED:
        return SPVOPT_DENIED;
    default:
        return SPVOPT_BAD_ARGUMENT;
    }
}

spvopt_result *result_create(spvopt_status status, Answer answer)
{
    const DiagnosticList *list = &answer.diagnostics;
    spvopt_diagnostic *shown = region_allocate(&answer.memory, list->count, sizeof *shown);
    ReflectionView view = view_of_reflection(&answer.memory, answer.reflection);
    spvopt_result *result = answer.memory.failed ? NULL : malloc(sizeof *result);
    if (!result) {
        answer_free(&answer);
        return result_out_of_memory();
    }
    for (size_t i = 0; i < list->count; i++) {
        const Annotation *said = &list->items[i].headline;
        shown[i] = (spvopt_diagnostic){(spvopt_severity)list->items[i].severity,
                                       list->items[i].code,
                                       said->message,
                                       said->file,
                                       said->line,
                                       said->column};
    }
    *result = (spvopt_result){.status = status, .answer = answer, .diagnostics = shown, .view = view};
    return result;
}

spvopt_result *result_of_failure(spvopt_status status, const char *error)
{
    Answer answer = {0};
    answer.message = region_copy_text(&answer.memory, error);
    return result_create(status, answer);
}

spvopt_result *result_out_of_memory(void)
{
    static spvopt_result shared = {.status = SPVOPT_LIMIT_PASSED, .is_shared = true, .answer.message = "out of memory"};
    return &shared;
}

void result_free(spvopt_result *result)
{
    if (!result || result->is_shared)
        return;
    answer_free(&result->answer);
    free(result);
}
