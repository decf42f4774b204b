#ifndef OPT_ANALYSIS_INTERFACE_H
#define OPT_ANALYSIS_INTERFACE_H

#include "opt/context/pass.h"

/* Whether a global means something to the application or to other stages even if no code uses it. */
bool matters_unused(const Pass *pass, const Inst *global);

enum {
    MOST_RESOURCE_PARTS = 1 << 16,
    MOST_GRID_DIMENSIONS = 16,
};

/* An array or struct of resources, and the bindings that it takes once split. The count saturates above the most. */
bool is_resource_group(const Inst *type);
uint64_t resource_binding_count(const Inst *type);

typedef struct ResourceGrid {
    uint32_t dimensions;
    uint32_t lengths[MOST_GRID_DIMENSIONS]; /* the first is 0 for a runtime array */
    uint32_t total;                         /* likewise */
    Inst *element;
} ResourceGrid;

/* Whether the type is an array of arrays that one array can stand for. */
bool measure_resource_grid(Inst *type, ResourceGrid *grid);

#endif
