#include "debuginfo/query/frames.h"

#include "debuginfo/model.h"

#include <string.h>

/* DXC makes an entry point of its own, which gathers the inputs and calls the author's. It describes the first under
 * one name, and gives the OpName of the second a prefix. */
static const char wrapper_name[] = "__dxc_setup";
static const char wrapped_prefix[] = "src.";

bool debug_names_wrapper(const char *name)
{
    return name && strcmp(name, wrapper_name) == 0;
}

static bool names_wrapped(const char *name)
{
    return name && strncmp(name, wrapped_prefix, strlen(wrapped_prefix)) == 0;
}

bool debug_is_wrapper_call(const DebugInfo *info, const Inst *inst)
{
    return inst->op == SpvOpFunctionCall && names_wrapped(debug_name(info, arg(inst, 0)));
}

/* glslang appends the parameter types, as in `shade(vf2;`. The parentheses of `operator()` are part of its name. */
const char *debug_unmangle(Arena *arena, const char *name)
{
    if (names_wrapped(name))
        return name + strlen(wrapped_prefix);
    const char *parameters = name ? strchr(name, '(') : NULL;
    if (!parameters || strchr(parameters, ')'))
        return name;
    size_t length = (size_t)(parameters - name);
    return memcpy(arena_alloc(arena, length + 1), name, length);
}

Frames debug_present_frames(Arena *arena, Frame *frames, uint32_t count, const char *real_function)
{
    Frame *outermost = &frames[count - 1];
    bool is_wrapper = debug_names_wrapper(outermost->function);
    if (!outermost->function || is_wrapper)
        outermost->function = real_function;
    count -= is_wrapper && count > 1;
    for (uint32_t i = 0; i < count; i++)
        frames[i].function = debug_unmangle(arena, frames[i].function);
    return (Frames){frames, count};
}

static const char *declared_name(const Scope *scope)
{
    const DebugNode *function = scope->function->node;
    return function->op == DEBUG_FUNCTION ? node_text(function, OPERAND_NAME) : NULL;
}

const char *debug_function_name(Arena *arena, const Scope *scope)
{
    return debug_unmangle(arena, declared_name(scope));
}

static Frame frame_in(const Scope *scope, uint32_t line)
{
    const Source *source = scope_source(scope);
    return (Frame){declared_name(scope), source ? source->file->text : NULL, line, 0};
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
    return debug_present_frames(info->arena, frames.items, frames.count, debug_name(info, function));
}
