/* Which memory a pointer leads to, what can change that memory, and whether two pointers overlap. */
#ifndef OPT_ANALYSIS_ALIAS_H
#define OPT_ANALYSIS_ALIAS_H

#include "opt/context/pass.h"

/* What can read or change memory without naming it in a load or store of the function at hand. */
typedef enum Exposure {
    EXPOSED_TO_NOTHING,
    EXPOSED_TO_CALLS,
    EXPOSED_TO_EFFECTS, /* calls, barriers, atomics, emitted vertices, demotion, traced rays, and whatever is unknown */
} Exposure;

/* Pointers into different regions never overlap. A variable that nothing can alias has a region of its own. */
enum {
    REGION_BUFFERS, /* also images, and in a kernel all that has escaped */
    REGION_ESCAPED,
    FIRST_VARIABLE_REGION,
};

typedef struct Memory {
    uint32_t region;
    Exposure exposure;
    bool is_read_only; /* it holds the same for the whole invocation */
    bool is_coherent;  /* others may watch or change it at any time, so each access stays */
    bool is_buffer;
    bool is_distinct; /* it is a variable that overlaps no other */
} Memory;

/* Answers are kept, so this must not outlive an edit that adds a store or lets an address escape. */
typedef struct Aliases {
    Pass *pass;
    IdMap memories; /* by root */
    uint32_t region_count;
    bool searched_for_writes;
    bool writes_buffers;
} Aliases;

Aliases aliases_new(Pass *pass);
const Memory *memory_of(Aliases *aliases, Inst *pointer);

/* Whether `inst` is a load that gives the same wherever it stands. */
bool is_read_only_load(Aliases *aliases, const Inst *inst);

/* The variables that the outside fills, and that hold the same for the whole invocation. */
Insts read_only_interface(Module *module);

/* The value that read-only memory is known to hold, or NULL. An OpenGL uniform's initializer is only its default. */
Inst *fixed_initializer(const Inst *root);

/* Whether `inst`, which is not a store or image write, may change memory that has this exposure. */
bool disturbs(const Inst *inst, Exposure exposure);

enum {
    LONGEST_PATH = 12,
};

/* A pointer as a root and the indexes that lead from it. A path that is too long starts at an access chain. */
typedef struct AccessPath {
    Inst *root;
    uint32_t depth;
    Inst *indexes[LONGEST_PATH];
} AccessPath;

AccessPath path_of(Inst *pointer);

typedef enum Overlap {
    OVERLAP_NONE,
    OVERLAP_UNKNOWN,
    OVERLAP_COVERS, /* the first is the second, or holds it */
} Overlap;

/* For two paths into one region. */
Overlap path_overlap(Aliases *aliases, const AccessPath *first, const AccessPath *second);

#endif
