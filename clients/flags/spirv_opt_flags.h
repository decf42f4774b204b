/* What becomes of each flag of spirv-opt. docs/reference/spirv-opt.md has the same table for users. */
#ifndef CLIENTS_FLAGS_SPIRV_OPT_FLAGS_H
#define CLIENTS_FLAGS_SPIRV_OPT_FLAGS_H

#include "base/buffer.h"
#include "base/problem.h"

typedef enum FlagStatus {
    FLAG_NATIVE,  /* it is one of spvopt's own flags */
    FLAG_MAPPED,  /* it stands for passes or options of spvopt's */
    FLAG_IMPLIED, /* every run does what it asks */
    FLAG_REFUSED,
} FlagStatus;

typedef enum FlagArgument {
    ARGUMENT_NONE,
    ARGUMENT_SIZE_LIMIT,    /* an optional =N, the pass's `limit`, where 0 means none */
    ARGUMENT_THRESHOLD,     /* an optional =RATIO, for a choice that spvopt makes by itself */
    ARGUMENT_SPEC_DEFAULTS, /* "ID:VALUE ...", the option's value */
    ARGUMENT_BINDINGS,      /* "SET:BINDING ...", for each of which the pass runs */
} FlagArgument;

typedef struct SpirvOptFlag {
    const char *flag;
    FlagStatus status;
    FlagArgument argument;
    const char *steps;  /* pipeline text, or NULL */
    const char *option; /* a flag from opt/context/options.c, or NULL */
} SpirvOptFlag;

/* NULL past the last row. */
const SpirvOptFlag *spirv_opt_flag_at(size_t index);

/* What a flag comes to with its argument. Each is empty, or has a NUL after it. */
typedef struct FlagMeaning {
    Buffer steps;
    Buffer option;
} FlagMeaning;

/* For any flag but a native one. `argument` may be NULL. `meaning` starts as zeroes, and is to be freed either way. */
bool spirv_opt_flag_translate(const SpirvOptFlag *flag, const char *argument, FlagMeaning *meaning, Problem *problem);
void flag_meaning_free(FlagMeaning *meaning);

#endif
