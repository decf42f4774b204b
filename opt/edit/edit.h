/* The only ways in which a pass may change code. Each tells the debug-info manager what it means for lines and
 * variables, so a pass has nothing to remember. The edits of spec constants are apart, in spec.h. */
#ifndef OPT_EDIT_EDIT_H
#define OPT_EDIT_EDIT_H

#include "opt/context/pass.h"

/* Making instructions. */

/* A new instruction that does part of the work of `position`, just before it and on its line. */
Inst *edit_insert(Pass *pass, Inst *position, uint32_t op, Inst *type, Args args);

/* Computes `original` again just before `position`. */
Inst *edit_rematerialize(Pass *pass, const Inst *original, Inst *position);

/* A phi whose values are all OpUndef until edit_set_operand() gives them. */
Inst *edit_add_phi(Pass *pass, Block *block, Inst *type);

/* A variable of `function`, or a global one if that is NULL. `initializer` may be NULL. */
Inst *edit_add_variable(Pass *pass, Function *function, Inst *pointer_type, Inst *initializer);

/* Changing values. */

/* The user must compute what it did before, in every component. */
void edit_set_operand(Pass *pass, Operand *operand, Inst *value);

/* Erases `old`, and makes its users and variables follow `value`, which equals it in every component. */
void edit_replace(Pass *pass, Inst *old, Inst *value);

/* The same with a new instruction in its place, which keeps its decorations. */
Inst *edit_rewrite(Pass *pass, Inst *old, uint32_t op, Args args);

/* What may replace `decorated`: `value`, or a copy of it before `position` if it lacks the other's NonUniform. */
Inst *edit_keep_non_uniform(Pass *pass, const Inst *decorated, Inst *value, Inst *position);

/* Declares that `inst` is about to become right only in the components that are used. Its variables end there. */
void edit_narrow(Pass *pass, Inst *inst);

/* Moves an instruction to just before `position`, in another block. It loses its line, unless that is the line there
 * too, and any promise not to wrap, which held only where it ran before. */
void edit_hoist(Pass *pass, Inst *inst, Inst *position);

/* Erasing. */

/* Erases an instruction, global or not, whose users are gone or are being erased too. If it is a store, the variable
 * shows the stored value from here on, and no longer its memory. */
void edit_erase(Pass *pass, Inst *inst);

/* Erases `inst` if nothing uses it and it has no effect, and then its operands likewise. */
void edit_erase_if_unused(Pass *pass, Inst *inst);

/* Erases the non-semantic instructions that name `subject`, which gives no value, and those that name them. */
void edit_erase_notes_on(Pass *pass, Inst *subject);

/* Erases a store of what the memory holds already. */
void edit_erase_redundant_store(Pass *pass, Inst *store);

/* Erases a store that `later`, in the same block, overwrites before anything else touches that memory. */
void edit_erase_overwritten_store(Pass *pass, Inst *store, Inst *later);

/* These two stay in the module's arrays until edit_drop_erased_functions(). */
void edit_erase_function(Pass *pass, Function *function);
void edit_erase_trailer(Pass *pass, Inst *trailer);
void edit_drop_erased_functions(Pass *pass);

/* Variables. */

/* The variable `part` takes over member or element `index` of `whole`, which is about to be erased. */
void edit_assign_part(Pass *pass, Inst *whole, uint32_t index, Inst *part);

/* Erases a store to a whole variable, now that stores to its parts stand before it. `parts` has NULL for each part that
 * nothing reads, and that got no store. */
void edit_erase_split_store(Pass *pass, Inst *store, Inst *const *parts);

/* Erases a variable whose accesses are all gone. */
void edit_erase_variable(Pass *pass, Inst *variable);

/* Erases a store to a part of `variable`, which as a whole is then `updated`. */
void edit_erase_partial_store(Pass *pass, Inst *store, Inst *variable, Inst *updated);

/* `phi` holds the value of `variable` at the start of its block. */
void edit_bind_phi(Pass *pass, Inst *phi, Inst *variable);

/* `pointer` leads to the memory that a variable was a copy of. It then holds_variable(). */
void edit_point_at_variable(Pass *pass, Inst *pointer);

/* Makes an access chain or an extract start at `part`, to which its first index led. */
void edit_drop_first_index(Pass *pass, Inst *inst, Inst *part);

/* Gives an instruction another type that means the same: an equal one, or a pointer's true storage class. */
void edit_retype(Pass *pass, Inst *inst, Inst *type);

/* Decorations. */

/* Adds an OpDecorate whose operands, from the kind on, are `args`. */
void edit_add_decoration(Pass *pass, Inst *inst, Args args);

/* Gives `to` a copy of one decoration of another instruction. */
void edit_copy_decoration(Pass *pass, Inst *to, const Inst *decoration);

/* Gives `to` the decoration `kind`, if `from` has it and `to` does not. */
void edit_inherit_decoration(Pass *pass, Inst *to, const Inst *from, uint32_t kind);

/* Gives a new instruction the decorations of `model` in place of its own. */
void edit_decorate_like(Pass *pass, Inst *inst, const Inst *model);

/* The same, and the name too: the new variable `heir` stands for `old`, which is about to be erased. */
void edit_hand_over_identity(Pass *pass, const Inst *old, Inst *heir);

void edit_remove_decorations(Pass *pass, Inst *inst, bool (*is_unwanted)(const Inst *decoration));

/* Under NoSignedWrap or NoUnsignedWrap an overflow is undefined behaviour, even if nothing uses the result. */
void edit_drop_no_wrap(Pass *pass, Inst *inst);

