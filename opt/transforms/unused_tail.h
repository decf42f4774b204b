#ifndef OPT_TRANSFORMS_UNUSED_TAIL_H
#define OPT_TRANSFORMS_UNUSED_TAIL_H

#include "opt/analysis/stage_io.h"

/* Cuts an input or output that is an array or a struct short, after the last element or member that code names. It is
 * left alone if it is used whole or indexed dynamically, or has an initializer.
 *
 * An array is cut only if it faces the application: as a vertex input or a fragment output. Between two stages, one
 * might index it dynamically, and they would then disagree about its length. */
void cut_unused_tail(Pass *pass, const StageVariable *old);

#endif
