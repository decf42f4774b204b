/* The debug-info manager. It lifts debug info out of a module as it is read, hears of each edit, and lowers what is
 * then true back into the binary. Only opt/edit*.c and the entry point call it; passes never do.
 *
 * Edits are cheap because they only note what happened. An erased instruction remembers its operands and its
 * replacement, and an erased store leaves a record of its pointer and value. What that means for each source variable
 * is worked out once, when lowering. */
#ifndef DEBUGINFO_DEBUGINFO_H
#define DEBUGINFO_DEBUGINFO_H

#include "spirv/binary/input.h"
#include "spirv/binary/writer.h"

typedef struct DebugInfo DebugInfo;

typedef enum DebugDetail {
    DETAIL_NONE,
    DETAIL_LINES, /* sources, lines, scopes and inlined call chains */
    DETAIL_FULL,
} DebugDetail;

/* Lifting. Bad pieces are repaired or dropped, with one remark. Locations are always lifted, for diagnostics. */
DebugInfo *debug_lift(const Input *input, Module *module, DebugDetail detail);

/* Drops what Slang says twice, and declares variables in the memory that its code uses. The module's invariants must
 * have been checked. `will_promote` says that a pass will take variables out of memory. */
void debug_tidy_mirrors(DebugInfo *info, bool will_promote);

/* The source-level local variables that the input describes. */
uint32_t debug_described_variables(const DebugInfo *info);

/* Fills in the file, line and column, where they are known. */
void debug_locate(const DebugInfo *info, LocationId location, Diagnostic *diagnostic);

/* The OpName of `inst`, or NULL. For messages only: no decision may rest on it. */
const char *debug_name(const DebugInfo *info, const Inst *inst);

/* The OpMemberName of each member of a struct, or NULL where it has none. */
const char **debug_member_names(const DebugInfo *info, const Inst *type, Arena *arena);

/* Positions. Records sit before an instruction of a block's body, and never before a phi or variable. */

/* Moves the records before `from` to the front of those before `to`, which is about to take its place. */
void debug_slide(Inst *from, Inst *to);

/* The same, where the place of `from` ran on only some of the paths to `to`: what it assigned is unknown there. */
void debug_slide_uncertain(Inst *from, Inst *to);

/* The scope of `location` without its line, for an instruction that no longer belongs to one line. */
LocationId debug_without_line(DebugInfo *info, LocationId location);

/* For an instruction that moves up to `position`. It loses its line, unless that is the line there. */
LocationId debug_hoist_location(DebugInfo *info, LocationId location, LocationId position);

/* What a location was before either of those two took its line. This is for reports, and is never written. */
LocationId debug_origin(const DebugInfo *info, LocationId location);

/* Memory. */

/* Just before `position` the source assigns `value` to `*pointer`, but no store does. NULL is an unknown value. */
void debug_note_assignment(DebugInfo *info, Inst *position, LocationId location, Inst *pointer, Inst *value);

/* The same for member or element `index` alone, of both the variable and the value. */
void debug_note_part_assignment(DebugInfo *info, Inst *position, Inst *variable, uint32_t index, Inst *value);

/* Just before `position`, `*pointer` happens to equal `value`. Such a hint is used only if the value survives. */
void debug_note_equal(DebugInfo *info, Inst *position, Inst *pointer, Inst *value);

/* The same, ahead of the records already there, for a phi or an initializer. */
void debug_note_equal_on_entry(DebugInfo *info, Block *block, Inst *pointer, Inst *value);

/* From `position` on, the memory of `variable`, which had missed an assignment, is right again. */
void debug_note_memory_restored(DebugInfo *info, Inst *position, Inst *variable);

/* The memory of `variable` misses an assignment, and no later store is known to make up for it. */
void debug_note_never_restored(DebugInfo *info, Inst *variable);

/* Some buffer or payload misses an assignment. Those have many names, so none that can be written is shown any more. */
void debug_note_stale_buffer(DebugInfo *info);

/* `store` is about to be erased. If it made some memory right again, it no longer does. Returns whether it did. */
bool debug_note_store_lost(Inst *store);

/* The variable `part` now holds member or element `index` of the variable `whole`. */
void debug_note_part(DebugInfo *info, Inst *whole, uint32_t index, Inst *part);

void debug_copy_name(DebugInfo *info, const Inst *from, const Inst *to);

/* Names `to` as `from` is named, with `suffix` at the end. */
void debug_derive_name(DebugInfo *info, const Inst *from, const Inst *to, const char *suffix);

/* Of two struct types, for the members that both have. */
void debug_copy_member_names(DebugInfo *info, const Inst *from, const Inst *to);

/* Cloning. `copies` maps each original to its copy, and the caller keeps it current. */
typedef struct DebugCloner {
    DebugInfo *info;
    Inst *(*copy_of)(void *context, const Inst *original); /* NULL if there is none */
    void (*set_copy)(void *context, const Inst *original, Inst *copy);
    void *context;
    bool inlining;
    LocationId call_location;
    struct InlinedCall *call;
    uint32_t stamp;
} DebugCloner;

/* Starts a copy of some code: the body of the callee of `call`, or, if that is NULL, one within its own function. */
void debug_begin_clone(DebugCloner *cloner, const Inst *call);

/* Gives `copy` the location, name and records of `original`. Every instruction must have its copy by now. */
void debug_clone(DebugCloner *cloner, const Inst *original, Inst *copy);

/* Instead of that, for an instruction of the callee that moves to the call. It keeps its name. */
void debug_move_to_call(DebugCloner *cloner, Inst *inst);

/* Lowering. */

typedef struct LowerOptions {
    DebugDetail detail;
    bool keep_names; /* whatever the detail */

    /* The plain constant that a dead spec constant comes to by default, or NULL if that is unknown or can still be
     * specialized. DETAIL_NONE does without it. */
    Inst *(*default_of)(Module *module, Inst *spec);

    /* The uniforms, inputs and buffers that hold the same for a whole invocation. Only DETAIL_FULL uses them. */
    Insts read_only_variables;
} LowerOptions;

typedef struct Lowered {
    Written module;
    uint32_t shown_variables; /* the local variables that have a value somewhere */
} Lowered;

/* Writes the module with its debug info, and with less of it if its ids would pass SPIR-V's limit. */
Lowered debug_lower(DebugInfo *info, LowerOptions options);

/* The name of an instruction of either debug set, such as "DebugLine", or NULL if neither has that number. */
const char *debug_op_name(uint32_t op);

#endif
