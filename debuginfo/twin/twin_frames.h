/* The call stacks of a stored twin's instructions, read from its words alone, as in twin_format.h. */
#ifndef DEBUGINFO_TWIN_TWIN_FRAMES_H
#define DEBUGINFO_TWIN_TWIN_FRAMES_H

#include "debuginfo/twin/twin_format.h"

typedef struct TwinPositions TwinPositions;

/* Finds the line and the scope that are in force at each instruction. */
const TwinPositions *twin_positions(const StoredModule *twin);

/* The frames of the instruction that ships as number `index`, counting from the first OpFunction. */
Frames twin_frames(const TwinPositions *positions, uint32_t index);

#endif
