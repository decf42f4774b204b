/* Reads of uninitialized variables, and outputs that are never written.
 *
 * Both speak only when they are sure. A write to any part of a variable, on any path to the read, counts for all of it:
 * whether the other paths can be taken is beyond this check. */
#include "opt/analysis/pointers.h"
#include "opt/lints/linter.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

static const Block *outermost_loop(Block *block)
{
    const Block *loop = inner_loop(block);
    while (loop && loop->loop)
        loop = loop->loop;
    return loop;
}

/* No write precedes `read` in block order, but one may reach it round a loop without passing it first. */
static bool earlier_iteration_may_write(Linter *linter, Inst *root, const Inst *read)
{
    const Block *loop = outermost_loop(read->block);
    if (!loop && linter->module->structured)
        return false;
    uint32_t end = loop ? cfg_construct_end(loop) : UINT32_MAX;
    Uses uses = {0};
    collect_pointer_uses(linter->arena, root, &uses);
    for_each(Operand, use, uses) {
        const Block *block = use->user->block;
        if (block && block->index < end && writes_through(linter, use) && !dominates(read->block, block))
            return true;
    }
    return false;
}

static bool is_uninitialized(Linter *linter, Inst *variable)
{
    if (storage_class(variable) == SpvStorageClassPrivate)
        return !is_written(linter, variable) && !find_decoration(variable, SpvDecorationLinkageAttributes);
    if (storage_class(variable) != SpvStorageClassFunction)
        return false;
    const Usage *usage = usage_of(linter, variable);
    if (usage->early_read->op == SpvOpFunctionCall) {
        Inst *parameter = parameter_for(linter, usage->passed);
        if (earlier_iteration_may_write(linter, parameter, usage_of(linter, parameter)->early_read))
            return false;
    }
    return !earlier_iteration_may_write(linter, variable, usage->early_read);
}

static void report_uninitialized(Linter *linter, const Inst *variable)
{
    const Usage *usage = usage_of(linter, variable);
    const Inst *read = usage->early_read;
    const Inst *parameter = usage->passed ? parameter_for(linter, usage->passed) : NULL;
    if (parameter && read->op != SpvOpFunctionCall) {
        report(linter, LINT_UNINITIALIZED_READ, read, NO_CALLS,
               "%s reads what %s left in its parameter %s, which is never written", function_name(linter, read),
               function_name(linter, parameter), name_of(linter, parameter));
        return;
    }
    Report found = report(linter, LINT_UNINITIALIZED_READ, read, NO_CALLS, "%s is read in %s before it is written",
                          name_of(linter, variable), function_name(linter, read));
    if (parameter)
        report_note(&found, usage_of(linter, parameter)->early_read, "%s reads it here, as %s",
                    function_name(linter, parameter), name_of(linter, parameter));
}

/* Front ends declare built-in outputs whether or not the source mentions them. */
static bool is_built_in(const Inst *variable)
{
    const Inst *type = pointee_type(variable);
    while (type->op == SpvOpTypeArray)
        type = arg(type, 0);
    return find_decoration(variable, SpvDecorationBuiltIn) || find_member_decoration(type, 0, SpvDecorationBuiltIn);
}

static void check_outputs(Linter *linter, const Inst *entry)
{
    for_each_operand(operand, entry) {
        const Inst *output = operand->def;
        if (!output || output->op != SpvOpVariable || storage_class(output) != SpvStorageClassOutput)
            continue;
        bool is_initialized = output->count > 1;
        if (!is_initialized && !is_written(linter, output) && !is_built_in(output) &&
            may_report(linter, LINT_UNWRITTEN_OUTPUT))
            report(linter, LINT_UNWRITTEN_OUTPUT, output, NO_CALLS, "%s never writes the output %s",
                   name_of(linter, arg(entry, 1)), name_of(linter, output));
    }
}

void check_variables(Linter *linter)
{
    for_each(Inst, variable, linter->read_early) {
        if (may_report(linter, LINT_UNINITIALIZED_READ) && is_uninitialized(linter, variable))
            report_uninitialized(linter, variable);
    }
    for_each(Inst, entry, linter->module->entry_points)
        check_outputs(linter, entry);
}
