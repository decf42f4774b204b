/* Folds constants and applies the rules of opt/rules/ until none applies, erasing what becomes unused. One sweep in
 * block order sees each instruction after its operands, and a rewrite sends back only the instructions next to it.
 * A later run looks only at what has changed since, and at its users.
 *
 * Left alone: control flow, what memory holds, and instructions with a decoration that changes their meaning. */
#include "opt/rules/outline.h"

static const Rule *const tables[] = {
    value_rules,   composite_rules, vector_rules,           matrix_rules, memory_rules,        image_rules,
    integer_rules, logic_rules,     float_arithmetic_rules, glsl_rules,   componentwise_rules,
};

typedef struct Candidate {
    const Rule *rule;
    OutlineTest test;
    struct Candidate *next[2]; /* by whether to count the rules that need a constant, as most do */
} Candidate;

typedef struct RuleIndex {
    Candidate *by_key[KEY_COUNT];
    Candidate *for_users;
} RuleIndex;

static void index_table(Arena *arena, RuleIndex *index, const Rule *table)
{
    uint32_t count = 0;
    while (table[count].from || table[count].rewrite)
        count++;
    Candidate *candidates = NEW_ARRAY(arena, Candidate, count);
    while (count--) {
        const Rule *rule = &table[count];
        Candidate **first =
            rule->for_users ? &index->for_users : &index->by_key[rule->from ? rule->from->key : rule->key];
        Candidate *next = *first;
        Candidate *next_without_constants = next && fields_have_constant(next->test.fields) ? next->next[false] : next;
        candidates[count] = (Candidate){rule, rule->from ? outline_test_for(rule->from) : (OutlineTest){0},
                                        .next = {[false] = next_without_constants, [true] = next}};
        *first = &candidates[count];
    }
}

static void apply_rules(Simplifier *simplifier, const RuleIndex *index, Inst *inst)
{
    Outline outline = outline_of(inst);
    bool has_constant = fields_have_constant(outline.fields);
    for (const Candidate *candidate = index->by_key[rule_key(inst)]; candidate;
         candidate = candidate->next[has_constant]) {
        const Rule *rule = candidate->rule;
        if (outline_passes(outline, candidate->test) &&
            (rule->rewrite ? rule->rewrite(simplifier, inst) : apply_identity(simplifier, rule, inst)))
            return;
    }
    for (const Candidate *candidate = index->for_users; candidate; candidate = candidate->next[true]) {
        if (fields_have_key(outline.fields, candidate->rule->key) && candidate->rule->rewrite(simplifier, inst))
            return;
    }
}

static void visit(Simplifier *simplifier, const RuleIndex *index, Inst *inst)
{
    if (is_erased(inst))
        return;
    inst->flags = (inst->flags & (uint16_t)~INST_QUEUED) | INST_SETTLED;
    if (inst->type && !inst->uses)
        release(simplifier, inst);
    else if (!replace_with_folded(simplifier, inst) && has_plain_meaning(inst))
        apply_rules(simplifier, index, inst);
    erase_unused(simplifier);
}

static bool is_due(const Inst *inst)
{
    if (!(inst->flags & INST_SETTLED))
        return true;
    for_each_operand(operand, inst) {
        if (operand->def && !(operand->def->flags & (INST_SETTLED | INST_GLOBAL)) && !is_variable(operand->def))
            return true;
    }
    return false;
}

static void add_to_sweep(Simplifier *simplifier, InstList list)
{
    for_each_in_list(inst, list) {
        if (!is_due(inst))
            continue;
        inst->flags |= INST_QUEUED;
        vec_push(simplifier->pass->scratch, simplifier->sweep, inst);
    }
}

static void simplify_function(Simplifier *simplifier, const RuleIndex *index, Function *function)
{
    cfg_analyze(function);
    simplifier->sweep.count = 0;
    for_each_block(block, function) {
        add_to_sweep(simplifier, block->phis);
        add_to_sweep(simplifier, block->body);
    }
    uint32_t first_postponed = simplifier->sweep.count;
    for (uint32_t i = 0; i < simplifier->sweep.count; i++) {
        simplifier->can_postpone = i < first_postponed;
        visit(simplifier, index, simplifier->sweep.items[i]);
        for (uint32_t k = 0; k < simplifier->pending.count; k++)
            visit(simplifier, index, simplifier->pending.items[k]);
        simplifier->pending.count = 0;
    }
}

static const void *index_rules(Arena *arena)
{
    RuleIndex *index = NEW(arena, RuleIndex);
    for (size_t i = COUNT_OF(tables); i-- > 0;)
        index_table(arena, index, tables[i]);
    return index;
}

static void run(Pass *pass)
{
    Simplifier simplifier = {.pass = pass, .module = pass->module, .floats = float_rules(pass)};
    for_each_defined_function(function, pass->module)
        simplify_function(&simplifier, pass->tables, function);
}

const PassInfo pass_simplify = {
    .name = "simplify",
    .summary = "Fold constants, and simplify arithmetic, logic, composites and access chains",
    .run = run,
    .make_tables = index_rules,
};
