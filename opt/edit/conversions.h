/* The edits of passes that change what a module declares: its memory model, its signatures and its interface. */
#ifndef OPT_EDIT_CONVERSIONS_H
#define OPT_EDIT_CONVERSIONS_H

#include "opt/edit/edit.h"

/* A new instruction that finishes the work of `position`, just after it and on its line. `position` is in a block's
 * body, and is not its terminator. */
Inst *edit_insert_after(Pass *pass, Inst *position, uint32_t op, Inst *type, Args args);

/* The module as a whole. */

/* Does nothing if the module declares it already. */
void edit_add_capability(Pass *pass, uint32_t capability);

/* Also removes every Coherent and Volatile decoration, which that model forbids. Accesses must say as much by now. */
void edit_use_vulkan_memory_model(Pass *pass);

/* Has the writer number real code by its content. */
void edit_use_canonical_ids(Pass *pass);

/* Types. Structs and arrays are not interned, so each call gives another. */

Inst *edit_new_struct(Pass *pass, Args members);

/* A struct of the first `count` members of `type`, with their decorations and names. */
Inst *edit_shorten_struct(Pass *pass, const Inst *type, uint32_t count);

/* An array of `element` that is as long as `array`. */
Inst *edit_array_like(Pass *pass, const Inst *array, Inst *element);

/* `type`, which is any nest of pointers and arrays, around another element. So that equal types give one result,
 * `made` remembers each level. */
Inst *edit_swap_element_type(Pass *pass, IdMap *made, Inst *type, Inst *element);

/* Variables and parameters. */

void edit_make_volatile(Pass *pass, Inst *variable);

/* A global variable in the storage class of `old` and with its decorations, that takes over some or all of its work.
 * Its name is that of `old` and then `suffix`. A debugger does not take it for the source's variable. */
Inst *edit_derive_variable(Pass *pass, const Inst *old, Inst *pointee, const char *suffix);

/* Erases a global variable whose job another now does. Unlike one that is merely unused, it leaves the reflection. */
void edit_absorb_variable(Pass *pass, Inst *variable);

/* Of a new variable. */
void edit_set_initializer(Pass *pass, Inst *variable, Inst *initializer);

/* As edit_derive_variable(), for a parameter, which goes just before `old`. */
Inst *edit_derive_parameter(Pass *pass, Function *function, Inst *old, Inst *type, const char *suffix);

void edit_erase_parameter(Pass *pass, Function *function, Inst *parameter);

/* Gives the function the type that its parameters now call for. */
void edit_update_signature(Pass *pass, Function *function);

/* Makes a decoration with one literal, such as Location, have this value. */
void edit_set_decoration(Pass *pass, Inst *inst, uint32_t kind, uint32_t value);

#endif
