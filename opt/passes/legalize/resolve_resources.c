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
    LAST_BIT = 63, /* of a set of candidates. It stands for all from that one on */
};

#define NO_CANDIDATE UINT32_MAX

/* The phis or selects that stand beside a web's own, by their places, and give a number or a value. */
typedef struct Mirror {
    uint32_t candidate;
    const Inst *value;
    Inst **choices;
} Mirror;

/* Phis and selects that feed each other. Their mirrors serve every access to any of them. */
typedef struct Web {
    Pass *pass;
    Insts choices;
    Insts candidates;   /* what they choose among, less repeats */
    IdNumbers *places;  /* from 1, by choice */
    Words ways;         /* for each alternative of each choice in turn, its candidate's number */
    VEC(uint64_t) sets; /* by choice: the candidates that it can come to */
    Inst **selectors;
    VEC(Mirror) carried;
    uint32_t at; /* the place of the choice at hand */
} Web;

typedef struct Resolver {
    Pass *pass;
    IdMap webs; /* by choice */
    IdNumbers places;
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

static bool is_no_resource(const Inst *value)
{
    return value->op == SpvOpUndef || value->op == SpvOpConstantNull;
}

static uint32_t place_of(const Web *web, const Inst *choice)
{
    return number_get(web->places, choice) - 1;
}

/* The number of the candidate that `value` equals, which is added if it is new. */
static uint32_t candidate_number(Web *web, Inst *value)
{
    uint32_t number = 0;
    while (number < web->candidates.count && !derive_alike(web->pass->module, web->candidates.items[number], value, 0))
        number++;
    if (number == web->candidates.count)
        vec_push(web->pass->scratch, web->candidates, value);
    return number;
}

/* Builds choices like the web's, which give `values[N]` where those give the candidate N. NULL is undefined. */
static Inst **mirror(Web *web, Inst *type, Inst *const *values)
{
    Pass *pass = web->pass;
    Inst *undefined = constant_undef(pass->module, type);
    Inst **mirrors = NEW_ARRAY(pass->scratch, Inst *, web->choices.count);
    for_each(Inst, choice, web->choices) {
        mirrors[place_of(web, choice)] =
            choice->op == SpvOpPhi
                ? edit_add_phi(pass, choice->block, type)
                : edit_insert(pass, choice, SpvOpSelect, type, ARGS(ID(arg(choice, 0)), ID(undefined), ID(undefined)));
    }
    const uint32_t *number = web->ways.items;
    for_each(Inst, choice, web->choices) {
        for (const Operand *way = first_alternative(choice); way != choice->operands + choice->count; way++, number++) {
            Inst *value = *number != NO_CANDIDATE    ? values[*number]
                          : is_no_resource(way->def) ? NULL
                                                     : mirrors[place_of(web, way->def)];
            if (value)
                edit_set_operand(pass, &mirrors[place_of(web, choice)]->operands[operand_index(way)], value);
        }
    }
    return mirrors;
}

static Inst *carried_value(Web *web, uint32_t candidate, Inst *value)
{
    for (uint32_t i = 0; i < web->carried.count; i++) {
        const Mirror *known = &web->carried.items[i];
        if (known->candidate == candidate && known->value == value)
            return known->choices[web->at];
    }
    Inst **values = NEW_ARRAY(web->pass->scratch, Inst *, web->candidates.count);
    values[candidate] = value;
    Mirror made = {candidate, value, mirror(web, value->type, values)};
    vec_push(web->pass->scratch, web->carried, made);
    return made.choices[web->at];
}

static bool is_fixed(const Inst *value)
{
    return !value->block || is_variable(value) || value->op == SpvOpFunctionParameter;
}

/* What a candidate is computed from comes to the access the way that the candidate did. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_DERIVATION bounds it
static Inst *carry(Web *web, uint32_t number, Inst *value, Inst *position, uint32_t depth)
{
    Pass *pass = web->pass;
    if (is_fixed(value))
        return value;
    if (!derives_resource(pass->module, value) || depth == DEEPEST_DERIVATION)
        return carried_value(web, number, value);
    Inst *copy = edit_rematerialize(pass, value, position);
    for_each_operand(operand, copy) {
        if (operand->def)
            edit_set_operand(pass, operand, carry(web, number, operand->def, copy, depth + 1));
    }
    return copy;
}

static Inst *make_candidate(void *context, uint32_t number, Inst *position)
{
    Web *web = context;
    return carry(web, number, web->candidates.items[number], position, 0);
}

static void add_choice(Resolver *resolver, Web *web, Inst *inst)
{
    Pass *pass = web->pass;
    if (!chooses_resource(pass->module, inst) || map_get(&resolver->webs, inst) == web)
        return;
    map_set(pass->scratch, &resolver->webs, inst, web);
    vec_push(pass->scratch, web->choices, inst);
    number_set(pass->scratch, web->places, inst, web->choices.count);
}

static uint64_t bit_of(uint32_t candidate)
{
    return (uint64_t)1 << (candidate < LAST_BIT ? candidate : LAST_BIT);
}

/* Each set only grows, so a choice is looked at no more often than a set has bits. */
static void spread_sets(Web *web)
{
    Arena *scratch = web->pass->scratch;
    Insts pending = {0};
    for_each(Inst, choice, web->choices)
        vec_push(scratch, pending, choice);
    for (uint32_t i = 0; i < pending.count; i++) {
        uint64_t set = web->sets.items[place_of(web, pending.items[i])];
        for_each_use(use, pending.items[i]) {
            if (!chooses_resource(web->pass->module, use->user) || !(set & ~web->sets.items[place_of(web, use->user)]))
                continue;
            web->sets.items[place_of(web, use->user)] |= set;
            vec_push(scratch, pending, use->user);
        }
    }
}

static Web *find_web(Resolver *resolver, Inst *start)
{
    Pass *pass = resolver->pass;
    Web *web = NEW(pass->scratch, Web);
    *web = (Web){.pass = pass, .places = &resolver->places};
    add_choice(resolver, web, start);
    for (uint32_t i = 0; i < web->choices.count; i++) {
        const Inst *choice = web->choices.items[i];
        uint64_t set = 0;
        for (const Operand *way = first_alternative(choice); way != choice->operands + choice->count; way++) {
            bool is_candidate = !chooses_resource(pass->module, way->def) && !is_no_resource(way->def) &&
                                web->candidates.count <= MOST_ARMS;
            uint32_t number = is_candidate ? candidate_number(web, way->def) : NO_CANDIDATE;
            vec_push(pass->scratch, web->ways, number);
            set |= is_candidate ? bit_of(number) : 0;
            add_choice(resolver, web, way->def);
        }
        vec_push(pass->scratch, web->sets, set);
        for_each_use(use, choice)
            add_choice(resolver, web, use->user);
    }
    spread_sets(web);
    return web;
}

static Inst *selector_of(Web *web)
{
    Pass *pass = web->pass;
    if (!web->selectors) {
        Inst **numbers = NEW_ARRAY(pass->scratch, Inst *, web->candidates.count);
        for (uint32_t i = 0; i < web->candidates.count; i++)
            numbers[i] = constant_uint(pass->module, i);
        web->selectors = mirror(web, type_uint(pass->module), numbers);
    }
    return web->selectors[web->at];
}

static bool resolve_access(void *context, Inst *access)
{
    Resolver *resolver = context;
    Pass *pass = resolver->pass;
    Inst *choice = find_in_derivation(pass->module, access, chooses_resource);
    Web *web = choice ? map_get(&resolver->webs, choice) : NULL;
    web = choice && !web ? find_web(resolver, choice) : web;
    if (!web || web->candidates.count > MOST_ARMS)
        return false;
    web->at = place_of(web, choice);
    Words numbers = {0};
    bool samples_all = true;
    for (uint32_t i = 0; i < web->candidates.count; i++) {
        const Inst *candidate = web->candidates.items[i];
        if (!(web->sets.items[web->at] & bit_of(i)))
            continue;
        /* It is loaded from a variable that could not be promoted. */
        if (!is_fixed(candidate) && !derives_resource(pass->module, candidate))
            return false;
        vec_push(pass->scratch, numbers, i);
        samples_all &= is_always_valid(pass->module, candidate, 0);
    }
    if (!numbers.count || !pass_step(pass))
        return false;
    repeat_access(pass, access,
                  &(Alternatives){choice, numbers.count > 1 ? selector_of(web) : NULL, numbers.count, numbers.items,
                                  samples_all, web, make_candidate});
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
