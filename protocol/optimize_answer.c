#include "protocol/optimize_answer.h"

#include "base/sha256.h"
#include "protocol/diagnostics.h"

#include <string.h>

static const RpcCode outcome_codes[] = {
    [OUTCOME_DONE] = RPC_OK,
    [OUTCOME_REJECTED] = RPC_MODULE_REJECTED,
    [OUTCOME_BAD_OPTIONS] = RPC_INVALID_PARAMS,
    [OUTCOME_OUT_OF_MEMORY] = RPC_LIMIT_PASSED,
    [OUTCOME_INTERNAL_ERROR] = RPC_INTERNAL_ERROR,
};

static void add_module_stats(cJSON *parent, const char *name, const ModuleStats *stats)
{
    cJSON *object = cJSON_AddObjectToObject(parent, name);
    cJSON_AddNumberToObject(object, "bytes", stats->bytes);
    cJSON_AddNumberToObject(object, "instructions", stats->instructions);
    cJSON_AddNumberToObject(object, "functions", stats->functions);
    cJSON_AddNumberToObject(object, "variables", stats->variables);
}

static void add_stats(cJSON *parent, const Stats *stats)
{
    cJSON *object = cJSON_AddObjectToObject(parent, "stats");
    add_module_stats(object, "before", &stats->before);
    add_module_stats(object, "after", &stats->after);
    cJSON *passes = cJSON_AddArrayToObject(object, "passes");
    for (size_t i = 0; i < stats->pass_count; i++) {
        cJSON *pass = cJSON_CreateObject();
        cJSON_AddStringToObject(pass, "name", stats->passes[i].name);
        cJSON_AddNumberToObject(pass, "rewrites", (double)stats->passes[i].rewrites);
        if (stats->passes[i].instructions_before) {
            cJSON_AddNumberToObject(pass, "instructionsBefore", stats->passes[i].instructions_before);
            cJSON_AddNumberToObject(pass, "instructionsAfter", stats->passes[i].instructions_after);
        }
        cJSON_AddItemToArray(passes, pass);
    }
}

static const char *first_error_message(const Result *result)
{
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        if (result->diagnostics[i].severity == SEVERITY_ERROR)
            return result->diagnostics[i].message;
    }
    return "the module could not be optimized";
}

Answer failure_to_answer(const Result *result)
{
    Answer answer = answer_error(outcome_codes[result->outcome], "%s", first_error_message(result));
    if (result->outcome == OUTCOME_OUT_OF_MEMORY)
        cJSON_AddStringToObject(answer_data(&answer), "limit", "memory");
    json_add_diagnostics(answer_data(&answer), result);
    return answer;
}

Answer optimize_to_answer(Optimizer *optimizer, Span input, const Options *options, CodeHash code_hash)
{
    const Result *result = optimizer_run(optimizer, input, options);
    return optimized_to_answer(optimizer, result, options, code_hash);
}

Answer optimized_to_answer(Optimizer *optimizer, const Result *result, const Options *options, CodeHash code_hash)
{
    if (result->outcome != OUTCOME_DONE)
        return failure_to_answer(result);

    char hash[HASH_TEXT_SIZE];
    bool has_hash = code_hash == WITH_CODE_HASH || options->debug_info == DEBUG_INFO_SPLIT;
    if (has_hash && !optimizer_code_hash(optimizer, hash))
        return answer_out_of_memory();

    Answer answer = answer_result(cJSON_CreateObject());
    answer.module = (Span){(const char *)result->module.data, result->module.size};
    answer.debug_module = (Span){(const char *)result->debug_module.data, result->debug_module.size};
    if (has_hash)
        cJSON_AddStringToObject(answer.body, "codeHash", hash);
    if (code_hash == WITH_CODE_HASH && result->debug_module.data) {
        sha256_hex(result->debug_module, hash);
        cJSON_AddStringToObject(answer.body, "debugHash", hash);
    }
    json_add_diagnostics(answer.body, result);
    add_stats(answer.body, &result->stats);
    cJSON_AddStringToObject(answer.body, "buildId", optimizer_build_id());
    cJSON_AddFalseToObject(answer.body, "cached");
    return answer;
}

/* That a module is invalid is what the caller wanted to know, so it is a result and not an error. */
static Answer verdict_to_answer(const Result *result)
{
    if (result->outcome != OUTCOME_DONE && result->outcome != OUTCOME_REJECTED)
        return failure_to_answer(result);
    Answer answer = answer_result(cJSON_CreateObject());
    cJSON_AddBoolToObject(answer.body, "valid", result->outcome == OUTCOME_DONE);
    json_add_diagnostics(answer.body, result);
    cJSON_AddStringToObject(answer.body, "buildId", optimizer_build_id());
    return answer;
}

Answer operation_to_answer(Optimizer *optimizer, Operation operation, Span input, const Options *options,
                           CodeHash code_hash)
{
    Span module = input;
    if (operation == OPERATION_VALIDATE)
        return verdict_to_answer(optimizer_validate(optimizer, module, options));
    if (operation == OPERATION_LINT)
        return verdict_to_answer(optimizer_lint(optimizer, module, options));
    return optimize_to_answer(optimizer, input, options, code_hash);
}

bool accepts_build_id(const char *wanted, Answer *refusal)
{
    if (!wanted || strcmp(wanted, optimizer_build_id()) == 0)
        return true;
    *refusal = answer_error(RPC_WRONG_BUILD, "the optimizer's build is %s, not %s", optimizer_build_id(), wanted);
    cJSON_AddStringToObject(answer_data(refusal), "buildId", optimizer_build_id());
    return false;
}
