/* The command line of `spvopt symbolize`. */
#ifndef CLIENTS_SYMBOLS_SYMBOLIZE_ARGUMENTS_H
#define CLIENTS_SYMBOLS_SYMBOLIZE_ARGUMENTS_H

#include "base/problem.h"
#include "opt/optimize.h"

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
