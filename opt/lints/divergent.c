/* Finds what must be uniform, asks the analysis whether it is, and reports what is not. Code without structured control
 * flow says nowhere where invocations meet again, and is left alone. */
#include "opt/analysis/pointers.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

#include <stdio.h>

typedef struct Demand {
    Lint lint;
    Group group;
    Inst *inst;
    Inst *value;      /* that must be uniform; NULL if it is the control flow at `inst` */
    const char *what; /* the instruction or operand, for the message */
    Node *node;
} Demand;

typedef struct Checker {
    Linter *linter;
    VEC(Demand) demands;
} Checker;

static void demand(Checker *checker, Demand wanted)
{
    bool is_plainly_uniform = wanted.value && !wanted.value->block;
    if (lint_is_on(checker->linter, wanted.lint) && !is_plainly_uniform && wanted.group != GROUP_INVOCATION)
        vec_push(checker->linter->arena, checker->demands, wanted);
}

static void demand_control(Checker *checker, Lint lint, Group group, Inst *inst, const char *what)
{
    const Routine *routine = routine_of(checker->linter, inst->block->function);
    bool all_reach_it = inst->block->index == 0 && !routine->calls.count && !routine->may_discard;
    if (!all_reach_it)
        demand(checker, (Demand){lint, group, inst, .what = what});
}

static void demand_operand(Checker *checker, Group group, Inst *inst, uint32_t operand, const char *what)
{
    demand(checker, (Demand){LINT_DIVERGENT_OPERAND, group, inst, arg(inst, operand), .what = what});
}

static void examine_collective(Checker *checker, Inst *inst)
{
    switch (inst->op) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
        demand_control(checker, LINT_DIVERGENT_DERIVATIVE, GROUP_QUAD, inst, "an implicit-LOD sample");
        break;
    case SpvOpImageQueryLod:
        demand_control(checker, LINT_DIVERGENT_DERIVATIVE, GROUP_QUAD, inst, "a level-of-detail query");
        break;
    case SpvOpControlBarrier:
        /* A patch may share a subgroup with others, so its barrier fits none of the groups. */
        if (group_of_scope(arg(inst, 0)) == GROUP_WORKGROUP && checker->linter->has_only_workgroup_stages)
            demand_control(checker, LINT_DIVERGENT_BARRIER, GROUP_WORKGROUP, inst, "a barrier");
        break;
    case SpvOpGroupBroadcast:
    case SpvOpGroupNonUniformBroadcast:
        demand_operand(checker, group_of_scope(arg(inst, 0)), inst, 2, "the invocation to broadcast from");
        break;
    case SpvOpSubgroupReadInvocationKHR:
        demand_operand(checker, GROUP_SUBGROUP, inst, 1, "the invocation to read from");
        break;
    case SpvOpGroupNonUniformQuadBroadcast:
        demand_operand(checker, GROUP_QUAD, inst, 2, "the invocation to broadcast from");
        break;
    case SpvOpGroupNonUniformRotateKHR:
        demand_operand(checker, group_of_scope(arg(inst, 0)), inst, 2, "the distance to rotate by");
        break;
    case SpvOpSetMeshOutputsEXT:
        demand_operand(checker, GROUP_WORKGROUP, inst, 0, "the number of vertices");
        demand_operand(checker, GROUP_WORKGROUP, inst, 1, "the number of primitives");
        break;
    case SpvOpEmitMeshTasksEXT:
        for (uint32_t i = 0; i < 3; i++)
            demand_operand(checker, GROUP_WORKGROUP, inst, i, "the number of mesh workgroups");
        break;
    default:
        if (inst->op >= SpvOpDPdx && inst->op <= SpvOpFwidthCoarse)
            demand_control(checker, LINT_DIVERGENT_DERIVATIVE, GROUP_QUAD, inst, "a derivative");
    }
}

static bool is_descriptor_array(const Inst *type, uint32_t storage)
{
    if (!is_array_type(type))
        return false;
    while (is_array_type(type))
        type = arg(type, 0);
    if (storage == SpvStorageClassUniformConstant)
        return type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage;
    return (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
           (find_decoration(type, SpvDecorationBlock) || find_decoration(type, SpvDecorationBufferBlock));
}

static bool passes_descriptor_on(const Operand *use)
{
    const Inst *user = use->user;
    return derives_pointer(use) || user->op == SpvOpSampledImage || user->op == SpvOpImage ||
           user->op == SpvOpImageTexelPointer || (user->op == SpvOpLoad && type_is_opaque(user->type));
}

/* Front ends differ in where they put the decoration, so any place on the way to the access will do. */
static bool is_marked_non_uniform(Linter *linter, Inst *chain)
{
    Insts pending = {0};
    vec_push(linter->arena, pending, chain);
    while (pending.count) {
        Inst *inst = vec_pop(pending);
        if (find_decoration(inst, SpvDecorationNonUniform))
            return true;
        for_each_use(use, inst) {
            if (passes_descriptor_on(use))
                vec_push(linter->arena, pending, use->user);
        }
    }
    return false;
}

static void examine_access_chain(Checker *checker, Inst *chain)
{
    Linter *linter = checker->linter;
    uint32_t storage = storage_class(chain);
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count; i++) {
        Inst *index = arg(chain, i);
        if (is_descriptor_array(type, storage)) {
            if (!find_decoration(index, SpvDecorationNonUniform) && !is_marked_non_uniform(linter, chain))
                demand(checker, (Demand){LINT_MISSING_NONUNIFORM, GROUP_SUBGROUP, chain, .value = index});
        } else if (storage == SpvStorageClassPushConstant && is_array_type(type)) {
            Group group = linter->has_only_workgroup_stages ? GROUP_WORKGROUP : GROUP_DRAW;
            demand_operand(checker, group, chain, i, "an index into push constants");
        }
        uint32_t member = 0;
        if (type->op == SpvOpTypeStruct)
            constant_index(index, &member);
        type = part_type(type, member);
    }
}

