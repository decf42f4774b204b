/* Edits of what a module says about itself, rather than of what it does. */
#ifndef OPT_EDIT_REFLECTION_H
#define OPT_EDIT_REFLECTION_H

#include "opt/pass.h"

void edit_remove_decorations(Pass *pass, Inst *inst, bool (*is_unwanted)(const Inst *decoration));

/* The new variable `heir` takes the decorations and the name of `old`, which is about to be erased. */
void edit_hand_over_identity(Pass *pass, const Inst *old, Inst *heir);

/* Nothing may need them any more. */
void edit_remove_extensions(Pass *pass, bool (*is_unwanted)(const Inst *extension));

#endif
