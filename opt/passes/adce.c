/* Aggressive dead-code elimination: everything is dead until something that the outside can see needs it.
 *
 * A store to Function, Private or Workgroup memory is live only if its variable is read. A live instruction needs the
 * branches that it is control-dependent on, which in structured code are the headers around it and the breaks and
 * continues of those; any other construct is replaced by a branch to its merge block. In unstructured code all branches
 * stay. Functions and globals are marked along with the code, so entry points share what they share. A call is like any
 * other value if its callee is pure.
 *
 * Each live function is walked once, backwards, which meets a value after its uses. Only what comes alive behind the
 * walk, or outside the code, goes through a worklist. */
#include "opt/analysis/effects.h"
#include "opt/analysis/interface.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"
#include "opt/reports/reasons.h"
#include "opt/transforms/structure.h"

enum {
    LIVE = 1 << 0, /* of a label: its block holds something live */
    PASSED = 1 << 1,
    HAS_LIVE_PHI = 1 << 2,
};

typedef struct Marker {
    Pass *pass;
    uint8_t *states; /* by id */
    Insts pending;
    Insts unwalked; /* live functions */
    IdMap suspects; /* by function: the Insts that were not live when the walk passed them, last first */
    Uses uses;
    Purities purities;
} Marker;

static bool is_live(const Marker *marker, const Inst *inst)
{
    return marker->states[inst->id] & LIVE;
}

static bool is_in_code(const Inst *inst)
{
    return inst->block && inst->op != SpvOpLabel && !is_variable(inst) && inst->op != SpvOpFunctionParameter;
}

static inline void mark(Marker *marker, Inst *inst)
{
    if (!inst || is_live(marker, inst))
        return;
    marker->states[inst->id] |= LIVE;
    if (marker->states[inst->id] & PASSED || !is_in_code(inst))
        vec_push(marker->pass->scratch, marker->pending, inst);
}

/* Whether only this module's own loads can see what is stored in the variable. */
static bool is_private_memory(const Inst *root)
{
    if (root->op != SpvOpVariable || find_decoration(root, SpvDecorationLinkageAttributes))
        return false;
    /* Workgroup blocks alias each other. */
    if (storage_class(root) == SpvStorageClassWorkgroup)
        return !find_decoration(pointee_type(root), SpvDecorationBlock);
    return storage_class(root) == SpvStorageClassFunction || storage_class(root) == SpvStorageClassPrivate;
}

static bool only_writes(const Inst *inst)
{
    return ((inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) && !is_pinned_access(inst)) ||
           is_lifetime_marker(inst);
}

static void mark_writes(Marker *marker, Inst *variable)
{
    marker->uses.count = 0;
    collect_pointer_uses(marker->pass->scratch, variable, &marker->uses);
    for_each(Operand, use, marker->uses) {
        Inst *user = use->user;
        if (user->block && operand_index(use) == 0 && only_writes(user) && is_live(marker, &user->block->function->def))
            mark(marker, user);
    }
}

/* glslang's HLSL copies empty structs to variables that it leaves out of the interface, and counts on this pass. */
static bool stores_nothing(const Inst *inst)
{
    const Inst *type = inst->op == SpvOpStore ? arg(inst, 1)->type : NULL;
    while (type && type->op == SpvOpTypeArray)
        type = arg(type, 0);
    return type && type->op == SpvOpTypeStruct && !type->count;
}

static void mark_effect(Marker *marker, Inst *inst)
{
    if (only_writes(inst)) {
        const Inst *root = pointer_root(arg(inst, 0));
        if (is_private_memory(root) ? is_live(marker, root) : !stores_nothing(inst))
            mark(marker, inst);
    } else if (inst->op == SpvOpFunctionCall) {
        if (!is_pure_function(&marker->purities, as_function(arg(inst, 0))))
            mark(marker, inst);
    } else if (inst->next ? has_effect(inst) : ir_traits(inst) & TRAIT_WRITES) {
        mark(marker, inst);
    } else if (may_wait(inst)) {
        mark(marker, terminator(inner_loop(inst->block)));
    }
}

static void mark_entries(Marker *marker, const Block *block)
{
    if (marker->states[block->label.id] & HAS_LIVE_PHI)
        return;
    marker->states[block->label.id] |= HAS_LIVE_PHI;
    for (uint32_t i = 0; i < block->preds.count; i++)
        mark(marker, terminator(predecessor(block, i)));
}

/* The target may head a loop of its own, whose back edge is no exit. */
static void mark_exits_to(Marker *marker, const Block *target)
{
    for (uint32_t i = 0; target && i < target->preds.count; i++) {
        if (predecessor(target, i)->index < target->index)
            mark(marker, terminator(predecessor(target, i)));
    }
}

/* It may have a condition though it exits nothing, by naming the header twice. */
static void mark_back_edge(Marker *marker, const Block *header)
{
    for_each_pred(pred, header) {
        if (pred->block->index >= header->index)
            mark(marker, terminator(pred->block));
    }
}

static void propagate(Marker *marker, Inst *inst)
{
    mark(marker, inst->type);
    for_each_operand(operand, inst)
        mark(marker, operand->def);
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        for_each_operand(operand, decoration)
            mark(marker, operand->def);
    }
    if (inst->op == SpvOpFunction)
        vec_push(marker->pass->scratch, marker->unwalked, inst);
    else if (is_private_memory(inst))
        mark_writes(marker, inst);

    Block *block = inst->block;
    if (inst->op == SpvOpLabel) {
        if (block->construct)
            mark(marker, terminator(block->construct));
        if (is_loop_header(block))
            mark(marker, terminator(block));
    }
    if (!is_in_code(inst))
        return;
    mark(marker, &block->label);
    if (inst->op == SpvOpPhi) {
        mark_entries(marker, block);
    } else if (inst == terminator(block) && block->merge_inst) {
        mark_exits_to(marker, block->merge);
        mark_exits_to(marker, block->continue_target);
        if (block->continue_target)
            mark_back_edge(marker, block);
    }
}

