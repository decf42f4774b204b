/* The command line of `spvopt symbolize`. */
#ifndef CLIENTS_SYMBOLS_SYMBOLIZE_ARGUMENTS_H
#define CLIENTS_SYMBOLS_SYMBOLIZE_ARGUMENTS_H

#include "base/flags/command_line.h"
#include "opt/optimize.h"

typedef struct SymbolizeArguments {
    const char *shipped; /* a path or a hash */
    const char *symbols;
    Place *places;
    size_t place_count;
    bool json;
} SymbolizeArguments;

extern const Flag symbolize_flags[];

bool symbolize_arguments_check(CommandLine *line, Problem *problem);
void symbolize_arguments_free(void *arguments);

#endif
