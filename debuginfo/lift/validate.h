#ifndef DEBUGINFO_LIFT_VALIDATE_H
#define DEBUGINFO_LIFT_VALIDATE_H

#include "debuginfo/debuginfo.h"

/* Fails the job at the first faulty debug instruction of the input, which `info` was lifted from. Optimizing repairs
 * such faults instead, so only validating calls this. */
void debug_validate(const Input *input, const DebugInfo *info);

#endif
