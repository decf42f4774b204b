/* Finds where a source defines functions. Debug info would do, but glslang 12 puts each on line 0, and a function that
 * nothing calls is in no module. */
#ifndef CLIENTS_LSP_FUNCTIONS_H
#define CLIENTS_LSP_FUNCTIONS_H

#include "clients/compile/lexer.h"

typedef struct SourceFunction {
    Token name;
    uint32_t last_line;
} SourceFunction;

/* Returns false once there are no more. */
bool next_function(Lexer *lexer, SourceFunction *function);

#endif
