/* Follows a pointer back through access chains, replacements and splits, erased or not. */
#ifndef DEBUGINFO_ADDRESS_H
#define DEBUGINFO_ADDRESS_H

#include "debuginfo/model.h"

/* A part of the memory that a variable had before any splitting. */
typedef struct MemoryPart {
    Inst *root;
    uint32_t indexes[DEEPEST_PATH];
    uint32_t depth;
    bool is_exact; /* otherwise it is somewhere inside what the indexes lead to */
} MemoryPart;

/* The root is NULL unless the pointer, which may be NULL too, leads to a variable or a parameter. */
void resolve_address(const DebugInfo *info, Inst *pointer, MemoryPart *address);

#endif
