/* The call stack that an instruction stands for, once calls have been inlined. */
#ifndef DEBUGINFO_QUERY_FRAMES_H
#define DEBUGINFO_QUERY_FRAMES_H

#include "spirv/job/diagnostic.h"

#include <stdbool.h>

struct Arena;
struct DebugInfo;
struct Inst;
struct Scope;

/* `function` is the OpFunction that holds `inst`. If `inst` is NULL, the one frame is of the function as a whole. */
Frames debug_frames(const struct DebugInfo *info, const struct Inst *function, const struct Inst *inst);

/* The stack as its author knows it, from at least one frame as the module describes it. `real_function` is the OpName
 * of the function that holds the code, or NULL. */
Frames debug_present_frames(struct Arena *arena, Frame *frames, uint32_t count, const char *real_function);

/* A compiler may wrap the author's entry point in one of its own, which no message should show. */
bool debug_names_wrapper(const char *name);
bool debug_is_wrapper_call(const struct DebugInfo *info, const struct Inst *inst);

/* A function's name as the source spells it. NULL gives NULL. */
const char *debug_unmangle(struct Arena *arena, const char *name);

/* The same for the function that a scope is in. */
const char *debug_function_name(struct Arena *arena, const struct Scope *scope);

#endif
