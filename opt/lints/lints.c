#include "opt/lints/linter.h"

const LintInfo lint_table[LINT_COUNT] = {
    [LINT_DIVERGENT_DERIVATIVE] = {"divergent-derivative",
                                   "A derivative or implicit-LOD sample that only part of a quad may reach"},
    [LINT_DIVERGENT_BARRIER] = {"divergent-barrier", "A barrier that only part of a workgroup may reach"},
    [LINT_MISSING_NONUNIFORM] = {"missing-nonuniform",
                                 "A descriptor is indexed by a divergent value without NonUniform"},
    [LINT_DIVERGENT_OPERAND] = {"divergent-operand", "A divergent value where a uniform one is required"},
    [LINT_UNINITIALIZED_READ] = {"uninitialized-read", "A variable is read before anything can have written it"},
    [LINT_INDEX_OUT_OF_RANGE] = {"index-out-of-range", "A constant index is outside its array, vector or matrix"},
    [LINT_DIVISION_BY_ZERO] = {"division-by-zero", "A division or remainder by constant zero"},
    [LINT_UNWRITTEN_OUTPUT] = {"unwritten-output", "An output is never written"},
};

void lint_module(Module *module, DebugInfo *debug, const LintOptions *options)
{
    Linter linter = {.module = module, .arena = module->scratch, .describer.info = debug, .options = options};
    bool any_is_on = false;
    for (Lint lint = 0; lint < LINT_COUNT; lint++)
        any_is_on |= lint_is_on(&linter, lint);
    if (!any_is_on)
        return;

    ArenaMark mark = arena_mark(linter.arena);
    survey_module(&linter);
    check_uniformity(&linter);
    check_variables(&linter);
    check_constants(&linter);
    arena_rewind(linter.arena, mark);
}
