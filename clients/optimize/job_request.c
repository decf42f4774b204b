#include "clients/optimize/job_request.h"

void job_request_print(Buffer *params, const Plan *plan, const Job *job, Span input, const Terms *defaults,
                       const char *build_id)
{
    const Terms *own = &job->terms;
    const char *priority = own->priority ? own->priority : defaults->priority;
    RequestTerms terms = {.name = job->name ? job->name : job->input,
                          .build_id = build_id,
                          .priority = !priority && plan->job_count > 1 ? "batch" : priority,
                          .timeout_ms = own->timeout_ms ? own->timeout_ms : defaults->timeout_ms,
                          .publish = own->publish,
                          .channel = own->channel};
    optimize_params_print(params, plan->operation, input, &job->options, &terms);
}

const char *job_result_fault(const Plan *plan, const Answer *result)
{
    if (plan->operation == OPERATION_OPTIMIZE)
        return result->kind == RESULT_MODULE ? NULL : "the result has no module";
    return result->kind == RESULT_VERDICT ? NULL : "the result has no verdict";
}
