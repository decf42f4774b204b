/* The edits of spec constants. Unlike all others they change what the module computes, as its user asked. */
#ifndef OPT_EDIT_SPEC_H
#define OPT_EDIT_SPEC_H

#include "opt/context/pass.h"

/* Gives a boolean, integer or float spec constant the default `value`, a plain constant of its type. */
void edit_set_spec_default(Pass *pass, Inst *spec, const Inst *value);

/* Replaces a spec constant with a constant of any kind, or with a listed copy of that if a decoration must outlive it.
 * Types that name it change in place. */
void edit_resolve_spec_constant(Pass *pass, Inst *spec, Inst *value);

/* After an interned type has changed in place, merges those that have become equal, and all that is made of them. */
void edit_intern_again(Pass *pass);

/* Has `survivor` stand for a type or plain constant. Whatever still names that follows at edit_intern_again(). */
void edit_merge_shared(Pass *pass, Inst *inst, Inst *survivor);

#endif
