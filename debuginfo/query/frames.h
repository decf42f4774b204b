/* The call stack that an instruction stands for, once calls have been inlined. */
#ifndef DEBUGINFO_QUERY_FRAMES_H
#define DEBUGINFO_QUERY_FRAMES_H

#include "spirv/job/diagnostic.h"

struct Arena;
struct DebugInfo;
struct Inst;

/* `function` is the OpFunction that holds `inst`. If `inst` is NULL, the one frame is of the function as a whole. */
Frames debug_frames(const struct DebugInfo *info, const struct Inst *function, const struct Inst *inst);

/* A function's name as the source spells it. NULL gives NULL. */
const char *debug_unmangle(struct Arena *arena, const char *name);

#endif
