/* The parameters and the result of `symbolize`. The daemon's workers and the command both come through here. */
#ifndef PROTOCOL_SYMBOLIZE_H
#define PROTOCOL_SYMBOLIZE_H

#include "opt/optimize.h"
#include "protocol/rpc.h"

enum {
    MAX_LOCATIONS = 1 << 16,
};

/* The member of a location that gives a place of this kind, such as "wordOffset". */
const char *place_kind_name(PlaceKind kind);

Answer symbolize_to_answer(Optimizer *optimizer, Span twin, const SymbolQuery *query);

/* Answers a request's checked parameters. `module` is room for the decoded twin. */
Answer symbolize_params_to_answer(Optimizer *optimizer, Span params, Buffer *module);

#endif
