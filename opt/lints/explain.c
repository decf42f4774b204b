/* Tells the author why a node of the uniformity analysis diverges. */
#include "debuginfo/query/frames.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

#include <string.h>

enum {
    MOST_STEPS = 12, /* the source is named however long the way is */
};

const char *group_name(Group group)
{
    static const char *const names[] = {"invocation", "quad", "subgroup", "workgroup", "draw"};
    return names[group];
}

Insts divergent_calls(Uniformity *analysis, const Node *node)
{
    Insts calls = {0};
    for (const Cause *cause = cause_of(node); cause->dependence; cause = earlier_cause(cause)) {
        if (cause->dependence->kind == DEPENDENCE_INTO_CALL)
            vec_push(analysis->arena, calls, cause->dependence->from->inst);
        else if (cause->dependence->kind != DEPENDENCE_LOCAL)
            break;
    }
    return calls;
}

static void explain_source(Report *found, const Node *source, Group group)
{
    Linter *linter = found->linter;
    if (source->kind == NODE_VALUE) {
        report_note(found, source->inst, "the result of %s may differ within a %s", opcode_name(source->inst->op),
                    group_name(group));
        return;
    }
    const Inst *root = source->subject;
    report_note(found, source->inst, "%s%s may differ within a %s",
                storage_class(root) == SpvStorageClassInput ? "the input " : "", name_of(linter, root),
                group_name(group));
}

static void explain_exit(Report *found, const Inst *inst)
{
    if (is_discard(inst))
        report_note(found, inst, "some invocations are discarded here");
    else if (is_return(inst))
        report_note(found, inst, "some invocations return here");
    else if (inst->op == SpvOpBranch)
        report_note(found, inst, "some invocations %s here",
                    successor(inst->block, 0)->continue_of ? "continue" : "break");
}

/* A front end may give a branch the line of its statement's end, or none. */
static const Inst *condition_place(const Inst *branch)
{
    const Inst *condition = arg(branch, 0);
    return condition->block == branch->block && condition->op != SpvOpPhi ? condition : branch;
}

static void explain_condition(Report *found, const Inst *branch)
{
    const Block *loop = inner_loop(branch->block);
    bool leaves_loop = false;
    for_each_succ(succ, branch->block)
        leaves_loop |= loop && succ->block == loop->merge;
    report_note(found, condition_place(branch),
                leaves_loop ? "invocations may leave this loop in different iterations"
                            : "this condition is divergent");
}

static void explain_argument(Report *found, const Node *argument)
{
    Linter *linter = found->linter;
    const Node *input = argument->subject;
    const char *callee = name_of(linter, arg(argument->inst, 0));
    if (input->kind == NODE_ENTRY)
        report_note(found, argument->inst, "%s calls %s in divergent control flow",
                    function_name(linter, argument->inst), callee);
    else
        report_note(found, argument->inst, "the argument for %s of %s is divergent", name_of(linter, input->inst),
                    callee);
}

static void explain_outcome(Report *found, const Node *outcome)
{
    Linter *linter = found->linter;
    const Node *output = outcome->subject;
    const char *callee = name_of(linter, arg(outcome->inst, 0));
    if (output->kind == NODE_RESULT)
        report_note(found, outcome->inst, "%s returns a divergent value", callee);
    else if (output->kind == NODE_DISCARDS)
        report_note(found, outcome->inst, "%s discards some invocations", callee);
    else
        report_note(found, outcome->inst, "%s leaves a divergent value in its parameter %s", callee,
                    name_of(linter, output->inst));
}

/* The copies that a front end makes for a call, and its other temporaries, mean nothing to the author. */
static bool is_temporary(Linter *linter, const Inst *variable)
{
    const char *name = describe_name(&linter->describer, variable);
    return !name || strcmp(name, "param") == 0 || strncmp(name, "param.var.", strlen("param.var.")) == 0;
}

static void explain_step(Report *found, const Node *node, const Node *earlier)
{
    Linter *linter = found->linter;
    switch (node->kind) {
    case NODE_CONDITION:
        explain_condition(found, node->inst);
        break;
    case NODE_EXIT:
        explain_exit(found, node->inst);
        break;
    case NODE_ARGUMENT:
        explain_argument(found, node);
        break;
    case NODE_OUTCOME:
        explain_outcome(found, node);
        break;
    case NODE_WRITE:
        if (earlier->kind == NODE_VALUE && !is_temporary(linter, node->subject))
            report_note(found, node->inst, "%s is assigned a divergent value", name_of(linter, node->subject));
        break;
    case NODE_PARTIAL_WRITE:
        report_note(found, node->inst, "only some invocations assign %s here", name_of(linter, node->subject));
        break;
    default:
        break;
    }
}

/* What DXC's wrapper passes to the author's entry point is the shader's input. */
static bool is_entry_argument(const Linter *linter, const Node *node)
{
    return node->kind == NODE_ARGUMENT && debug_is_wrapper_call(linter->describer.info, node->inst);
}

void explain_divergence(Uniformity *analysis, Report *found, const Node *node)
{
    const Inst *chosen = NULL; /* a variable whose value the next condition decides */
    const Inst *reader = NULL;
    for (const Cause *cause = cause_of(node); cause->dependence; cause = earlier_cause(cause)) {
        const Node *earlier = cause->dependence->from;
        if (reader && is_entry_argument(found->linter, node)) {
            const Node *input = node->subject;
            report_note(found, reader, "the input %s may differ within a %s", name_of(found->linter, input->inst),
                        group_name(analysis->group));
            return;
        }
        reader = node->kind == NODE_READ ? node->inst : reader;
        if (node->kind == NODE_READ)
            chosen = node->subject;
        else if (node->kind != NODE_JOIN && node->kind != NODE_UNION && node->kind != NODE_CONDITION)
            chosen = NULL;

        if (found->notes.count < MOST_STEPS) {
            if (node->kind == NODE_CONDITION && chosen && !is_temporary(found->linter, chosen))
                report_note(found, condition_place(node->inst), "%s depends on this divergent condition",
                            name_of(found->linter, chosen));
            else
                explain_step(found, node, earlier);
        }
        node = earlier;
    }
    explain_source(found, node, analysis->group);
}
