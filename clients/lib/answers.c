#include "clients/lib/answers.h"

#include "clients/link/retry.h"

spvopt_status status_of_answer(const Answer *answer)
{
    return error_is_passing(answer) ? SPVOPT_UNAVAILABLE : status_of_code(answer->code);
}

spvopt_result *result_of_answer(Answer *answer)
{
    if (answer->code == RPC_OK && answer->module.size == 0)
        return result_of_failure(SPVOPT_UNAVAILABLE, "the daemon's result has no module");
    spvopt_result *result = result_create(status_of_answer(answer), *answer);
    *answer = (Answer){0};
    return result;
}

spvopt_result *result_of_change(Span params)
{
    Answer change;
    Problem problem;
    Span name = json_member(params, "name");
    if (json_type(name) != JSON_STRING || !answer_read_members(params, &change, &problem))
        return NULL;
    if (change.code != RPC_OK)
        return result_out_of_memory();
    const char *text = json_text(name, &change.memory);
    if (!text && !change.memory.failed) {
        answer_free(&change);
        return NULL;
    }
    bool is_good = span_equals(json_member(params, "ok"), "true");
    const OwnedDiagnostic *error = diagnostics_first_error(&change.diagnostics);
    if (!is_good)
        change.message = error ? error->headline.message : "the build failed";
    spvopt_result *result = result_create(is_good ? SPVOPT_OK : SPVOPT_REJECTED, change);
    if (!result->is_shared)
        result->name = text;
    return result;
}
