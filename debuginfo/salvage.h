/* Finds an id that holds a recorded value, or a part of it, after optimization: the value itself, what replaced it, or
 * something that it was built from. */
#ifndef DEBUGINFO_SALVAGE_H
#define DEBUGINFO_SALVAGE_H

#include "debuginfo/model.h"

typedef struct Salvager {
    DebugInfo *info;
    const Writer *writer;
    Arena *arena;
    IdNumbers undefined; /* which parts of a value are made of OpUndef: bit i for part i, all bits if it is unclear */
    IdNumbers positions; /* within their blocks */
} Salvager;

typedef struct Salvaged {
    Inst *value;   /* NULL if no id holds it */
    bool composed; /* if none does, whether its own parts are worth asking for */
} Salvaged;

/* What stands for `value` now, or NULL if a rewrite on the way kept only some of its components. */
Inst *trusted_value(Inst *value);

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
