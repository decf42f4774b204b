/* The command line of `spvopt symbolize`. */
#ifndef CLIENTS_CLI_SYMBOLIZE_ARGUMENTS_H
#define CLIENTS_CLI_SYMBOLIZE_ARGUMENTS_H

#include "opt/optimize.h"
#include "protocol/problem.h"

typedef struct SymbolizeArguments {
    const char *shipped; /* a path or a hash */
    const char *symbols;
    Place *places; /* the caller frees it, whether or not reading succeeds */
    size_t place_count;
    bool json;
    bool wants_help;
} SymbolizeArguments;

/* `argv` starts with the word "symbolize". */
bool symbolize_arguments_read(SymbolizeArguments *arguments, int argc, char **argv, Problem *problem);

#endif