static void mark_roots(Marker *marker)
{
    const Pass *pass = marker->pass;
    const Module *module = pass->module;
    for_each(Inst, entry, module->entry_points)
        mark(marker, pass->options->preserve_interface ? entry : arg(entry, 1));
    for_each(Inst, mode, module->execution_modes)
        mark(marker, mode);
    for_each_global(global, module) {
        if (matters_unused(pass, global))
            mark(marker, global);
    }
    for_each_function(function, module) {
        const Inst *linkage = find_decoration(&function->def, SpvDecorationLinkageAttributes);
        if (linkage && function->blocks.count)
            mark(marker, &function->def);
    }
}

static void propagate_pending(Marker *marker)
{
    while (marker->pending.count)
        propagate(marker, vec_pop(marker->pending));
}

static void pass_over(Marker *marker, Inst *inst, Insts *suspects)
{
    marker->states[inst->id] |= PASSED;
    if (is_live(marker, inst))
        propagate(marker, inst);
    else if (!(opcode_traits(inst->op) & TRAIT_TERMINATOR))
        vec_push(marker->pass->scratch, *suspects, inst);
    propagate_pending(marker);
}

static void walk_function(Marker *marker, Function *function)
{
    cfg_analyze(function);
    Insts *suspects = NEW(marker->pass->scratch, Insts);
    map_set(marker->pass->scratch, &marker->suspects, &function->def, suspects);
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        const Block *block = function->blocks.items[i];
        /* A construct that never ends has no merge block to branch to instead. */
        bool is_endless = block->merge_inst && !block->merge;
        if (!function->module->structured || is_endless || is_unmerged_choice(block))
            mark(marker, terminator(block));
        for_each_inst_reverse(inst, block) {
            if (!is_live(marker, inst) || inst->op == SpvOpLoad)
                mark_effect(marker, inst);
            pass_over(marker, inst, suspects);
        }
        for_each_in_list_reverse(phi, block->phis)
            pass_over(marker, phi, suspects);
    }
}

static void drain(Marker *marker)
{
    propagate_pending(marker);
    while (marker->unwalked.count)
        walk_function(marker, as_function(vec_pop(marker->unwalked)));
}

/* A non-semantic instruction keeps no function or variable alive, and goes with any that it names. */
static void mark_if_subjects_survive(Marker *marker, Inst *note)
{
    if (!is_extended(note, SET_NON_SEMANTIC))
        return;
    for_each_operand(operand, note) {
        const Inst *def = operand->def;
        bool is_subject = def && (def->op == SpvOpFunction || is_variable(def) || is_extended(def, SET_NON_SEMANTIC));
        if (is_subject && !is_live(marker, def))
            return;
    }
    mark(marker, note);
    drain(marker);
}

/* Returns the index after the construct. */
static uint32_t remove_construct(Pass *pass, Blocks blocks, Block *header)
{
    Block *merge = header->merge;
    for (uint32_t i = merge->index; i-- > header->index + 1;)
        edit_abandon_block(pass, blocks.items[i], merge);
    edit_drop_merge(pass, header);
    edit_terminate(pass, header, NULL, SpvOpBranch, NO_ARGS);
    edit_connect(pass, header, merge);
    return merge->index;
}

static void sweep_function(const Marker *marker, Function *function)
{
    Insts *suspects = map_get(&marker->suspects, &function->def);
    while (suspects->count) {
        Inst *inst = vec_pop(*suspects);
        if (!is_live(marker, inst))
            edit_erase(marker->pass, inst);
    }
    for_each_variable(variable, function) {
        if (!is_live(marker, variable))
            edit_erase_variable(marker->pass, variable);
    }
    Blocks blocks = function->blocks;
    for (uint32_t i = 0; i < blocks.count;) {
        Block *block = blocks.items[i];
        i = block->merge_inst && !is_live(marker, terminator(block)) ? remove_construct(marker->pass, blocks, block)
                                                                     : i + 1;
    }
    edit_prune(marker->pass, function);
}

static void sweep_module(const Marker *marker)
{
    Pass *pass = marker->pass;
    for_each_function(function, pass->module) {
        if (is_live(marker, &function->def))
            sweep_function(marker, function);
        else
            edit_erase_function(pass, function);
    }
    for_each(Inst, trailer, pass->module->trailers) {
        if (!is_live(marker, trailer))
            edit_erase_trailer(pass, trailer);
    }
    edit_drop_erased_functions(pass);
    for_each_global(global, pass->module) {
        if (is_live(marker, global))
            continue;
        remark_removed_global(pass, global);
        edit_replace_in_interfaces(pass, global, (Insts){0});
        edit_erase(pass, global);
    }
}

static void run(Pass *pass)
{
    /* What is dead can go only all together, so the sweep is one rewrite. */
    if (!pass_step(pass))
        return;
    Marker marker = {.pass = pass, .states = NEW_ARRAY(pass->scratch, uint8_t, pass->module->insts.count)};
    marker.purities.arena = pass->scratch;
    mark_roots(&marker);
    drain(&marker);
    for_each_global(global, pass->module)
        mark_if_subjects_survive(&marker, global);
    for_each(Inst, trailer, pass->module->trailers)
        mark_if_subjects_survive(&marker, trailer);
    sweep_module(&marker);
}

const PassInfo pass_adce = {
    .name = "adce",
    .summary = "Remove dead instructions, stores, branches, loops, functions and globals",
    .run = run,
};
