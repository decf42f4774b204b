#include "opt/rules/pattern.h"

#include "opt/fold/constant.h"
#include "opt/rules/numbers.h"

#include <assert.h>
#include <math.h>

/* Bounds on the binary exponents of constants that are regrouped, to keep clear of denormals, which a device may flush.
 */
enum {
    WIDEST_EXPONENT = 40,
    WIDEST_HALF_EXPONENT = 12,
};

enum {
    FREEDOMS = IF_SMALLER - 1,
    MOST_OPERATIONS = 8, /* in one pattern */
};

typedef struct Match {
    Simplifier *simplifier;
    const Rule *rule;
    Inst *root;
    Inst *slots[PATTERN_SLOTS];
    Inst *operations[MOST_OPERATIONS];
    uint32_t operation_count;
    uint32_t constant_slots; /* one bit for each */
    Inst *glsl;              /* the import, if the pattern has one of its instructions */
    uint32_t swaps;          /* one bit for each commutative operation, in the order in which they are met */
    uint32_t commutative;    /* how many have been met */
    bool emits;              /* false while the result is only being tried out */
    uint32_t cost;
    SmallSet kept;
} Match;

static uint32_t operand_count(const Term *term)
{
    return term->operands[2] ? 3 : term->operands[1] ? 2 : 1;
}

static bool is_float(const Inst *value)
{
    return component_type(value->type)->op == SpvOpTypeFloat;
}

static bool allows_rule(const Match *match, const Inst *inst)
{
    if (!has_plain_meaning(inst))
        return false;
    const Inst *number = is_float(inst) ? inst : arg(inst, first_value(inst));
    if (!is_float(number) || inst->op == SpvOpSelect)
        return true;
    /* Where denormals must be flushed, even a product with 1 does something. Directed rounding is not symmetric. */
    const FloatRules *floats = &match->simplifier->floats;
    uint32_t needed = match->rule->needs & FREEDOMS;
    int width = float_rules_index(component_type(number->type));
    return floats->keeps_denormals[width] && floats->rounds_to_nearest[width] &&
           !find_decoration(inst, SpvDecorationNoContraction) && (float_freedoms(floats, inst) & needed) == needed;
}

static bool regroups_floats(const Match *match, const Inst *value)
{
    return match->rule->needs & (FLOAT_REASSOCIATE | IF_POWER_OF_TWO) && is_float(value);
}

static bool is_safe_to_regroup(const Match *match, const Inst *constant)
{
    if (!regroups_floats(match, constant))
        return true;
    /* A device may compute a relaxed instruction in 16 bits. */
    if (is_relaxed(match->root) && !fits_half(constant))
        return false;
    bool is_half = scalar_width(component_type(constant->type)) == 16 || is_relaxed(match->root);
    int widest = is_half ? WIDEST_HALF_EXPONENT : WIDEST_EXPONENT;
    return exponents_within(constant, -widest, widest);
}

static bool is_power_of_two(double value)
{
    int exponent;
    return fabs(frexp(value, &exponent)) == 0.5;
}

/* Whether the product or quotient of two float constants gives the same bits as applying one after the other. */
static bool combines_exactly(const Match *match, uint32_t op, Args args, const Inst *result)
{
    if (args.count != 2 || !regroups_floats(match, result))
        return true;
    for (uint32_t lane = 0; lane < component_count(result->type); lane++) {
        if (!is_power_of_two(float_lane(args.items[1].def, lane)) &&
            (op == SpvOpFDiv || !is_power_of_two(float_lane(args.items[0].def, lane))))
            return false;
    }
    return true;
}

// NOLINTBEGIN(misc-no-recursion): terms are only as deep as the tables write them

static bool match_operation(Match *match, const Term *term, Inst *inst);

static inline bool match_term(Match *match, const Term *term, Inst *value)
{
    if (!value)
        return false;
    if (term->kind == TERM_OPERATION)
        return rule_key(value) == term->key && match_operation(match, term, value);
    if (term->kind != TERM_VALUE && !is_constant(value))
        return false;
    if (term->kind == TERM_NUMBER)
        return is_number_type(value->type) && is_number(value, term->number);
    match->constant_slots |= (uint32_t)(term->kind == TERM_CONSTANT) << term->slot;
    if (!match->slots[term->slot])
        match->slots[term->slot] = value;
    return match->slots[term->slot] == value;
}

