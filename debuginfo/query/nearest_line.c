#include "debuginfo/query/nearest_line.h"

#include "debuginfo/model.h"
#include "spirv/ir/cfg.h"

enum {
    MOST_INSTRUCTIONS_SEARCHED = 64,
};

static const Inst *next_in_flow(const Inst *inst)
{
    if (inst->next)
        return inst->next;
    return inst->block->succs.count ? successor(inst->block, 0)->body.first : NULL;
}

/* Slang gives a loop's header no line. The first that follows is that of the loop's condition. */
LocationId debug_nearest_line(const DebugInfo *info, const Inst *inst)
{
    bool is_loop = inst->op == SpvOpLoopMerge;
    LocationId origin = debug_origin(info, inst->location);
    const Location *own = location_of(info, is_loop ? inst->location : origin);
    if (own->source || !inst->block || inst->op == SpvOpPhi || is_variable(inst))
        return origin;
    if (is_loop)
        inst = inst->block->body.first;
    for (uint32_t steps = 0; inst && steps < MOST_INSTRUCTIONS_SEARCHED; steps++, inst = next_in_flow(inst)) {
        const Location *other = location_of(info, inst->location);
        if (other->source && (!own->site || !other->site || other->site->call == own->site->call))
            return inst->location;
    }
    return origin;
}
