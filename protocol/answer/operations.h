/* Runs the optimizer, and copies its result into an answer. The command, the library and the daemon's workers all come
 * through here, so a job reads the same wherever it ran. */
#ifndef PROTOCOL_ANSWER_OPERATIONS_H
#define PROTOCOL_ANSWER_OPERATIONS_H

#include "opt/optimize.h"
#include "protocol/answer/answer.h"

/* What an answer has only on request. These are bits. */
typedef enum Extras {
    WITHOUT_EXTRAS = 0,
    WITH_CODE_HASH = 1, /* costs writing the module a second time; splitting needs the hash, and brings it anyway */
    WITH_DEBUG_HASH = 2,
    WITH_LAYOUT_HASH = 4, /* the option `reflection` brings it anyway */
    WITH_HASHES = WITH_CODE_HASH | WITH_DEBUG_HASH | WITH_LAYOUT_HASH,
    WITH_RAW_TEXT = 8,          /* diagnostics keep the module's bytes, and are not made UTF-8 as a daemon's are */
    WITH_BORROWED_MODULES = 16, /* they stay the optimizer's, so the answer is of no use after its next run */
} Extras;

/* Only optimizing gives modules or hashes. */
Answer operation_to_answer(Optimizer *optimizer, Operation operation, Span input, const Options *options,
                           Extras extras);

/* The same for the result of the optimizer's last job. Any outcome but OUTCOME_DONE is an error. */
Answer result_to_answer(Optimizer *optimizer, const Result *result, const Options *options, Extras extras);

/* The error for any outcome but OUTCOME_DONE. */
Answer failure_to_answer(const Result *result, Extras extras);

Answer symbolize_to_answer(Optimizer *optimizer, Span twin, const SymbolQuery *query);

/* Whether a job that names a build, or gives NULL, may run here. If not, `refusal` is its answer. */
bool accepts_build_id(const char *wanted, Answer *refusal);

#endif
