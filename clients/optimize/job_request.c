#include "clients/optimize/job_request.h"

#include "protocol/members.h"

static void add_terms(cJSON *object, const Plan *plan, const Terms *own, const Terms *defaults)
{
    const char *priority = own->priority ? own->priority : defaults->priority;
    if (priority || plan->job_count > 1)
        cJSON_AddStringToObject(object, "priority", priority ? priority : "batch");
    size_t timeout_ms = own->timeout_ms ? own->timeout_ms : defaults->timeout_ms;
    if (timeout_ms > 0)
        cJSON_AddNumberToObject(object, "timeoutMs", (double)timeout_ms);
    if (own->publish)
        cJSON_AddTrueToObject(object, "publish");
    if (own->channel)
        json_add_text(object, "channel", own->channel);
}

void job_request_print(Buffer *params, const Plan *plan, const Job *job, Span input, const Terms *defaults,
                       const char *build_id)
{
    optimize_params_print(params, plan->operation, input, &job->options, job->name ? job->name : job->input, build_id);
    cJSON *terms = cJSON_CreateObject();
    add_terms(terms, plan, &job->terms, defaults);
    if (terms->child && !params->failed) {
        size_t joint = --params->size; /* where "}{" becomes "," */
        json_print(params, terms);
        params->data[joint] = ',';
    }
    cJSON_Delete(terms);
}

const char *job_result_fault(const Plan *plan, const Answer *result)
{
    if (plan->operation == OPERATION_OPTIMIZE)
        return result->module.data ? NULL : "the result has no module";
    return cJSON_IsBool(member(result->body, "valid")) ? NULL : "the result has no verdict";
}
