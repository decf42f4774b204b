#include "opt/edit/edit.h"

#include "debuginfo/debuginfo.h"

#include "opt/analysis/pointers.h"

enum {
    /* A driver takes a load apart before it drops what is unused, so a larger one is not kept for the debugger's sake.
     */
    MOST_PARTS_OF_KEPT_LOAD = 64,
};

static Inst *place_before(Inst *position, Inst *inst)
{
    inst->block = position->block;
    list_insert(&position->block->body, position, inst);
    /* The new instruction starts the work of that line, so earlier assignments must be visible at it. */
    debug_slide(position, inst);
    return inst;
}

static Inst *make_like(Pass *pass, const Inst *model, uint32_t op, Inst *type, Args args)
{
    Inst *inst = ir_make(pass->module, op, type, args);
    inst->location = model->location;
    inst->word_offset = model->word_offset;
    return inst;
}

Inst *edit_insert(Pass *pass, Inst *position, uint32_t op, Inst *type, Args args)
{
    return place_before(position, make_like(pass, position, op, type, args));
}

Inst *edit_rematerialize(Pass *pass, const Inst *original, Inst *position)
{
    Inst *copy = ir_clone_unlinked(pass->module, original);
    ir_link_operands(copy);
    copy->location = position->location;
    return place_before(position, copy);
}

Inst *edit_add_phi(Pass *pass, Block *block, Inst *type)
{
    Inst *phi = ir_new(pass->module, SpvOpPhi, type, block->preds.count);
    Inst *undefined = constant_undef(pass->module, type);
    for_each_operand(operand, phi)
        operand->def = undefined;
    ir_append(block, phi);
    return phi;
}

Inst *edit_add_variable(Pass *pass, Function *function, Inst *pointer_type, Inst *initializer)
{
    const Arg args[] = {LITERAL(literal(pointer_type, 0)), ID(initializer)};
    Inst *variable = ir_make(pass->module, SpvOpVariable, pointer_type, (Args){args, initializer ? 2 : 1});
    if (function)
        ir_append(entry_block(function), variable);
    else
        ir_add_global(pass->module, variable);
    return variable;
}

void edit_set_operand(Pass *pass, Operand *operand, Inst *value)
{
    (void)pass;
    ir_set_operand(operand, value);
}

static void mark_assigned(Inst *value)
{
    if (value && value->block)
        value->flags |= INST_ASSIGNED;
}

/* Takes one from `room` for the type and for each part in it, at any depth, and returns whether that was enough. */
static bool fits(const Inst *type, uint32_t *room) // NOLINT(misc-no-recursion): `room` bounds it
{
    if (!*room)
        return false;
    --*room;
    for (uint32_t i = 0; is_aggregate_type(type) && i < part_count(type); i++) {
        if (!fits(part_type(type, i), room))
            return false;
    }
    return true;
}

/* A variable that copies a struct out of a buffer has no layout, and can be shown by the load, which has one. */
static void mark_copied_load(Inst *value)
{
    uint32_t room = MOST_PARTS_OF_KEPT_LOAD;
    if (value->op == SpvOpCopyLogical)
        value = arg(value, 0);
    if (value->op == SpvOpLoad && !holds_variable(value) && fits(value->type, &room))
        mark_assigned(value);
}

static void remove_inst(Pass *pass, Inst *inst, Inst *replacement)
{
    if (holds_variable(inst) && replacement) {
        mark_assigned(replacement);
    } else if (holds_variable(inst) && (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpCompositeInsert)) {
        /* The variable can still be shown by its parts. */
        for_each_operand(operand, inst)
            mark_assigned(operand->def);
    }
    if (inst->records)
        debug_slide(inst, inst->next);
    ir_erase(pass->module, inst, replacement);
}

void edit_replace(Pass *pass, Inst *old, Inst *value)
{
    ir_replace_uses(old, value);
    if (is_variable(old) && is_variable(value)) {
        value->flags |= old->flags & INST_STALE;
        if (!debug_name(pass->debug, value))
            debug_copy_name(pass->debug, old, value);
    }
    remove_inst(pass, old, value);
}

Inst *edit_rewrite(Pass *pass, Inst *old, uint32_t op, Args args)
{
    Inst *inst = edit_insert(pass, old, op, old->type, args);
    inst->decorations = old->decorations;
    debug_copy_name(pass->debug, old, inst);
    edit_replace(pass, old, inst);
    return inst;
}

