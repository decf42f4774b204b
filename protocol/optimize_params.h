/* The parameters of `optimize`, `validate` and `lint`. A line of a jobs file is read by the same code. */
#ifndef PROTOCOL_OPTIMIZE_PARAMS_H
#define PROTOCOL_OPTIMIZE_PARAMS_H

#include "base/string_list.h"
#include "opt/context/options.h"
#include "protocol/json.h"

/* A parameter that is not one of the optimizer's options. Set `name` and one of the other two. */
typedef struct ExtraParam {
    const char *name;
    const char **text; /* receives a decoded string */
    Span *json;        /* receives the value as it stands */
} ExtraParam;

/* Reads a checked object into `options` and `extras`. What it does not give, or gives as null, is left as it is. */
bool params_read(Span object, Operation operation, Options *options, const ExtraParam *extras, size_t extra_count,
                 StringList *strings, Problem *problem);

typedef enum Priority {
    PRIORITY_BATCH,
    PRIORITY_INTERACTIVE,
    PRIORITY_COUNT,
} Priority;

/* How a daemon is to treat a request. None of it changes the result. */
typedef struct Handling {
    const char *name; /* or NULL; the two switches need one */
    Priority priority;
    size_t timeout_ms; /* 0 is none */
    bool supersede;
    bool publish;
    const char *channel; /* "" is the default one */
} Handling;

typedef struct OptimizeParams {
    Options options;
    Span module;          /* a JSON string inside the request, still encoded */
    const char *build_id; /* or NULL */
    Handling handling;
    StringList strings;
} OptimizeParams;

/* Call optimize_params_free whether or not this succeeds. */
bool optimize_params_read(Span object, Operation operation, OptimizeParams *params, Problem *problem);
void optimize_params_free(OptimizeParams *params);

/* What a client asks of a daemon, apart from the optimizer's options. What is NULL or 0 goes unsaid. */
typedef struct RequestTerms {
    const char *name;
    const char *build_id; /* the only build that may run the job */
    const char *priority;
    size_t timeout_ms;
    bool publish;
    const char *channel;
} RequestTerms;

void optimize_params_print(Buffer *out, Operation operation, Span module, const Options *options,
                           const RequestTerms *terms);

#endif
