/* The parameters of `symbolize`. */
#ifndef PROTOCOL_SYMBOLIZE_PARAMS_H
#define PROTOCOL_SYMBOLIZE_PARAMS_H

#include "opt/optimize.h"
#include "protocol/rpc.h"

enum {
    MAX_LOCATIONS = 1 << 16,
};

/* Answers a request's checked parameters. `module` is room for the decoded twin. */
Answer symbolize_params_to_answer(Optimizer *optimizer, Span params, Buffer *module);

#endif
