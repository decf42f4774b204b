#include "debuginfo/query/frames.h"

#include "debuginfo/model.h"

#include <string.h>

/* glslang appends the parameter types, as in `shade(vf2;`. The parentheses of `operator()` are part of its name. */
const char *debug_unmangle(Arena *arena, const char *name)
{
    const char *parameters = name ? strchr(name, '(') : NULL;
    if (!parameters || strchr(parameters, ')'))
        return name;
    size_t length = (size_t)(parameters - name);
    return memcpy(arena_alloc(arena, length + 1), name, length);
}

static const char *scope_file(const Scope *scope)
{
    for (uint32_t i = 0; i < scope->node->count; i++) {
        const DebugNode *source = node_operand(scope->node, i);
        if (source && source->op == DEBUG_SOURCE)
            return node_text(source, 0);
    }
    return NULL;
}

static Frame frame_in(const Scope *scope, uint32_t line)
{
    const DebugNode *function = scope->function->node;
    const char *name = function->op == DEBUG_FUNCTION ? node_text(function, OPERAND_NAME) : NULL;
    return (Frame){name, scope_file(scope), line, 0};
}

Frames debug_frames(const DebugInfo *info, const Inst *function, const Inst *inst)
{
    const Location *location = location_of(info, inst ? inst->location : 0);
    const Site *site = location->site;
    const Scope *scope = site ? site->scope : map_get(&info->definitions, function);
    Frame innermost = scope ? frame_in(scope, 0) : (Frame){0};
    if (location->source)
        innermost = (Frame){innermost.function, location->source->file->text, location->line, location->column};

    VEC(Frame) frames = {0};
    vec_push(info->arena, frames, innermost);
    for (; site && site->call; site = site->call->caller)
        vec_push(info->arena, frames, frame_in(site->call->caller->scope, site->call->line));
    if (!vec_last(frames).function)
        vec_last(frames).function = debug_name(info, function);
    for (uint32_t i = 0; i < frames.count; i++)
        frames.items[i].function = debug_unmangle(info->arena, frames.items[i].function);
    return (Frames){frames.items, frames.count};
}