/* Looks at the shape alone, since that is where nearly every attempt fails. */
static bool match_operation(Match *match, const Term *term, Inst *inst)
{
    uint32_t count = operand_count(term);
    uint32_t first = first_value(inst);
    bool only_regroups = match->rule->to->kind == TERM_OPERATION;
    /* A value with another use outlives the rewrite, so a debugger can still show it. */
    bool loses_variable = only_regroups && inst != match->root && holds_variable(inst) && has_one_use(inst);
    if (inst->count != first + count || loses_variable)
        return false;
    uint32_t swap = is_commutative(term->key) ? match->swaps >> match->commutative++ & 1 : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!match_term(match, term->operands[i], arg(inst, first + (i ^ swap))))
            return false;
    }
    assert(match->operation_count < MOST_OPERATIONS);
    match->operations[match->operation_count++] = inst;
    return true;
}

/* Whether the types, decorations and constants of what has the right shape let the rule apply. Also notes what
 * rewriting needs to know of the matched instructions. */
static bool is_allowed(Match *match)
{
    for (uint32_t slot = 0; slot < PATTERN_SLOTS; slot++) {
        Inst *value = match->slots[slot];
        if (value &&
            (!is_number_type(value->type) || (match->constant_slots >> slot & 1 && !is_safe_to_regroup(match, value))))
            return false;
    }
    if (match->rule->needs & IF_POWER_OF_TWO && !has_empty_fractions(match->slots[SLOT_L]))
        return false;
    match->glsl = NULL;
    for (uint32_t i = 0; i < match->operation_count; i++) {
        Inst *inst = match->operations[i];
        if (!is_number_type(inst->type) || !allows_rule(match, inst))
            return false;
        if (inst->op == SpvOpExtInst)
            match->glsl = arg(inst, 0);
    }
    return true;
}

static bool is_comparison(uint32_t key)
{
    return key >= SpvOpIEqual && key <= SpvOpFUnordGreaterThanEqual;
}

static Inst *own_type(const Match *match, const Term *term);

/* The type that an operation works on, or NULL if its operands are mere numbers. */
static Inst *operand_type(const Match *match, const Term *term)
{
    Inst *type = NULL;
    for (uint32_t i = term->key == SpvOpSelect; !type && i < operand_count(term); i++)
        type = own_type(match, term->operands[i]);
    return type;
}

static Inst *own_type(const Match *match, const Term *term)
{
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_VALUE || term->kind == TERM_CONSTANT ? match->slots[term->slot]->type : NULL;
    Inst *type = operand_type(match, term);
    if (!type || !is_comparison(term->key))
        return type;
    Module *module = match->simplifier->module;
    return type->op == SpvOpTypeVector ? type_vector(module, type_bool(module), component_count(type))
                                       : type_bool(module);
}

/* Most integer instructions take operands of either signedness. A select has a rule for its condition too. */
static bool operand_fits(const Match *match, uint32_t key, uint32_t index, const Inst *operand, const Inst *result)
{
    if (key == SpvOpSelect && index == 0)
        return component_count(operand) == component_count(result) ||
               match->simplifier->module->version >= SPIRV_VERSION(1, 4);
    if (key >= SpvOpLogicalEqual && key <= SpvOpSelect)
        return operand == result;
    return (key != SpvOpUDiv && key != SpvOpUMod) || operand == result;
}

static Inst *build(Match *match, const Term *term, Inst *type);

/* While trying out, the root stands for each instruction that would be made. */
static Inst *build_operation(Match *match, const Term *term, Inst *type)
{
    Simplifier *simplifier = match->simplifier;
    bool is_glsl = term->key >= FIRST_GLSL_KEY;
    Arg items[2 + MOST_TERM_OPERANDS] = {ID(match->glsl), LITERAL(term->key - FIRST_GLSL_KEY)};
    Args args = is_glsl ? (Args){items, 2 + operand_count(term)} : (Args){items + 2, operand_count(term)};
    uint32_t op = is_glsl ? SpvOpExtInst : term->key;
    Inst *number_type = operand_type(match, term);
    bool all_constant = true;
    for (uint32_t i = 0; i < operand_count(term); i++) {
        Inst *wanted = own_type(match, term->operands[i]);
        wanted = wanted ? wanted : number_type ? number_type : type;
        Inst *operand = build(match, term->operands[i], wanted);
        if (!operand || !operand_fits(match, term->key, i, wanted, type))
            return NULL;
        all_constant &= is_constant(operand);
        items[2 + i] = ID(operand);
    }
    if (all_constant) {
        Inst *constant = fold_constant(simplifier->pass, &simplifier->floats, op, type, args, match->root);
        bool is_safe = constant && is_safe_to_regroup(match, constant) && combines_exactly(match, op, args, constant);
        return is_safe ? constant : NULL;
    }
    if (!match->emits) {
        match->cost++;
        return is_glsl && !match->glsl ? NULL : match->root;
    }
    return term == match->rule->to ? commit_new(simplifier, match->root, op, args)
                                   : add_helper(simplifier, match->root, op, type, args);
}

