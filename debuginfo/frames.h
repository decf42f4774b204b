/* The call stack that an instruction stands for, once calls have been inlined. */
#ifndef DEBUGINFO_FRAMES_H
#define DEBUGINFO_FRAMES_H

#include <stdint.h>

struct DebugInfo;
struct Inst;

/* What is unknown is NULL or 0. The texts are the module's own, and can hold any byte but NUL. */
typedef struct Frame {
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t column;
} Frame;

typedef struct Frames {
    const Frame *items; /* innermost first */
    uint32_t count;
} Frames;

/* `function` is the OpFunction that holds `inst`. If `inst` is NULL, the one frame is of the function as a whole. */
Frames debug_frames(const struct DebugInfo *info, const struct Inst *function, const struct Inst *inst);

#endif
