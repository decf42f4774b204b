/* Merges the types that SPIR-V lets a module declare twice, where they have the same parts and decorations, and then
 * the constants of those types. Other types and plain constants are merged as they are read.
 *
 * Reflection tells equal structs apart by their names, and only the first one's survive, so -O leaves this out. */
#include "opt/edit/edit.h"
#include "opt/edit/spec.h"

enum {
    OPEN = 1,
    ON_CYCLE,
    SETTLED,
};

typedef struct Merger {
    Pass *pass;
    IdMap survivors; /* for each type and shared constant that was met, the one that stands for it */
    Table distinct;  /* the ids of the surviving types that are not interned */
    IdNumbers states;
    Insts stack; /* a NULL means that what is below it has had its parts met */
    ArgVec args;
} Merger;

static Inst *survivor(const Merger *merger, Inst *inst)
{
    Inst *found = inst ? map_get(&merger->survivors, inst) : NULL;
    return found ? found : inst;
}

static bool is_interned(const Inst *inst)
{
    return !inst->decorations && !is_aggregate_type(inst) && inst->op != SpvOpTypeRuntimeArray &&
           !(inst->flags & INST_FORWARD);
}

static Inst *find_twin(Merger *merger, Inst *type)
{
    uint32_t hash = type->op;
    for_each_operand(operand, type)
        hash = hash_mix(hash, operand->def ? operand->def->id : operand->literal);
    Probe probe = table_probe(hash);
    for (uint32_t id; (id = table_next(&merger->distinct, &probe));) {
        Inst *other = merger->pass->module->insts.items[id];
        if (other->op == type->op && same_operands(other, type) && same_decorations(other, type) &&
            pass_step(merger->pass))
            return other;
    }
    table_add(merger->pass->scratch, &merger->distinct, hash, type->id);
    return type;
}

/* Its parts have their survivors by now, except those on a cycle. A type that is on one keeps its identity, since the
 * others of the cycle already name it. */
static Inst *settle(Merger *merger, Inst *inst)
{
    Pass *pass = merger->pass;
    bool is_pinned = number_get(&merger->states, inst) == ON_CYCLE;
    number_set(pass->scratch, &merger->states, inst, SETTLED);
    if (is_pinned || !is_interned(inst)) {
        for_each_operand(operand, inst) {
            if (operand->def)
                edit_set_operand(pass, operand, survivor(merger, operand->def));
        }
        return is_pinned || inst->flags & INST_FORWARD ? inst : find_twin(merger, inst);
    }
    merger->args.count = 0;
    for_each_operand(operand, inst)
        vec_push(pass->scratch, merger->args,
                 operand->def ? ID(survivor(merger, operand->def)) : LITERAL(operand->literal));
    return intern(pass->module, inst->op, survivor(merger, inst->type), ARGS_OF(merger->args));
}

static bool is_unmet(const Merger *merger, const Inst *inst)
{
    return inst && inst->flags & INST_SHARED && inst->op != SpvOpString && inst->op != SpvOpExtInstImport &&
           !map_get(&merger->survivors, inst);
}

/* Depth first, where a type stands for itself until its parts are settled. That ends the cycles of forward pointers. */
static Inst *meet(Merger *merger, Inst *root)
{
    Arena *scratch = merger->pass->scratch;
    IdMap *survivors = &merger->survivors;
    if (is_unmet(merger, root))
        vec_push(scratch, merger->stack, root);
    while (merger->stack.count) {
        Inst *inst = vec_pop(merger->stack);
        if (!inst) {
            inst = vec_pop(merger->stack);
            map_set(scratch, survivors, inst, settle(merger, inst));
        } else if (is_unmet(merger, inst)) {
            map_set(scratch, survivors, inst, inst);
            number_set(scratch, &merger->states, inst, OPEN);
            vec_push(scratch, merger->stack, inst);
            vec_push(scratch, merger->stack, NULL);
            for (uint32_t i = 0; i <= inst->count; i++) {
                Inst *part = i < inst->count ? arg(inst, i) : inst->type;
                if (is_unmet(merger, part))
                    vec_push(scratch, merger->stack, part);
                else if (part && number_get(&merger->states, part) == OPEN)
                    number_set(scratch, &merger->states, part, ON_CYCLE);
            }
        }
    }
    return survivor(merger, root);
}

static void update(Merger *merger, Inst *inst)
{
    if (inst->type)
        edit_retype(merger->pass, inst, meet(merger, inst->type));
    for_each_operand(operand, inst) {
        if (operand->def && operand->def->flags & INST_SHARED)
            edit_set_operand(merger->pass, operand, meet(merger, operand->def));
    }
}

static void update_list(Merger *merger, InstList list)
{
    for_each_in_list(inst, list) {
        update(merger, inst);
        /* Its two types may have become one, which it does not allow. */
        if (inst->op == SpvOpCopyLogical && inst->type == arg(inst, 0)->type)
            edit_rewrite(merger->pass, inst, SpvOpCopyObject, ARGS(ID(arg(inst, 0))));
    }
}

/* Real code has been updated, but constants that only debug info shows may be made of the merged ones too. */
static void retire_merged(const Merger *merger)
{
    for_each(Inst, inst, merger->pass->module->insts) {
        if (survivor(merger, inst) != inst)
            edit_merge_shared(merger->pass, inst, survivor(merger, inst));
    }
    edit_intern_again(merger->pass);
}

static void run(Pass *pass)
{
    Merger merger = {.pass = pass};
    Module *module = pass->module;
    update_list(&merger, module->globals);
    for_each(Inst, mode, module->execution_modes)
        update(&merger, mode);
    for_each_function(function, module) {
        update(&merger, &function->def);
        update_list(&merger, function->parameters);
        update_list(&merger, function->variables);
        for_each_block(block, function) {
            update_list(&merger, block->phis);
            update_list(&merger, block->body);
        }
    }
    for_each(Inst, trailer, module->trailers)
        update(&merger, trailer);
    retire_merged(&merger);
}

const PassInfo pass_merge_duplicates = {
    .name = "merge-duplicates",
    .summary = "Merge equal structs, arrays and pointer types, and their constants",
    .run = run,
};
