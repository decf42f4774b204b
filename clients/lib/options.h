#ifndef CLIENTS_LIB_OPTIONS_H
#define CLIENTS_LIB_OPTIONS_H

#include "base/problem.h"
#include "clients/lib/spvopt.h"
#include "opt/context/options.h"

struct spvopt_options {
    Options values;
    bool wants_code_hash;
    Problem problem;
    char *texts[]; /* what `values` points to: one for each row of the option table */
};

static inline Options options_values(const spvopt_options *options)
{
    return options ? options->values : (Options){.pipeline = "O"};
}

/* NULL gives the defaults. Returns NULL if there is no memory. */
spvopt_options *options_copy(const spvopt_options *options);

#endif
