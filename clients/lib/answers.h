/* Makes results of what a daemon sends. */
#ifndef CLIENTS_LIB_ANSWERS_H
#define CLIENTS_LIB_ANSWERS_H

#include "clients/lib/result.h"

spvopt_status status_of_answer(const Answer *answer);

/* Takes over an answer to `optimize`, and leaves it empty. */
spvopt_result *result_of_answer(Answer *answer);

/* For the parameters of `moduleChanged`. Returns NULL if they cannot be read, and the shared result without memory. */
spvopt_result *result_of_change(Span params);

#endif
