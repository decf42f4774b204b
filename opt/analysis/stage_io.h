/* The inputs and outputs through which the stages of a graphics pipeline talk, and the locations that code touches. */
#ifndef OPT_ANALYSIS_STAGE_IO_H
#define OPT_ANALYSIS_STAGE_IO_H

#include "opt/context/pass.h"

enum {
    MOST_LOCATIONS = 256, /* more than any device has */
};

typedef struct StageVariable {
    Inst *variable;
    uint32_t model;  /* of the entry points that list it */
    bool is_arrayed; /* it has an outer array, with an element for each vertex or primitive */
    Inst *type;      /* without that array */
} StageVariable;

/* `listing` is an operand of an entry point. False unless it is a typed variable of this storage class. */
bool describe_listed_variable(const Operand *listing, uint32_t storage, StageVariable *described);

/* The same for a global. Also false if no entry point lists it, or if entry points of two stages do. */
bool describe_stage_variable(Inst *global, uint32_t storage, StageVariable *described);

/* Vertex, tessellation and geometry shaders. */
bool is_vertex_processing(uint32_t model);

/* The locations that a type takes. MOST_LOCATIONS if it takes more, or if specialization decides. */
uint32_t location_count(const Inst *type);

/* The built-in outputs that a stage need not write if nothing reads them. */
typedef struct OptionalBuiltIn {
    const char *name;
    uint32_t built_in;
} OptionalBuiltIn;

enum {
    OPTIONAL_BUILT_INS = 3,
    ALL_OPTIONAL_BUILT_INS = (1 << OPTIONAL_BUILT_INS) - 1,
};

extern const OptionalBuiltIn optional_built_ins[OPTIONAL_BUILT_INS];

/* A set of the places in an interface. All zeroes is empty. */
typedef struct Footprint {
    uint64_t locations[MOST_LOCATIONS / 64];
    uint32_t built_ins; /* a bit for each of optional_built_ins */
    bool has_other;     /* any other built-in, or a place that is not known */
} Footprint;

void footprint_add_locations(Footprint *footprint, uint32_t first, uint32_t count);
void footprint_add_built_in(Footprint *footprint, uint32_t built_in);
void footprint_add(Footprint *footprint, const Footprint *more);
bool footprint_has_location(const Footprint *footprint, uint32_t location);
bool footprints_overlap(const Footprint *a, const Footprint *b);

/* A use of a pointer into a variable, other than one that derives another pointer, and all that it may touch. */
typedef struct StageAccess {
    Operand *use;
    Footprint footprint;
} StageAccess;

typedef VEC(StageAccess) StageAccesses;

void collect_stage_accesses(Arena *arena, const StageVariable *described, StageAccesses *accesses);

/* All of the variable. */
Footprint footprint_of_variable(const StageVariable *described);

#endif
