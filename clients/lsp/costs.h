/* The instructions that each line and function of a shader's sources come to in the optimized module. They are counted
 * here, from the module's debug info, so it makes no difference where it was optimized. */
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
typedef struct Costs {
    FileCosts *files; /* in the order of the sources, whose text they point into */
    size_t count;
} Costs;

/* Unknown if the module has no lines. */
Costs count_costs(const Sources *sources, const BuildResult *built);
void costs_free(Costs *costs);

#endif
