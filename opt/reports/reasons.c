#include "opt/reports/reasons.h"

#include "opt/analysis/pointers.h"

enum {
    MOST_VALUES_SEARCHED = 64,
};

static bool has_variable_index(const Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        if (!is_constant(arg(chain, i)))
            return true;
    }
    return false;
}

void remark_stays_in_memory(Pass *pass, const Inst *variable, const Operand *use)
{
    if (!wants_remarks(pass))
        return;
    const char *code = "stays-in-memory";
    const Inst *user = use->user;
    const char *line = remark_line(pass, user);
    bool accesses = (user->op == SpvOpLoad || user->op == SpvOpStore) && operand_index(use) == 0;
    if (is_access_chain(user))
        remark_missed(pass, variable, code, "stays in memory: indexed %s%s",
                      has_variable_index(user) ? "dynamically" : "in a way that cannot be followed", line);
    else if (user->op == SpvOpFunctionCall)
        remark_missed(pass, variable, code, "stays in memory: its address is passed to %s%s",
                      remark_name(pass, arg(user, 0)), line);
    else if (accesses && is_pinned_access(user))
        remark_missed(pass, variable, code, "stays in memory: the access%s is volatile or ordered", line);
    else
        remark_missed(pass, variable, code, "stays in memory: its address escapes to %s%s", opcode_name(user->op),
                      line);
}

typedef struct Search {
    Inst *values[MOST_VALUES_SEARCHED];
    uint32_t count;
} Search;

static void search_add(Search *search, Inst *value)
{
    if (!value || !value->type || value->flags & INST_PLAIN || search->count == MOST_VALUES_SEARCHED)
        return;
    for (uint32_t i = 0; i < search->count; i++) {
        if (search->values[i] == value)
            return;
    }
    search->values[search->count++] = value;
}

static bool is_unknown(const Loop *loop, const Inst *value)
{
    if (value->op == SpvOpPhi)
        return is_loop_header(value->block) && value->block != loop->header;
    return value->op == SpvOpFunctionParameter || value->op == SpvOpArrayLength ||
           ir_traits(value) & TRAITS_MAY_DO_ANYTHING || find_decoration(value, SpvDecorationSpecId);
}

/* The condition that leads to `block`, which may be at the end of a chain of plain branches. */
static Inst *condition_before(const Block *block)
{
    while (block->succs.count == 1 && block->preds.count == 1)
        block = predecessor(block, 0);
    if (block->succs.count == 1)
        block = block->idom;
    return block && block->succs.count > 1 ? arg(terminator(block), 0) : NULL;
}

/* The nearest thing behind this way out of a loop that folding cannot know, or NULL. */
static const Inst *find_unknown(Search *search, const Loop *loop, const Block *exit)
{
    search_add(search, condition_before(exit));
    for (uint32_t i = 0; i < search->count; i++) {
        Inst *value = search->values[i];
        if (is_unknown(loop, value))
            return value;
        for_each_operand(operand, value)
            search_add(search, operand->def);
        /* A phi of constants is as unknown as the branches that choose among them. */
        for (uint32_t k = 0; value->op == SpvOpPhi && !is_loop_header(value->block) && k < value->count; k++)
            search_add(search, condition_before(predecessor(value->block, k)));
    }
    return NULL;
}

typedef struct Exits {
    const Inst *first_unknown;
    bool some_are_counted; /* by constants alone */
} Exits;

static Exits examine_exits(const Loop *loop)
{
    Exits exits = {0};
    for_each(Block, block, loop->blocks) {
        for_each_succ(succ, block) {
            if (succ->block != loop->header->merge)
                continue;
            Search search = {0};
            const Inst *unknown = find_unknown(&search, loop, block);
            exits.some_are_counted |= !unknown && search.count > 0 && search.count < MOST_VALUES_SEARCHED;
            exits.first_unknown = exits.first_unknown ? exits.first_unknown : unknown;
        }
    }
    return exits;
}

static const char *built_in_name(uint32_t built_in)
{
    const Enumeration *decorations = grammar_operand_kind(opcode_operands(SpvOpDecorate)[1].kind);
    return enumerant_name(grammar_operand_kind(enumerant_operands(decorations, SpvDecorationBuiltIn)->kind), built_in);
}

/* GLSL's blocks need no name of their own, and DXC and Slang give built-ins none. */
static const char *global_name(Pass *pass, const Inst *global)
{
    const char *name = remark_name(pass, global);
    if (*name == '`')
        return name;
    const Inst *built_in = find_decoration(global, SpvDecorationBuiltIn);
    if (built_in)
        return built_in_name(decoration_value(built_in));
    const char *type_name = pointee_type(global) ? remark_name(pass, pointee_type(global)) : "";
    return *type_name == '`' ? type_name : name;
}

void remark_unknown_trip_count(Pass *pass, const Loop *loop)
{
    if (!wants_remarks(pass))
        return;
    const char *code = "not-unrolled";
    const Inst *subject = loop->header->merge_inst;
    const Inst *cause = examine_exits(loop).first_unknown;
    const Inst *spec_id = cause ? find_decoration(cause, SpvDecorationSpecId) : NULL;
    const Inst *memory =
        cause && (cause->op == SpvOpLoad || cause->op == SpvOpArrayLength) ? pointer_root(arg(cause, 0)) : NULL;
    if (spec_id)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on spec constant %u (%s)",
                      decoration_value(spec_id), remark_name(pass, cause));
    else if (memory && memory->flags & INST_GLOBAL)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on %s%s", global_name(pass, memory),
                      remark_members(pass, arg(cause, 0)));
    else if (cause && cause->op == SpvOpFunctionParameter)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on a parameter");
    else if (cause && cause->op == SpvOpPhi)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on another loop%s",
                      remark_line(pass, cause->block->merge_inst));
    else if (cause)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on the %s%s", opcode_name(cause->op),
                      remark_line(pass, cause));
    else
        remark_missed(pass, subject, code, "not unrolled: the trip count is not known");
}

void remark_too_large_to_unroll(Pass *pass, const Loop *loop, const char *reason)
{
    if (!wants_remarks(pass))
        return;
    if (examine_exits(loop).some_are_counted)
        remark_missed(pass, loop->header->merge_inst, "not-unrolled", "not unrolled: %s", reason);
    else
        remark_unknown_trip_count(pass, loop);
}

void remark_removed_global(Pass *pass, const Inst *global)
{
    if (!wants_remarks(pass))
        return;
    const Inst *binding = find_decoration(global, SpvDecorationBinding);
    const Inst *set = find_decoration(global, SpvDecorationDescriptorSet);
    const Inst *spec_id = find_decoration(global, SpvDecorationSpecId);
    if (binding)
        remark_done(pass, global, "binding-removed", "binding %u of set %u removed: %s is unused",
                    decoration_value(binding), set ? decoration_value(set) : 0, global_name(pass, global));
    else if (spec_id)
        remark_done(pass, global, "spec-constant-removed", "spec constant %u removed: %s is unused",
                    decoration_value(spec_id), remark_name(pass, global));
    else if (is_variable(global) && storage_class(global) == SpvStorageClassInput)
        remark_done(pass, global, "input-removed", "input %s removed: it is unused", global_name(pass, global));
}