static void report_demand(Uniformity *analysis, const Demand *failed, uint32_t others)
{
    Linter *linter = analysis->linter;
    Insts calls = divergent_calls(analysis, failed->node);
    const char *function = function_name(linter, failed->inst);
    const char *group = group_name(failed->group);
    Report found;
    if (failed->lint == LINT_MISSING_NONUNIFORM) {
        found = report(linter, failed->lint, failed->inst, calls,
                       "%s indexes the descriptors %s by a divergent value, without NonUniform", function,
                       name_of(linter, pointer_root(failed->inst)));
    } else if (failed->value) {
        found = report(linter, failed->lint, failed->inst, calls, "in %s, %s must be the same for the whole %s",
                       function, failed->what, group);
    } else {
        char more[sizeof " (and 4294967295 more for the same reason)"] = "";
        if (others)
            (void)snprintf(more, sizeof more, " (and %u more for the same reason)", others);
        found = report(linter, failed->lint, failed->inst, calls, "only part of a %s may reach %s in %s%s", group,
                       failed->what, function, more);
    }
    explain_divergence(analysis, &found, failed->node);
}

/* All that one branch breaks is one finding. This gives the node that counts them. */
static Node *culprit_of(const Demand *failed)
{
    return failed->value ? NULL : cause_of(failed->node)->branch;
}

typedef VEC(Demand *) Demands;

/* Solves for the demands of the group. With forms, it takes only those that failed without. */
static Demands ask(Checker *checker, Uniformity *analysis)
{
    Demands asked = {0};
    for (uint32_t i = 0; i < checker->demands.count; i++) {
        Demand *wanted = &checker->demands.items[i];
        if (wanted->group != analysis->group || (analysis->uses_forms && !cause_of(wanted->node)))
            continue;
        wanted->node = wanted->value ? value_at(analysis, wanted->value, WHOLE, wanted->inst->block)
                                     : control_at(analysis, wanted->inst);
        need(analysis, wanted->node);
        vec_push(analysis->arena, asked, wanted);
    }
    if (asked.count)
        solve_uniformity(analysis);
    return asked;
}

static void check_group(Checker *checker, Group group)
{
    Linter *linter = checker->linter;
    Uniformity analysis = {.linter = linter, .arena = linter->arena, .group = group};
    Demands asked = ask(checker, &analysis);
    bool is_in_doubt = false;
    for_each(Demand, wanted, asked) {
        const Cause *cause = cause_of(wanted->node);
        is_in_doubt |= cause && (group != GROUP_QUAD || cause->has_arithmetic ||
                                 (cause->has_exit && wanted->inst->block->construct));
    }
    if (is_in_doubt) {
        analysis = (Uniformity){.linter = linter, .arena = linter->arena, .group = group, .uses_forms = true};
        asked = ask(checker, &analysis);
    }

    for_each(Demand, wanted, asked) {
        if (is_in_doubt && cause_of(wanted->node) && !wanted->value &&
            guards_keep_together(&analysis, wanted->node, wanted->inst))
            wanted->node = NULL;
        if (cause_of(wanted->node) && culprit_of(wanted))
            culprit_of(wanted)->findings++;
    }
    for_each(Demand, wanted, asked) {
        if (!cause_of(wanted->node) || !may_report(linter, wanted->lint))
            continue;
        Node *culprit = culprit_of(wanted);
        if (!culprit || culprit->findings)
            report_demand(&analysis, wanted, culprit ? culprit->findings - 1 : 0);
        if (culprit)
            culprit->findings = 0;
    }
}

void check_uniformity(Linter *linter)
{
    if (!linter->module->structured)
        return;
    Checker checker = {.linter = linter};
    for_each(Inst, inst, linter->collectives)
        examine_collective(&checker, inst);
    for_each(Inst, inst, linter->indexings) {
        if (is_access_chain(inst))
            examine_access_chain(&checker, inst);
    }
    for (Group group = GROUP_QUAD; group <= GROUP_DRAW; group++) {
        ArenaMark mark = arena_mark(linter->arena);
        check_group(&checker, group);
        arena_rewind(linter->arena, mark);
    }
}
