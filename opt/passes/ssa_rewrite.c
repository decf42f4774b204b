/* Promotes local variables to SSA values. A load through an access chain becomes an extract, and a store an insert.
 * Phis go at the iterated dominance frontier of the stores (Cytron et al.), but only where a load asks for one.
 *
 * Left in memory: a variable whose address escapes, one with an array or matrix that is indexed dynamically, and a
 * handle or logical pointer that would need a phi. With `resources` it gets one, which resolve-resources must remove.
 */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/reports/reasons.h"
#include "opt/transforms/phis.h"
#include "opt/transforms/pointer_rewrites.h"

enum {
    SETTING_RESOURCES,
    DEEPEST_ACCESS = 32,
};

typedef struct Promotion {
    Inst *variable;
    Insts accesses;  /* loads and stores, in block order */
    Insts leftovers; /* access chains and lifetime markers */
    bool is_read;
} Promotion;

typedef VEC(Promotion *) Promotions;

/* Where in a variable an access goes. Only the last index, into a vector, can be dynamic. */
typedef struct Route {
    Arg args[2 + DEEPEST_ACCESS]; /* two free places for the operands of an insert, and then the literal indexes */
    uint32_t depth;
    Inst *type; /* of what the literal indexes lead to */
    Inst *dynamic_index;
} Route;

typedef struct Rewriter {
    Pass *pass;
    IdMap promotions; /* by variable */
    Uses uses;
    PhiBuilder builder;
} Rewriter;

static bool follow_chain(const Inst *chain, Route *route)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        uint32_t index;
        if (route->dynamic_index || route->depth == DEEPEST_ACCESS)
            return false;
        if (constant_index(arg(chain, i), &index) && index < part_count(route->type)) {
            route->args[2 + route->depth++] = LITERAL(index);
            route->type = part_type(route->type, index);
        } else if (route->type->op == SpvOpTypeVector) {
            route->dynamic_index = arg(chain, i);
        } else {
            return false;
        }
    }
    return true;
}

static bool find_route(const Inst *pointer, Route *route)
{
    const Inst *chains[DEEPEST_ACCESS];
    uint32_t count = 0;
    for (; is_access_chain(pointer); pointer = arg(pointer, 0)) {
        if (count == DEEPEST_ACCESS)
            return false;
        chains[count++] = pointer;
    }
    route->depth = 0;
    route->type = pointee_type(pointer);
    route->dynamic_index = NULL;
    while (count--) {
        if (!follow_chain(chains[count], route))
            return false;
    }
    return true;
}

static Promotion *consider(Rewriter *rewriter, Inst *variable)
{
    Arena *scratch = rewriter->pass->scratch;
    if (variable->op != SpvOpVariable)
        return NULL;
    rewriter->uses.count = 0;
    collect_pointer_uses(scratch, variable, &rewriter->uses);
    Promotion promotion = {.variable = variable};
    uint32_t accesses = 0;
    for_each(Operand, use, rewriter->uses) {
        Route route;
        if (is_plain_access(use)) {
            promotion.is_read |= use->user->op == SpvOpLoad;
            accesses++;
        } else if (is_lifetime_marker(use->user) || (is_access_chain(use->user) && find_route(use->user, &route))) {
            vec_push(scratch, promotion.leftovers, use->user);
        } else {
            remark_stays_in_memory(rewriter->pass, variable, use);
            return NULL;
        }
    }
    vec_reserve(scratch, promotion.accesses, accesses);
    return arena_copy(scratch, &promotion, sizeof promotion);
}

static Inst *derive(Pass *pass, Inst *access, const Inst *precision, uint32_t op, Inst *type, Args args)
{
    Inst *value = edit_insert(pass, access, op, type, args);
    edit_inherit_decoration(pass, value, precision, SpvDecorationRelaxedPrecision);
    return value;
}

static Inst *read_part(Pass *pass, Inst *access, Inst *whole, Route *route)
{
    if (!route->depth)
        return whole;
    route->args[1] = ID(whole);
    return derive(pass, access, access, SpvOpCompositeExtract, route->type, (Args){route->args + 1, 1 + route->depth});
}

static void rewrite_load(Pass *pass, Inst *load, Inst *whole)
{
    Route route;
    find_route(arg(load, 0), &route);
    Inst *value = read_part(pass, load, whole, &route);
    if (route.dynamic_index)
        value =
            derive(pass, load, load, SpvOpVectorExtractDynamic, load->type, ARGS(ID(value), ID(route.dynamic_index)));
    edit_replace(pass, load, edit_keep_non_uniform(pass, load, value, load));
}

/* Returns the variable's new value. */
static Inst *rewrite_partial_store(Pass *pass, Inst *store, Inst *variable, Inst *whole)
{
    Route route;
    find_route(arg(store, 0), &route);
    Inst *value = arg(store, 1);
    if (route.dynamic_index)
        value = derive(pass, store, variable, SpvOpVectorInsertDynamic, route.type,
                       ARGS(ID(read_part(pass, store, whole, &route)), ID(value), ID(route.dynamic_index)));
    if (route.depth) {
        route.args[0] = ID(value);
        route.args[1] = ID(whole);
        value = derive(pass, store, variable, SpvOpCompositeInsert, whole->type, (Args){route.args, 2 + route.depth});
    }
    edit_erase_partial_store(pass, store, variable, value);
    return value;
}

