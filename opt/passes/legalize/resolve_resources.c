/* Makes each access name one resource, where phis and selects choose among several. The choices are mirrored by phis
 * and selects of a number, and the access is repeated for each resource in a switch on it. Two elements of one array
 * count as two resources, since one index for both would be less uniform than either.
 *
 * A resource that is taken out of a loaded array or struct is loaded by itself instead. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/repeat_access.h"

enum {
    DEEPEST_DERIVATION = 16,
};

/* All that one phi or select can come to. */
typedef struct Web {
    Pass *pass;
    Insts choices;     /* the first is that one */
    Insts candidates;  /* what they choose among, less repeats */
    IdNumbers numbers; /* from 1: a choice's place, or that of the candidate which a value equals */
    Inst *selector;
    bool are_always_valid;
} Web;

typedef struct Resolver {
    Pass *pass;
    IdMap webs; /* by choice */
} Resolver;

// NOLINTBEGIN(misc-no-recursion): DEEPEST_DERIVATION bounds it

static bool derive_alike(const Module *module, const Inst *a, const Inst *b, uint32_t depth)
{
    if (a == b)
        return true;
    if (a->op != b->op || a->type != b->type || a->count != b->count || !derives_resource(module, a) ||
        !same_decorations(a, b) || depth == DEEPEST_DERIVATION)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (arg(a, i) && arg(b, i) ? !derive_alike(module, arg(a, i), arg(b, i), depth + 1)
                                   : arg(a, i) || arg(b, i) || literal(a, i) != literal(b, i))
            return false;
    }
    return true;
}

