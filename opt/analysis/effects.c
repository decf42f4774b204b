#include "opt/analysis/effects.h"

#include "opt/analysis/pointers.h"

enum {
    NOT_ASKED,
    ASKING, /* met again, it is recursive */
    PURE,
    NOT_PURE,
};

/* A function whose callees are still to be judged. */
typedef struct Question {
    Function *function;
    Insts callees;
    bool is_pure;
} Question;

/* A parameter, a variable pointer or an image does not show the decorations of its variable. */
static bool reads_coherent_memory(const Inst *inst)
{
    if (!inst->block->function->module->has_coherent)
        return false;
    if (inst->op != SpvOpLoad)
        return inst->op == SpvOpImageRead || inst->op == SpvOpImageSparseRead;
    uint32_t storage = storage_class(arg(inst, 0));
    return storage != SpvStorageClassFunction &&
           (!is_variable(pointer_root(arg(inst, 0))) || pointer_has_decoration(arg(inst, 0), SpvDecorationCoherent));
}

bool may_wait(const Inst *inst)
{
    return reads_coherent_memory(inst) && inner_loop(inst->block);
}

static bool writes_own_variable(const Inst *inst)
{
    if ((inst->op != SpvOpStore && inst->op != SpvOpCopyMemory) || is_pinned_access(inst))
        return false;
    const Inst *root = pointer_root(arg(inst, 0));
    return is_variable(root) && root->block;
}

/* Any read of coherent memory counts, since the loop that waits on it may be a caller's. */
static bool is_pure_instruction(const Inst *inst)
{
    if (inst->next)
        return (!has_effect(inst) || writes_own_variable(inst)) && !reads_coherent_memory(inst);
    return inst->block->succs.count || is_return(inst) || inst->op == SpvOpUnreachable;
}

/* Judges all but the calls. Without structure, nothing tells an endless loop from another. */
static Question ask(Purities *purities, Function *function)
{
    number_set(purities->arena, &purities->states, &function->def, ASKING);
    Question question = {.function = function, .is_pure = function->blocks.count > 0};
    if (question.is_pure)
        cfg_analyze(function);
    for (uint32_t i = 0; question.is_pure && i < function->blocks.count; i++) {
        const Block *block = function->blocks.items[i];
        question.is_pure = !is_loop_header(block) || block->merge;
        for_each_succ(succ, block)
            question.is_pure &= function->module->structured || succ->block->index > block->index;
        for_each_inst(inst, block) {
            if (inst->op == SpvOpFunctionCall)
                vec_push(purities->arena, question.callees, arg(inst, 0));
            else
                question.is_pure &= is_pure_instruction(inst);
        }
    }
    return question;
}

bool is_pure_function(Purities *purities, Function *function)
{
    VEC(Question) stack = {0};
    if (number_get(&purities->states, &function->def) == NOT_ASKED)
        vec_push(purities->arena, stack, ask(purities, function));
    while (stack.count) {
        Question *top = &vec_last(stack);
        if (!top->is_pure || !top->callees.count) {
            number_set(purities->arena, &purities->states, &top->function->def, top->is_pure ? PURE : NOT_PURE);
            stack.count--;
            continue;
        }
        uint32_t state = number_get(&purities->states, vec_last(top->callees));
        if (state == NOT_ASKED) {
            Question inner = ask(purities, as_function(vec_last(top->callees)));
            vec_push(purities->arena, stack, inner);
        } else {
            top->is_pure = state == PURE;
            top->callees.count--;
        }
    }
    return number_get(&purities->states, &function->def) == PURE;
}