Inst *edit_keep_non_uniform(Pass *pass, const Inst *decorated, Inst *value, Inst *position)
{
    if (!find_decoration(decorated, SpvDecorationNonUniform) || find_decoration(value, SpvDecorationNonUniform))
        return value;
    Inst *copy = edit_insert(pass, position, SpvOpCopyObject, value->type, ARGS(ID(value)));
    edit_inherit_decoration(pass, copy, decorated, SpvDecorationNonUniform);
    return copy;
}

void edit_narrow(Pass *pass, Inst *inst)
{
    edit_drop_no_wrap(pass, inst);
    inst->flags |= INST_NARROWED;
}

void edit_hoist(Pass *pass, Inst *inst, Inst *position)
{
    debug_slide(inst, inst->next);
    ir_detach(pass->module, inst);
    edit_drop_no_wrap(pass, inst);
    inst->location = debug_hoist_location(pass->debug, inst->location, position->location);
    place_before(position, inst);
}

static void note_lost_store(Pass *pass, Inst *store, Inst *value)
{
    Inst *root = pointer_root(arg(store, 0));
    uint32_t storage = storage_class(root);
    debug_note_store_lost(store);
    if (may_be_shown(storage)) {
        root->flags |= INST_STALE;
        debug_note_assignment(pass->debug, store, store->location, arg(store, 0), value);
    } else {
        debug_note_stale_buffer(pass->debug);
    }
    if (storage == SpvStorageClassFunction && arg(store, 0) == root && value) {
        mark_assigned(value);
        mark_copied_load(value);
    }
}

void edit_erase(Pass *pass, Inst *inst)
{
    if (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) {
        note_lost_store(pass, inst, inst->op == SpvOpStore ? arg(inst, 1) : NULL);
        debug_note_never_restored(pass->debug, pointer_root(arg(inst, 0)));
    }
    remove_inst(pass, inst, NULL);
}

static bool is_removable(const Inst *inst)
{
    return inst && !inst->uses && can_be_erased(inst);
}

void edit_erase_if_unused(Pass *pass, Inst *inst)
{
    if (!is_removable(inst))
        return;
    ArenaMark mark = arena_mark(pass->scratch);
    Insts erased = {0};
    for (remove_inst(pass, inst, NULL);; inst = vec_pop(erased)) {
        for_each_operand(operand, inst) {
            if (is_removable(operand->def)) {
                remove_inst(pass, operand->def, NULL);
                vec_push(pass->scratch, erased, operand->def);
            }
        }
        if (!erased.count)
            break;
    }
    arena_rewind(pass->scratch, mark);
}

void edit_erase_notes_on(Pass *pass, Inst *subject)
{
    ArenaMark mark = arena_mark(pass->scratch);
    Insts erased = {0};
    for (;; subject = vec_pop(erased)) {
        while (subject->uses) {
            vec_push(pass->scratch, erased, subject->uses->user);
            remove_inst(pass, subject->uses->user, NULL);
        }
        if (!erased.count)
            break;
    }
    arena_rewind(pass->scratch, mark);
}

void edit_erase_redundant_store(Pass *pass, Inst *store)
{
    /* If it ended a lost store's time on show, something else must. The memory cannot, since the earlier store that it
     * rests on may go too. */
    if (debug_note_store_lost(store)) {
        debug_note_assignment(pass->debug, store, store->location, arg(store, 0), NULL);
        debug_note_equal(pass->debug, store, arg(store, 0), arg(store, 1));
    }
    remove_inst(pass, store, NULL);
}

void edit_erase_overwritten_store(Pass *pass, Inst *store, Inst *later)
{
    Inst *pointer = arg(later, 0);
    Inst *root = pointer_root(pointer);
    /* Nothing could end the time on show of a value that was stored to a part. */
    note_lost_store(pass, store, is_variable(pointer) ? arg(store, 1) : NULL);
    remove_inst(pass, store, NULL);
    /* Lowering counts the stores that a global has lost, so for one of those a part may speak for the whole. */
    bool stays_global = root->flags & INST_GLOBAL && storage_class(root) != SpvStorageClassPrivate;
    if (may_be_shown(storage_class(root)) && (is_variable(pointer) || stays_global))
        debug_note_memory_restored(pass->debug, later->next, root);
    else
        debug_note_never_restored(pass->debug, root);
}

static void drop_list(Pass *pass, InstList *list)
{
    for_each_in_list(inst, *list)
        ir_erase(pass->module, inst, NULL);
}