/* An index that is computed may hold only where it is chosen, and an array without a size is seldom filled. */
static bool is_always_valid(const Module *module, const Inst *value, uint32_t depth)
{
    if (!value->block)
        return !is_variable(value) || (pointee_type(value) && pointee_type(value)->op != SpvOpTypeRuntimeArray);
    if (!derives_resource(module, value) || depth == DEEPEST_DERIVATION)
        return false;
    for_each_operand(operand, value) {
        if (operand->def && !is_always_valid(module, operand->def, depth + 1))
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

static Operand *first_alternative(const Inst *choice)
{
    return &choice->operands[choice->op == SpvOpSelect];
}

static void add_to_web(Web *web, Inst *value)
{
    Pass *pass = web->pass;
    if (value->op == SpvOpUndef || number_get(&web->numbers, value) || web->candidates.count > MOST_ARMS)
        return;
    bool is_choice = chooses_resource(pass->module, value);
    Insts *list = is_choice ? &web->choices : &web->candidates;
    uint32_t place = is_choice ? list->count : 0;
    while (place < list->count && !derive_alike(pass->module, list->items[place], value, 0))
        place++;
    if (place == list->count)
        vec_push(pass->scratch, *list, value);
    number_set(pass->scratch, &web->numbers, value, place + 1);
    web->are_always_valid &= is_choice || is_always_valid(pass->module, value, 0);
}

/* Builds choices like the web's, which give `values[N]` where those give the candidate N. NULL is undefined. */
static Inst *mirror(const Web *web, Inst *type, Inst *const *values)
{
    Pass *pass = web->pass;
    Inst *undefined = constant_undef(pass->module, type);
    Inst **mirrors = NEW_ARRAY(pass->scratch, Inst *, web->choices.count);
    for (uint32_t i = 0; i < web->choices.count; i++) {
        Inst *choice = web->choices.items[i];
        mirrors[i] = choice->op == SpvOpPhi ? edit_add_phi(pass, choice->block, type)
                                            : edit_insert(pass, choice, SpvOpSelect, type,
                                                          ARGS(ID(arg(choice, 0)), ID(undefined), ID(undefined)));
    }
    for (uint32_t i = 0; i < web->choices.count; i++) {
        const Inst *choice = web->choices.items[i];
        for (const Operand *way = first_alternative(choice); way != choice->operands + choice->count; way++) {
            uint32_t number = number_get(&web->numbers, way->def);
            Inst *value = !number                                    ? NULL
                          : chooses_resource(pass->module, way->def) ? mirrors[number - 1]
                                                                     : values[number - 1];
            if (value)
                edit_set_operand(pass, &mirrors[i]->operands[operand_index(way)], value);
        }
    }
    return mirrors[0];
}

/* What a candidate is computed from comes to the access the way that the candidate did. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_DERIVATION bounds it
static Inst *carry(const Web *web, uint32_t number, Inst *value, Inst *position, uint32_t depth)
{
    Pass *pass = web->pass;
    if (!value->block || is_variable(value) || value->op == SpvOpFunctionParameter)
        return value;
    if (!derives_resource(pass->module, value) || depth == DEEPEST_DERIVATION) {
        Inst **values = NEW_ARRAY(pass->scratch, Inst *, web->candidates.count);
        values[number] = value;
        return mirror(web, value->type, values);
    }
    Inst *copy = edit_rematerialize(pass, value, position);
    for_each_operand(operand, copy) {
        if (operand->def)
            edit_set_operand(pass, operand, carry(web, number, operand->def, copy, depth + 1));
    }
    return copy;
}

static Inst *make_candidate(void *context, uint32_t number, Inst *position)
{
    const Web *web = context;
    return carry(web, number, web->candidates.items[number], position, 0);
}

/* NULL if there are too many candidates, or one that is loaded from a variable which could not be promoted. */
static Web *find_web(Pass *pass, Inst *choice)
{
    Web *web = NEW(pass->scratch, Web);
    *web = (Web){.pass = pass, .are_always_valid = true};
    add_to_web(web, choice);
    for (uint32_t i = 0; i < web->choices.count; i++) {
        const Inst *each = web->choices.items[i];
        for (const Operand *way = first_alternative(each); way != each->operands + each->count; way++)
            add_to_web(web, way->def);
    }
    for_each(Inst, candidate, web->candidates) {
        if (candidate->block && !is_variable(candidate) && candidate->op != SpvOpFunctionParameter &&
            !derives_resource(pass->module, candidate))
            return NULL;
    }
    return web->candidates.count && web->candidates.count <= MOST_ARMS ? web : NULL;
}

static Inst *selector_of(Web *web)
{
    Pass *pass = web->pass;
    if (web->selector || web->candidates.count == 1)
        return web->selector;
    Inst **numbers = NEW_ARRAY(pass->scratch, Inst *, web->candidates.count);
    for (uint32_t i = 0; i < web->candidates.count; i++)
        numbers[i] = constant_uint(pass->module, i);
    return web->selector = mirror(web, type_uint(pass->module), numbers);
}

static bool resolve_access(void *context, Inst *access)
{
    Resolver *resolver = context;
    Pass *pass = resolver->pass;
    Inst *choice = find_in_derivation(pass->module, access, chooses_resource);
    Web *web = choice ? map_get(&resolver->webs, choice) : NULL;
    if (choice && !web)
        map_set(pass->scratch, &resolver->webs, choice, web = find_web(pass, choice));
    if (!web || !pass_step(pass))
        return false;
    repeat_access(
        pass, access,
        &(Alternatives){choice, selector_of(web), web->candidates.count, web->are_always_valid, web, make_candidate});
    return true;
}

static void load_part_alone(Pass *pass, Inst *extract)
{
    Inst *load = arg(extract, 0);
    if (load->op != SpvOpLoad || storage_class(arg(load, 0)) != SpvStorageClassUniformConstant ||
        !holds_resource(pass->module, extract->type) || !pass_step(pass))
        return;
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(arg(load, 0)));
    for (uint32_t i = 1; i < extract->count; i++)
        vec_push(pass->scratch, args, ID(constant_uint(pass->module, literal(extract, i))));
    Inst *type = type_pointer(pass->module, SpvStorageClassUniformConstant, extract->type);
    Inst *chain = edit_insert(pass, extract, SpvOpAccessChain, type, ARGS_OF(args));
    edit_inherit_decoration(pass, chain, load, SpvDecorationNonUniform);
    edit_inherit_decoration(pass, edit_rewrite(pass, extract, SpvOpLoad, ARGS(ID(chain))), load,
                            SpvDecorationNonUniform);
    edit_erase_if_unused(pass, load);
}

static void run(Pass *pass)
{
    Resolver resolver = {.pass = pass};
    for_each_defined_function(function, pass->module) {
        bool has_choice = false;
        cfg_analyze(function);
        for_each_block(block, function) {
            for_each_phi(phi, block)
                has_choice |= chooses_resource(pass->module, phi);
            for_each_inst(inst, block) {
                has_choice |= chooses_resource(pass->module, inst);
                if (inst->op == SpvOpCompositeExtract)
                    load_part_alone(pass, inst);
            }
        }
        if (has_choice)
            for_each_access(pass, function, resolve_access, &resolver);
    }
}

const PassInfo pass_resolve_resources = {
    .name = "resolve-resources",
    .summary = "Repeat an access for each resource that it may be given at run time",
    .run = run,
    .is_essential = true,
};
