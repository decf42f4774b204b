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

static bool is_unknown(const Inst *value)
{
    return value->op == SpvOpFunctionParameter || ir_traits(value) & TRAITS_MAY_DO_ANYTHING ||
           find_decoration(value, SpvDecorationSpecId);
}

/* The nearest thing behind the first way out of the loop that folding cannot know, or NULL. */
static const Inst *find_unknown(const Loop *loop)
{
    Search search = {0};
    for_each(Block, block, loop->blocks) {
        for_each_succ(succ, block) {
            if (!search.count && succ->block == loop->header->merge && block->succs.count > 1)
                search_add(&search, arg(terminator(block), 0));
        }
    }
    for (uint32_t i = 0; i < search.count; i++) {
        if (is_unknown(search.values[i]))
            return search.values[i];
        for_each_operand(operand, search.values[i])
            search_add(&search, operand->def);
    }
    return NULL;
}

/* GLSL's blocks need no name of their own. */
static const char *global_name(Pass *pass, const Inst *global)
{
    const char *name = remark_name(pass, global);
    const char *type_name = pointee_type(global) ? remark_name(pass, pointee_type(global)) : "";
    return *name != '`' && *type_name == '`' ? type_name : name;
}

void remark_unknown_trip_count(Pass *pass, const Loop *loop)
{
    if (!wants_remarks(pass))
        return;
    const char *code = "not-unrolled";
    const Inst *subject = loop->header->merge_inst;
    const Inst *cause = find_unknown(loop);
    const Inst *spec_id = cause ? find_decoration(cause, SpvDecorationSpecId) : NULL;
    const Inst *memory = cause && cause->op == SpvOpLoad ? pointer_root(arg(cause, 0)) : NULL;
    if (spec_id)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on spec constant %u (%s)",
                      decoration_value(spec_id), remark_name(pass, cause));
    else if (memory && memory->flags & INST_GLOBAL)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on %s", global_name(pass, memory));
    else if (cause && cause->op == SpvOpFunctionParameter)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on a parameter");
    else if (cause)
        remark_missed(pass, subject, code, "not unrolled: the trip count depends on the %s%s", opcode_name(cause->op),
                      remark_line(pass, cause));
    else
        remark_missed(pass, subject, code, "not unrolled: the trip count is not known");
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
