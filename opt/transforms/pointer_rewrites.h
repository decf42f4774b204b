/* Rewrites of pointers that the passes over variables share. */
#ifndef OPT_TRANSFORMS_POINTER_REWRITES_H
#define OPT_TRANSFORMS_POINTER_REWRITES_H

#include "opt/context/pass.h"

/* Rewrites each OpCopyMemory to or from a local variable as a load and a store, and removes copies of pointers to
 * them, so that the passes over local variables meet fewer kinds of use. */
void expand_local_copies(Pass *pass, Function *function);

/* After `pointer` has changed its storage class, gives the same to the pointers derived from it. */
void propagate_storage_class(Pass *pass, Inst *pointer);

#endif
