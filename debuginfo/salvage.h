/* Finds an id that holds a recorded value, or a part of it, after optimization: the value itself, what replaced it,
 * something that it was built from, or a pointer to where it was read. */
#ifndef DEBUGINFO_SALVAGE_H
#define DEBUGINFO_SALVAGE_H

#include "debuginfo/model.h"
#include "debuginfo/read_only.h"

typedef struct Salvager {
    DebugInfo *info;
    const Writer *writer;
    Arena *arena;
    IdNumbers undefined; /* which parts of a value are made of OpUndef: bit i for part i, all bits if it is unclear */
    IdNumbers positions; /* within their blocks */
    const Function *function; /* the last whose globals were noted */
    IdMap users;              /* from a global variable to the last such function that uses it */
    PlaceFinder places;
    ReadOnlyMemory read_only;
} Salvager;

typedef struct Salvaged {
    Inst *value;     /* NULL if no id holds it */
    bool is_address; /* that id is a pointer to it */
    bool composed;   /* if none does, whether its own parts are worth asking for */
} Salvaged;

/* Whether salvage() can learn anything from the operands of this instruction once it is erased. */
bool can_look_through(const Inst *inst);

/* Must have seen a function before salvage() is asked about it. */
void salvager_scan(Salvager *salvager, const Function *function);

/* Whether a debug instruction just before `position` may name `value`. */
bool is_available(Salvager *salvager, Inst *value, const Inst *position);

/* Whether a debug instruction may name this global at all. */
bool is_writable(const Salvager *salvager, const Inst *global);

Salvaged salvage(Salvager *salvager, Inst *value, IndexPath path, const Inst *position);

#endif
