/* The edit that makes a loop header. */
#ifndef OPT_EDIT_LOOP_H
#define OPT_EDIT_LOOP_H

#include "opt/pass.h"

/* Makes the block the header of a loop that never repeats, so that code in it may break to `merge` from any depth of
 * selections and switches. `merge` may be NULL, if it is unreachable. */
void edit_make_single_trip_loop(Pass *pass, Block *header, Block *merge);

#endif
