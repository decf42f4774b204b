/* Runs the optimizer and gives its result the protocol's form. The daemon's workers and the command both come through
 * here, so a job reads the same wherever it ran. */
#ifndef PROTOCOL_OPTIMIZE_ANSWER_H
#define PROTOCOL_OPTIMIZE_ANSWER_H

#include "opt/optimize.h"
#include "protocol/rpc.h"

typedef enum CodeHash {
    WITHOUT_CODE_HASH, /* saves writing the module a second time; splitting needs the hash, and brings it anyway */
    WITH_CODE_HASH,
} CodeHash;

/* The answer's modules last until the optimizer's next job. */
Answer optimize_to_answer(Optimizer *optimizer, Span input, const Options *options, CodeHash code_hash);

/* The same for the result of the optimizer's last job. */
Answer optimized_to_answer(Optimizer *optimizer, const Result *result, const Options *options, CodeHash code_hash);

/* The same for any operation. Only optimizing gives modules or a hash. */
Answer operation_to_answer(Optimizer *optimizer, Operation operation, Span input, const Options *options,
                           CodeHash code_hash);

/* The error for any outcome but OUTCOME_DONE. */
Answer failure_to_answer(const Result *result);

/* Whether a job that names a build, or gives NULL, may run here. If not, `refusal` is its answer. */
bool accepts_build_id(const char *wanted, Answer *refusal);

#endif
