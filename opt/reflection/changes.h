/* Says how one reflection differs from another. */
#ifndef OPT_REFLECTION_CHANGES_H
#define OPT_REFLECTION_CHANGES_H

#include "base/buffer.h"
#include "opt/reflection/reflection.h"

/* Appends a line such as "binding 0.1 added; `tint` moved from 0 to 16", or nothing if there is nothing to say. It
 * also tells what the layout hash leaves out: names that traded places, and what came into use or fell out of it.
 * Names are the module's own, and can hold any byte but NUL. Returns whether something that both have is at
 * another place. */
bool reflection_describe_changes(Buffer *out, const Reflection *old, const Reflection *new);

#endif
