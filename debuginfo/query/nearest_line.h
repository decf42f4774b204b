/* A line for a message about an instruction that may have none. */
#ifndef DEBUGINFO_QUERY_NEAREST_LINE_H
#define DEBUGINFO_QUERY_NEAREST_LINE_H

#include "debuginfo/debuginfo.h"

/* Its own location, the one that it was hoisted from, or that of the code that follows it in the same function. An
 * OpLoopMerge stands for its loop. The result has no line if none of these has. */
LocationId debug_nearest_line(const DebugInfo *info, const Inst *inst);

#endif
