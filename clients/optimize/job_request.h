/* A job as a request, and the check that its answer is one. */
#ifndef CLIENTS_OPTIMIZE_JOB_REQUEST_H
#define CLIENTS_OPTIMIZE_JOB_REQUEST_H

#include "clients/optimize/plan.h"
#include "protocol/rpc.h"

/* Terms that the job lacks come from `defaults`. */
void job_request_print(Buffer *params, const Plan *plan, const Job *job, Span input, const Terms *defaults,
                       const char *build_id);

/* What a result lacks, in words; or NULL. */
const char *job_result_fault(const Plan *plan, const Answer *result);

#endif
