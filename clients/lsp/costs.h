/* The instructions that each line and function of a shader's sources come to, from the costs that a build with remarks
 * gives. */
#ifndef CLIENTS_LSP_COSTS_H
#define CLIENTS_LSP_COSTS_H

#include "clients/compile/builder.h"
#include "clients/compile/lexer.h"

typedef struct SourceFunction {
    Token name;
    uint32_t last_line;
} SourceFunction;

/* Returns false once there are no more. */
bool next_function(Lexer *lexer, SourceFunction *function);

typedef struct FunctionCost {
    SourceFunction source;
    uint32_t own;          /* in all its copies */
    uint32_t with_inlined; /* and in what was inlined into them */
    uint32_t inlined_copies;
} FunctionCost;

typedef struct FileCosts {
    uint32_t *lines; /* by line, from 1 */
    FunctionCost *functions;
    size_t function_count;
} FileCosts;

/* All zeroes is unknown. */
typedef struct ShaderCosts {
    FileCosts *files; /* in the order of the sources, whose text they point into */
    size_t count;
} ShaderCosts;

/* Unknown if the module has no lines. */
ShaderCosts count_costs(const Sources *sources, const BuildResult *built);
void costs_free(ShaderCosts *costs);

#endif
