/* Finds the phi that holds a slot where its facts disagree.
 *
 * A promoted variable leaves a hint with each of its phis. But Slang computes with variables of its own, and describes
 * the source's by a copy that nothing reads, which gets no phis. So a join is tried against the phis of its block: it
 * has one's value if each predecessor has the matching operand. A predecessor's fact may be a join that is still open,
 * and is then assumed to have that operand and tried in its turn, which also settles the joins round a loop. */
#include "debuginfo/lower/lowering.h"

#include "spirv/ir/cfg.h"

enum {
    /* A slot may look at this many edges and phis for each of its joins. */
    STEPS_PER_JOIN = 96,
    MOST_PHIS_SCANNED = 48,
    MOST_USES_SCANNED = 16,
};

static bool is_open(const Fact *fact)
{
    return fact && fact->is_join && !fact->value && !fact->is_final;
}

static bool take_step(PhiFinder *finder)
{
    return finder->steps_left && finder->steps_left--;
}

static bool assume(PhiFinder *finder, Fact *fact, Inst *value)
{
    if (!is_open(fact))
        return fact && fact->value == value && !fact->is_address && !fact->expression;
    if (!is_available(finder->salvager, value, fact->block->body.first) || value->flags & INST_NARROWED)
        return false;
    fact->value = value;
    fact->is_address = false;
    fact->expression = NULL;
    vec_push(finder->arena, finder->assumed, fact);
    return true;
}

static bool predecessors_agree(PhiFinder *finder, const Fact *join)
{
    const Block *block = join->block;
    bool is_own_phi = join->value->op == SpvOpPhi && join->value->block == block;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const Block *pred = predecessor(block, i);
        Inst *expected = is_own_phi ? arg(join->value, i) : join->value;
        if (pred->reachable && !(take_step(finder) && assume(finder, fact_at_exit(finder->reaching, pred), expected)))
            return false;
    }
    return true;
}

static bool try_value(PhiFinder *finder, Fact *join, Inst *value)
{
    finder->assumed.count = 0;
    bool holds = assume(finder, join, value);
    for (uint32_t i = 0; holds && i < finder->assumed.count; i++)
        holds = predecessors_agree(finder, finder->assumed.items[i]);
    for_each(Fact, assumed, finder->assumed) {
        assumed->value = holds ? assumed->value : NULL;
        assumed->is_stated &= !holds;
    }
    return holds;
}

/* `value` arrives along `edge`. A constant lists no uses. */
static void try_phis(PhiFinder *finder, Fact *join, uint32_t edge, const Inst *value)
{
    uint32_t scanned = 0;
    if (value->flags & INST_SHARED) {
        for (Inst *phi = join->block->phis.first; phi && scanned++ < MOST_PHIS_SCANNED; phi = phi->next) {
            if (arg(phi, edge) == value && try_value(finder, join, phi))
                return;
        }
        return;
    }
    for (const Operand *use = value->uses; use && scanned++ < MOST_USES_SCANNED; use = use->next_use) {
        Inst *phi = use->user;
        if (phi->op == SpvOpPhi && phi->block == join->block && operand_index(use) == edge &&
            try_value(finder, join, phi))
            return;
    }
}

void find_phi(PhiFinder *finder, Fact *join)
{
    finder->steps_left += STEPS_PER_JOIN;
    const Block *block = join->block;
    const Fact *best = NULL;
    uint32_t best_edge = 0;
    for (uint32_t i = 0; is_open(join) && i < block->preds.count; i++) {
        if (!predecessor(block, i)->reachable)
            continue;
        const Fact *fact = take_step(finder) ? fact_at_exit(finder->reaching, predecessor(block, i)) : NULL;
        if (is_open(fact))
            continue;
        if (!fact || !fact->value || fact->is_address || fact->expression)
            return;
        if (!best || best->value->flags & INST_SHARED) {
            best = fact;
            best_edge = i;
        }
    }
    /* The predecessors may agree after all, now that a join above has its phi. */
    if (best && !(best->is_join && try_value(finder, join, best->value)))
        try_phis(finder, join, best_edge, best->value);
}