/* The module as a whole. */

/* A Private variable that starts as `contents`, and that every entry point may use. */
Inst *edit_add_table(Pass *pass, Inst *contents);

/* `use` is an operand of an entry point. */
void edit_remove_from_interface(Pass *pass, Operand *use);
void edit_add_to_interface(Pass *pass, Inst *entry, Inst *variable);

/* Takes `variable` out of each entry point's interface, and puts `replacements` where it was. */
void edit_replace_in_interfaces(Pass *pass, Inst *variable, Insts replacements);

/* Nothing may need what these two take away. */
void edit_remove_extension(Pass *pass, const char *name);
void edit_set_capabilities(Pass *pass, Words capabilities);

/* Control flow. These leave the function to be analyzed again. */

/* An empty block. It needs a terminator from edit_terminate(). */
Block *edit_add_block(Pass *pass, Function *function);

/* Replaces the block's terminator, if it has one, and removes its edges. The new one keeps the old one's line. In a new
 * block it has the scope of `near` and no line. */
Inst *edit_terminate(Pass *pass, Block *block, const Inst *near, uint32_t op, Args args);

/* A block on the next edge of `header` and on its terminator's line. It ends in a branch, whose edge the caller adds.
 */
Block *edit_add_arm(Pass *pass, Block *header);

/* Makes a plain branch be taken only if `condition` holds. The caller adds the edge for the other case. */
void edit_make_conditional(Pass *pass, Block *block, Inst *condition);

/* Swaps the targets of a conditional branch, which then tests `opposite`. Dominance does not change, but the order of
 * the blocks may at the next analysis. */
void edit_invert_branch(Pass *pass, Inst *branch, Inst *opposite);

/* Adds the block's next edge. The target's phis get OpUndef for it, at the slot that is returned. */
uint32_t edit_connect(Pass *pass, Block *from, Block *to);

/* Points an edge at another block, with the same result. */
uint32_t edit_redirect(Pass *pass, Block *from, uint32_t slot, Block *to);

/* Makes the block a selection header. `merge` may be NULL, if it is unreachable. */
void edit_make_selection(Pass *pass, Block *header, Block *merge);

/* Makes the block the header of a loop that never repeats, so that code in it may break to `merge` from any depth of
 * selections and switches. `merge` may be NULL, if it is unreachable. */
void edit_make_single_trip_loop(Pass *pass, Block *header, Block *merge);

/* Changes a header's merge block and continue target. */
void edit_set_merge(Pass *pass, Block *header, Block *merge, Block *continue_target);

/* Makes a header an ordinary block. */
void edit_drop_merge(Pass *pass, Block *header);

/* Moves `first` and what follows it to a new block, which the old one branches to. A selection header's role goes with
 * its terminator, and a loop header's stays. */
Block *edit_split_block(Pass *pass, Inst *first);

/* Puts a new block in front of `block`, which takes over its entries, back edges aside, and its role as a merge block
 * or continue target. The last analysis must still be right about those back edges. */
Block *edit_add_landing(Pass *pass, Block *block);

/* The block through which alone the loop is entered: a landing, if there is none yet. */
Block *edit_preheader(Pass *pass, Block *header);

/* Appends to `block` its only successor, of which it is the only predecessor. */
void edit_merge_blocks(Pass *pass, Block *block);

/* Moves the code of a block without edges, less its terminator, to just before `position`, and erases the block. */
void edit_splice_block(Pass *pass, Block *block, Inst *position);

/* Removes the edges other than `slot`, which are never taken. A selection header is left with a plain branch, or a
 * switch without cases, for dissolve_constructs(). */
void edit_fold_branch(Pass *pass, Block *block, uint32_t slot);

/* Prepares to remove a block that can run, by making what it assigned unknown at `join`, where its paths meet others.
 */
void edit_abandon_block(Pass *pass, Block *block, Block *join);

/* Erases the blocks that can no longer be reached, and analyzes the function. */
void edit_prune(Pass *pass, Function *function);

/* Copying code. */

typedef struct Cloner {
    Pass *pass;
    struct DebugCloner *debug;
    IdMap copies;
    VEC(const Inst *) originals; /* the keys of `copies` */
} Cloner;

void cloner_init(Cloner *cloner, Pass *pass);

/* Forgets all copies and starts anew: on the body of the callee of `call`, or if that is NULL, within a function. */
void cloner_begin(Cloner *cloner, const Inst *call);

/* Makes `value` stand for `original` in the copy. A phi that has a stand-in is not copied. */
void cloner_substitute(Cloner *cloner, const Inst *original, Inst *value);

/* What stands for `original` in the copy: itself, if it is from outside. */
Inst *cloner_value(const Cloner *cloner, Inst *original);
Block *cloner_block(const Cloner *cloner, Block *original);

/* Copies the variables of `callee` into `caller`, without their initializers. */
void edit_clone_variables(Cloner *cloner, const Function *callee, Function *caller);

/* Copies blocks into `function`, with the edges among them. An edge that leaves them, or that leads to the first of
 * them, goes to its original target, whose phis get the copied values. The first block's phis must have stand-ins. */
void edit_clone_blocks(Cloner *cloner, Blocks blocks, Function *function);

/* Instead of those two, for the last call of `callee`: its own blocks, and its variables without their initializers,
 * become the copies. Each parameter is replaced by its stand-in. The empty callee is left for edit_erase_function(). */
void edit_move_body(Cloner *cloner, Function *callee, Function *caller);

#endif