static Inst *build(Match *match, const Term *term, Inst *type)
{
    Module *module = match->simplifier->module;
    switch (term->kind) {
    case TERM_OPERATION:
        return build_operation(match, term, type);
    case TERM_NUMBER:
        return constant_number(module, type, term->number);
    case TERM_WIDTH:
        return constant_number(module, type, (float)scalar_width(component_type(match->root->type)));
    default:
        set_add(&match->kept, match->slots[term->slot]);
        return match->slots[term->slot];
    }
}

// NOLINTEND(misc-no-recursion)

static bool condition_holds(Match *match)
{
    const Term *condition = match->rule->when;
    if (!condition)
        return true;
    const Inst *truth = build(match, condition, own_type(match, condition));
    return truth && is_number(truth, 1);
}

static bool differs_only_in_signedness(Inst *a, Inst *b)
{
    return component_count(a) == component_count(b) && component_type(a)->op == SpvOpTypeInt &&
           component_type(b)->op == SpvOpTypeInt && scalar_width(component_type(a)) == scalar_width(component_type(b));
}

/* New instructions take after the root, so it may be no looser than those whose work they take over. */
static bool root_is_strictest(const Match *match)
{
    const FloatRules *floats = &match->simplifier->floats;
    bool has_flags = false;
    for (uint32_t i = 0; i < match->operation_count; i++) {
        if (is_relaxed(match->root) && !is_relaxed(match->operations[i]))
            return false;
        has_flags |= find_decoration(match->operations[i], SpvDecorationFPFastMathMode) != NULL;
    }
    for (uint32_t i = 0; has_flags && i < match->operation_count; i++) {
        if (float_freedoms(floats, match->root) & ~float_freedoms(floats, match->operations[i]))
            return false;
    }
    return true;
}

static bool pays(const Match *match)
{
    SmallSet freed;
    return (match->cost == 1 && !(match->rule->needs & IF_SMALLER)) ||
           find_freed(match->root, &match->kept, &freed) > match->cost;
}

static bool rewrite_match(Match *match)
{
    Simplifier *simplifier = match->simplifier;
    Inst *root = match->root;
    match->cost = match->kept.count = 0;
    Inst *result = condition_holds(match) ? build(match, match->rule->to, root->type) : NULL;
    if (!result)
        return false;
    if (!match->cost && result->type == root->type)
        return replace_with_value(simplifier, root, result);
    if (!match->cost)
        return differs_only_in_signedness(result->type, root->type) &&
               replace_with_new(simplifier, root, SpvOpBitcast, ARGS(ID(result)));
    if (!root_is_strictest(match) || !pays(match) || !pass_step(simplifier->pass))
        return false;
    match->emits = true;
    build(match, match->rule->to, root->type);
    return true;
}

bool apply_identity(Simplifier *simplifier, const Rule *rule, Inst *inst)
{
    Match match;
    match.simplifier = simplifier;
    match.rule = rule;
    match.root = inst;
    match.emits = false;
    uint32_t most_commutative = 0;
    for (match.swaps = 0; match.swaps < 1U << most_commutative; match.swaps++) {
        for (uint32_t i = 0; i < PATTERN_SLOTS; i++)
            match.slots[i] = NULL;
        match.commutative = match.operation_count = match.constant_slots = 0;
        if (match_operation(&match, rule->from, inst) && is_allowed(&match) && rewrite_match(&match))
            return true;
        if (match.commutative > most_commutative)
            most_commutative = match.commutative;
    }
    return false;
}