void edit_erase_function(Pass *pass, Function *function)
{
    drop_list(pass, &function->variables);
    for_each_block(block, function) {
        drop_list(pass, &block->phis);
        drop_list(pass, &block->body);
    }
    function->def.flags |= INST_ERASED;
}

void edit_erase_trailer(Pass *pass, Inst *trailer)
{
    (void)pass;
    ir_unlink_operands(trailer);
    trailer->flags |= INST_ERASED;
}

void edit_drop_erased_functions(Pass *pass)
{
    Module *module = pass->module;
    uint32_t kept = 0;
    for_each_function(function, module) {
        if (!is_erased(&function->def))
            module->functions.items[kept++] = function;
    }
    module->functions.count = kept;
    kept = 0;
    for_each(Inst, trailer, module->trailers) {
        if (!is_erased(trailer))
            module->trailers.items[kept++] = trailer;
    }
    module->trailers.count = kept;
}

void edit_assign_part(Pass *pass, Inst *whole, uint32_t index, Inst *part)
{
    part->flags |= whole->flags & INST_STALE;
    debug_note_part(pass->debug, whole, index, part);
    if (whole->flags & INST_GLOBAL)
        vec_push(pass->module->arena, pass->module->successions, (Succession){whole, part, index});
}

void edit_erase_split_store(Pass *pass, Inst *store, Inst *const *parts)
{
    Inst *variable = arg(store, 0);
    for (uint32_t i = 0; i < part_count(pointee_type(variable)); i++) {
        if (!parts[i])
            debug_note_part_assignment(pass->debug, store, variable, i, arg(store, 1));
    }
    debug_note_equal(pass->debug, store, variable, arg(store, 1));
    mark_copied_load(arg(store, 1));
    remove_inst(pass, store, NULL);
}

void edit_erase_variable(Pass *pass, Inst *variable)
{
    if (variable->op == SpvOpVariable && variable->count > 1 && variable->block)
        debug_note_equal_on_entry(pass->debug, variable->block, variable, arg(variable, 1));
    remove_inst(pass, variable, NULL);
}

void edit_erase_partial_store(Pass *pass, Inst *store, Inst *variable, Inst *updated)
{
    note_lost_store(pass, store, arg(store, 1));
    debug_note_equal(pass->debug, store, variable, updated);
    /* Of a run of stores to components, such as `v.xyz = w`, only the last leaves a value worth keeping. */
    if (updated->op == SpvOpCompositeInsert && arg(updated, 1)->op == SpvOpCompositeInsert &&
        arg(updated, 1)->block == updated->block)
        arg(updated, 1)->flags &= (uint16_t)~INST_ASSIGNED;
    mark_assigned(updated);
    remove_inst(pass, store, NULL);
}

void edit_bind_phi(Pass *pass, Inst *phi, Inst *variable)
{
    debug_note_equal_on_entry(pass->debug, phi->block, variable, phi);
    mark_assigned(phi);
}

void edit_point_at_variable(Pass *pass, Inst *pointer)
{
    (void)pass;
    /* Legalization wants all the indexes that choose a descriptor in one chain. */
    const Inst *type = pointee_type(pointer) ? innermost_type(pointee_type(pointer)) : NULL;
    if (type && storage_class(pointer) != SpvStorageClassUniformConstant &&
        !find_decoration(type, SpvDecorationBlock) && !find_decoration(type, SpvDecorationBufferBlock))
        mark_assigned(pointer);
}

void edit_drop_first_index(Pass *pass, Inst *inst, Inst *part)
{
    if (inst->count == 2 && inst->type == part->type) {
        if (!is_variable(part))
            edit_inherit_decoration(pass, part, inst, SpvDecorationNonUniform);
        edit_replace(pass, inst, part);
        return;
    }
    ArenaMark mark = arena_mark(pass->scratch);
    Arg *args = NEW_ARRAY(pass->scratch, Arg, inst->count - 1);
    args[0] = ID(part);
    for (uint32_t i = 2; i < inst->count; i++)
        args[i - 1] = operand_as_arg(&inst->operands[i]);
    edit_rewrite(pass, inst, inst->op, (Args){args, inst->count - 1});
    arena_rewind(pass->scratch, mark);
}

void edit_retype(Pass *pass, Inst *inst, Inst *type)
{
    (void)pass;
    inst->type = type;
}
