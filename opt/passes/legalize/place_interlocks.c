/* A fragment must begin and end its interlock exactly once, and HLSL front ends put a pair around each access to an
 * ordered view. This leaves one pair in the entry point, around all of them and outside every branch and loop. */
#include "opt/edit/edit.h"
#include "opt/transforms/structure.h"

typedef struct Placer {
    Pass *pass;
    IdNumbers interlocks; /* by function: 1 if it has any, or calls one that has */
} Placer;

static bool is_interlock(const Inst *inst)
{
    return inst->op == SpvOpBeginInvocationInterlockEXT || inst->op == SpvOpEndInvocationInterlockEXT;
}

static Insts find_interlocks(Placer *placer)
{
    Pass *pass = placer->pass;
    Insts found = {0};
    for_each_defined_function(function, pass->module) {
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (is_interlock(inst))
                    vec_push(pass->scratch, found, inst);
            }
        }
    }
    for (uint32_t i = 0; i < found.count; i++) {
        const Inst *function = &found.items[i]->block->function->def;
        if (number_get(&placer->interlocks, function))
            continue;
        number_set(pass->scratch, &placer->interlocks, function, 1);
        for_each_use(use, function) {
            if (use->user->op == SpvOpFunctionCall)
                vec_push(pass->scratch, found, use->user);
        }
    }
    return found;
}

/* Whether every invocation that is not discarded runs the block once. That holds only once the returns are merged. */
static bool runs_once(const Block *block)
{
    return !block->construct && !is_loop_header(block);
}

static bool is_critical(const Placer *placer, const Inst *inst)
{
    return is_interlock(inst) || (inst->op == SpvOpFunctionCall && number_get(&placer->interlocks, arg(inst, 0)));
}

static void enclose(const Placer *placer, Function *function)
{
    Pass *pass = placer->pass;
    merge_returns(pass, function);
    cfg_analyze(function);
    Inst *begin = NULL; /* the pair goes before these two */
    Inst *end = NULL;
    bool has_begun = false;
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            if (runs_once(block) && !has_begun)
                begin = inst;
            if (runs_once(block) && has_begun && !end)
                end = inst;
            if (is_critical(placer, inst)) {
                has_begun = true;
                end = NULL;
            }
        }
    }
    edit_insert(pass, begin, SpvOpBeginInvocationInterlockEXT, NULL, NO_ARGS);
    if (end)
        edit_insert(pass, end, SpvOpEndInvocationInterlockEXT, NULL, NO_ARGS);
}

static bool is_one_pair(Insts found)
{
    if (found.count != 2 || found.items[0]->block->function != found.items[1]->block->function ||
        has_early_return(found.items[0]->block->function))
        return false;
    return found.items[0]->op != found.items[1]->op && runs_once(found.items[0]->block) &&
           runs_once(found.items[1]->block);
}

static void run(Pass *pass)
{
    Placer placer = {.pass = pass};
    Insts found = pass->module->structured ? find_interlocks(&placer) : (Insts){0};
    /* A library's callers are not all here. */
    if (!found.count || is_one_pair(found) || ir_has_capability(pass->module, SpvCapabilityLinkage) || !pass_step(pass))
        return;
    for_each(Inst, entry, pass->module->entry_points) {
        if (!number_get(&placer.interlocks, arg(entry, 1)))
            continue;
        enclose(&placer, as_function(arg(entry, 1)));
        number_set(pass->scratch, &placer.interlocks, arg(entry, 1), 0);
    }
    for_each(Inst, inst, found) {
        if (is_interlock(inst) && !is_erased(inst))
            edit_erase(pass, inst);
    }
}

const PassInfo pass_place_interlocks = {
    .name = "place-interlocks",
    .summary = "Leave one interlock pair, which every path runs once",
    .run = run,
    .is_essential = true,
};
