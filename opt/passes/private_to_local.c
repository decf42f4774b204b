/* Makes a Private variable local to the one function that uses it, where the passes over local variables can reach it.
 * That function must be an entry point that nothing calls, since a local variable forgets its value between calls.
 * A variable that holds a resource must go, so each entry point that uses it gets its own.
 *
 * Left alone: a variable whose address escapes, and a constant table that is indexed dynamically, which drivers keep in
 * constant memory for as long as it is global. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/pointer_rewrites.h"

static bool runs_once(const Function *function)
{
    for_each_use(use, &function->def) {
        uint32_t op = use->user->op;
        if (op != SpvOpEntryPoint && op != SpvOpExecutionMode && op != SpvOpExecutionModeId)
            return false;
    }
    return function->def.uses && !find_decoration(&function->def, SpvDecorationLinkageAttributes);
}

static bool has_dynamic_index(const Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        if (!is_constant(arg(chain, i)))
            return true;
    }
    return false;
}

/* Whether the user takes a pointer of any storage class, and keeps no trace of it. */
static bool is_direct_access(const Operand *use)
{
    const Inst *user = use->user;
    if (user->op == SpvOpLoad || user->op == SpvOpCopyMemory)
        return true;
    if (user->op == SpvOpStore)
        return operand_index(use) == 0;
    /* Modf and Frexp write through a pointer, and all that is done to a ray query names it by one. */
    const Inst *pointee = pointee_type(use->def);
    return (is_extended(user, SET_GLSL) && ir_traits(user) & TRAIT_WRITES) ||
           (pointee && pointee->op == SpvOpTypeRayQueryKHR && user->op != SpvOpFunctionCall && user->op != SpvOpStore &&
            !(user->type && is_pointer_type(user->type)));
}

/* A function that the variable may move to, or NULL. */
static Function *find_home(const Module *module, const Inst *variable, Uses uses)
{
    bool may_multiply = holds_resource(module, pointee_type(variable));
    Function *home = NULL;
    bool is_written = false;
    bool is_indexed = false;
    for_each(Operand, use, uses) {
        const Inst *user = use->user;
        if (user->op == SpvOpEntryPoint)
            continue;
        if (!user->block)
            return NULL;
        if (home != user->block->function && ((home && !may_multiply) || !runs_once(user->block->function)))
            return NULL;
        home = user->block->function;
        if (derives_pointer(use))
            is_indexed |= has_dynamic_index(user);
        else if (is_direct_access(use))
            is_written |= user->op != SpvOpLoad;
        else
            return NULL;
    }
    bool is_table = variable->count > 1 && is_indexed && !is_written;
    return is_table ? NULL : home;
}

static Inst *add_local(Pass *pass, const Inst *global, Function *home)
{
    Inst *type = type_pointer(pass->module, SpvStorageClassFunction, pointee_type(global));
    Inst *local = edit_add_variable(pass, home, type, initializer_of(global));
    edit_decorate_like(pass, local, global);
    return local;
}

static void make_local(Pass *pass, Inst *global, Function *home)
{
    edit_replace_in_interfaces(pass, global, (Insts){0});
    IdMap others = {0}; /* by function */
    Insts locals = {0};
    for_each_use(use, global) {
        Function *function = use->user->block->function;
        if (function == home)
            continue;
        if (!map_get(&others, &function->def)) {
            vec_push(pass->scratch, locals, add_local(pass, global, function));
            map_set(pass->scratch, &others, &function->def, vec_last(locals));
        }
        edit_set_operand(pass, use, map_get(&others, &function->def));
    }
    vec_push(pass->scratch, locals, add_local(pass, global, home));
    edit_replace(pass, global, vec_last(locals));
    for_each(Inst, local, locals)
        propagate_storage_class(pass, local);
}

static void run(Pass *pass)
{
    Uses uses = {0};
    for_each_global(global, pass->module) {
        if (global->op != SpvOpVariable || storage_class(global) != SpvStorageClassPrivate ||
            find_decoration(global, SpvDecorationLinkageAttributes))
            continue;
        uses.count = 0;
        collect_pointer_uses(pass->scratch, global, &uses);
        Function *home = find_home(pass->module, global, uses);
        if (home && pass_step(pass))
            make_local(pass, global, home);
    }
}

const PassInfo pass_private_to_local = {
    .name = "private-to-local",
    .summary = "Make a Private variable local to the one entry point that uses it",
    .run = run,
};
