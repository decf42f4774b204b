/* The call stacks of a stored twin's instructions, read from its words alone, as in twin_format.h. */
#ifndef DEBUGINFO_TWIN_TWIN_FRAMES_H
#define DEBUGINFO_TWIN_TWIN_FRAMES_H

#include "debuginfo/twin/twin_format.h"

typedef struct TwinPositions TwinPositions;

/* Finds the line and the scope that are in force at each instruction. */
const TwinPositions *twin_positions(const StoredModule *twin);

/* The frames of the instruction that ships as number `index`, counting from the first OpFunction. */
Frames twin_frames(const TwinPositions *positions, uint32_t index);

/* The text of its line, or NULL if the twin does not embed that. */
const char *twin_source_line(const TwinPositions *positions, uint32_t index);

/* That number for one of the twin's own items, in a function. A debug instruction has that of the next real one. */
uint32_t twin_code_index(const TwinPositions *positions, uint32_t item);

#endif