static bool overwrites_all(const Promotion *promotion, const Inst *access)
{
    return access->op == SpvOpStore && arg(access, 0) == promotion->variable;
}

static bool needs_phi(const Rewriter *rewriter, const Promotion *promotion)
{
    const Block *block = NULL;
    for_each(Inst, access, promotion->accesses) {
        if (access->block == block)
            continue;
        block = access->block;
        const Reach *reach = reaching_at_entry(&rewriter->builder.reaching, block);
        if (!overwrites_all(promotion, access) && reach && (reach->block == block || !reach->at_exit))
            return true;
    }
    return false;
}

static void rewrite_accesses(Rewriter *rewriter, const Promotion *promotion)
{
    Pass *pass = rewriter->pass;
    Block *block = NULL;
    Inst *value = NULL;
    for_each(Inst, access, promotion->accesses) {
        if (access->block != block && !overwrites_all(promotion, access))
            value = phi_builder_value_on_entry(&rewriter->builder, access->block);
        block = access->block;
        if (access->op == SpvOpLoad) {
            rewrite_load(pass, access, current_value(value));
            continue;
        }
        if (overwrites_all(promotion, access)) {
            value = arg(access, 1);
            edit_erase(pass, access);
        } else {
            value = rewrite_partial_store(pass, access, promotion->variable, current_value(value));
        }
        reaching_define(&rewriter->builder.reaching, block, value);
    }
}

static bool promote_accesses(Rewriter *rewriter, const Promotion *promotion)
{
    Pass *pass = rewriter->pass;
    PhiBuilder *builder = &rewriter->builder;
    Inst *variable = promotion->variable;
    Inst *type = pointee_type(variable);
    /* A null resource is how an HLSL front end says that there is none yet. */
    Inst *initial = initializer_of(variable);
    if (!initial || (initial->op == SpvOpConstantNull && is_resource_type(pass->module, type)))
        initial = constant_undef(pass->module, type);
    phi_builder_begin(builder, initial);
    /* The stores hold their blocks' places until their values are known. */
    for_each(Inst, access, promotion->accesses) {
        if (access->op == SpvOpStore)
            reaching_define(&builder->reaching, access->block, access);
    }
    reaching_solve(&builder->reaching);
    bool may_choose = pass->settings[SETTING_RESOURCES] && is_resource_type(pass->module, type);
    if (pass->module->structured && type_is_opaque(type) && !may_choose && needs_phi(rewriter, promotion)) {
        remark_missed(pass, variable, "stays-in-memory",
                      "stays in memory: it holds different handles on different paths");
        return false;
    }
    if (!pass_step(pass))
        return false;
    rewrite_accesses(rewriter, promotion);
    phi_builder_finish(builder);
    for_each(Inst, phi, builder->phis) {
        edit_inherit_decoration(pass, phi, variable, SpvDecorationRelaxedPrecision);
        edit_bind_phi(pass, phi, variable);
    }
    return true;
}

static void promote(Rewriter *rewriter, const Promotion *promotion)
{
    Pass *pass = rewriter->pass;
    if (promotion->is_read ? !promote_accesses(rewriter, promotion) : !pass_step(pass))
        return;
    for_each(Inst, access, promotion->accesses) {
        if (!is_erased(access))
            edit_erase(pass, access);
    }
    for_each(Inst, leftover, promotion->leftovers)
        edit_erase(pass, leftover);
    edit_erase_variable(pass, promotion->variable);
}

static void rewrite_function(Rewriter *rewriter, Function *function)
{
    Pass *pass = rewriter->pass;
    cfg_analyze(function);
    expand_local_copies(pass, function);
    Promotions promotions = {0};
    for_each_variable(variable, function) {
        Promotion *promotion = consider(rewriter, variable);
        if (promotion) {
            map_set(pass->scratch, &rewriter->promotions, variable, promotion);
            vec_push(pass->scratch, promotions, promotion);
        }
    }
    if (!promotions.count)
        return;
    /* In the order of first access, a chain of copies is replaced from its source on, and each use moves once. */
    Promotions order = {0};
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            bool accesses = inst->op == SpvOpLoad || inst->op == SpvOpStore;
            Promotion *promotion = accesses ? map_get(&rewriter->promotions, pointer_root(arg(inst, 0))) : NULL;
            if (promotion && !promotion->accesses.count)
                vec_push(pass->scratch, order, promotion);
            if (promotion)
                vec_push(pass->scratch, promotion->accesses, inst);
        }
    }
    phi_builder_init(&rewriter->builder, pass, function);
    for_each(Promotion, promotion, promotions) {
        if (!promotion->accesses.count)
            promote(rewriter, promotion);
    }
    for_each(Promotion, promotion, order)
        promote(rewriter, promotion);
    remove_trivial_phis(pass, function);
    localize_image_handles(pass, function);
}

static void run(Pass *pass)
{
    Rewriter rewriter = {.pass = pass};
    for_each_function(function, pass->module) {
        if (function->variables.first)
            rewrite_function(&rewriter, function);
    }
}

const PassInfo pass_ssa_rewrite = {
    .name = "ssa-rewrite",
    .summary = "Promote local variables to SSA values",
    .run = run,
    .settings = {[SETTING_RESOURCES] = {"resources", 0}},
    .promotes_variables = true,
};
