/* What the two halves of lifting share: lift_nodes.c reads what describes the source, and lift.c the code. */
#ifndef DEBUGINFO_LIFT_LIFTER_H
#define DEBUGINFO_LIFT_LIFTER_H

#include "debuginfo/model.h"

typedef struct Lifter {
    DebugInfo *info;
    const Input *input;
    DebugDetail detail;
    DebugNode **nodes; /* by item */
    IdMap sources;     /* from an OpString that names a file */
    VEC(Source *) all_sources;
    Table sources_by_name;
    DebugNode *fallback_source; /* these four are NULL until a broken reference needs them */
    DebugNode *fallback_unit;
    DebugNode *unknown_function_type;
    DebugNode *unknown_vector_type;

    uint32_t repairs;
    const char *first_fault;
    uint32_t first_fault_offset;
} Lifter;

/* Counts a repair, for the one remark. */
void lifter_note_fault(Lifter *lifter, const InputItem *item, const char *fault);

static inline DebugNode *lifter_node(const Lifter *lifter, uint32_t id)
{
    const InputItem *item = input_find(lifter->input, id);
    return item && lifter->nodes ? lifter->nodes[item - lifter->input->items.items] : NULL;
}

static inline Inst *lifter_inst(const Lifter *lifter, uint32_t id)
{
    const InputItem *item = input_find(lifter->input, id);
    return item ? item->inst : NULL;
}

/* NULL unless the item is an extended instruction about debug info. */
static inline const Inst *import_of(const Lifter *lifter, const InputItem *item)
{
    return item->is_debug && is_extended_item(item) ? lifter_inst(lifter, item_words(lifter->input, item)[3]) : NULL;
}

/* Whether the item is an instruction of the module's debug set. */
static inline bool lifter_in_dialect(const Lifter *lifter, const InputItem *item)
{
    const Inst *import = import_of(lifter, item);
    return import && lifter->info->import && import->set == lifter->info->import->set;
}

Source *lifter_source_for_file(Lifter *lifter, Inst *file);

/* Whether the source has this line, and this column on it, as far as is known. */
bool source_has_line(const Source *source, uint32_t line);
bool source_has_column(const Source *source, uint32_t line, uint32_t column);

void lift_nodes(Lifter *lifter);

#endif
