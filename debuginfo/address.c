/* Follows a pointer back through access chains, replacements and splits, erased or not. */
#include "debuginfo/model.h"

#include "spirv/ir/types.h"

#include <string.h>

static bool is_memory_root(const Inst *inst)
{
    return (is_variable(inst) || inst->op == SpvOpFunctionParameter) && is_pointer_type(inst->type);
}

/* Indexes are met from the innermost outwards. One that is unknown makes those inside it meaningless. */
static void prepend_index(MemoryPart *address, bool is_known, uint32_t index)
{
    if (!is_known) {
        address->depth = 0;
        address->is_exact = false;
        return;
    }
    if (address->depth == DEEPEST_PATH) {
        address->depth--;
        address->is_exact = false;
    }
    memmove(address->indexes + 1, address->indexes, address->depth++ * sizeof index);
    address->indexes[0] = index;
}

void resolve_address(const DebugInfo *info, Inst *pointer, MemoryPart *address)
{
    address->root = NULL;
    address->depth = 0;
    address->is_exact = true;
    while (pointer && (pointer = trusted_value(pointer))) {
        const Origin *origin = is_variable(pointer) ? map_get(&info->origins, pointer) : NULL;
        if (origin) {
            prepend_index(address, true, origin->index);
            pointer = origin->whole;
        } else if (is_access_chain(pointer) || pointer->op == SpvOpCopyObject) {
            for (uint32_t i = pointer->count; i-- > 1;) {
                const Inst *value = trusted_value(arg(pointer, i));
                uint32_t index = 0;
                bool is_known = value && constant_index(value, &index);
                prepend_index(address, is_known, index);
            }
            pointer = arg(pointer, 0);
        } else {
            address->root = is_memory_root(pointer) ? pointer : NULL;
            return;
        }
    }
}
