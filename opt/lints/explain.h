/* Tells the author why a node of the uniformity analysis diverges. */
#ifndef OPT_LINTS_EXPLAIN_H
#define OPT_LINTS_EXPLAIN_H

#include "opt/lints/uniformity.h"

const char *group_name(Group group);

/* The calls that bring the divergence into the node's function, innermost first. */
Insts divergent_calls(Uniformity *analysis, const Node *node);

/* Adds a note for each step from the node back to the source. */
void explain_divergence(Uniformity *analysis, Report *found, const Node *node);

#endif
