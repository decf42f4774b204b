/* What diverges by itself, and what is uniform whatever its operands.
 *
 * Memory that invocations share counts as uniform at a uniform address: to see otherwise takes a data race. */
#include "opt/analysis/pointers.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

#include <string.h>

enum {
    QUAD_SIZE = 4,
    OPEN_SIZE = 2, /* of a workgroup whose size is not fixed: the least in which invocations can part */
    OP_GROUP_NON_UNIFORM_QUAD_ALL = 5110,
    OP_GROUP_NON_UNIFORM_QUAD_ANY = 5111,
};

Group group_of_scope(const Inst *scope)
{
    uint32_t value;
    if (!constant_index(scope, &value))
        return GROUP_INVOCATION;
    switch (value) {
    case SpvScopeSubgroup:
        return GROUP_SUBGROUP;
    case SpvScopeWorkgroup:
        return GROUP_WORKGROUP;
    case SpvScopeCrossDevice:
    case SpvScopeDevice:
    case SpvScopeQueueFamily:
        return GROUP_DRAW;
    default:
        return GROUP_INVOCATION;
    }
}

static Group promised_by_author(const Inst *inst)
{
    if (!inst->decorations)
        return GROUP_INVOCATION;
    if (find_decoration(inst, SpvDecorationUniform))
        return GROUP_DRAW;
    const Inst *scoped = find_decoration(inst, SpvDecorationUniformId);
    return scoped ? group_of_scope(arg(scoped, 1)) : GROUP_INVOCATION;
}

/* Whether this is a reduction or scan, whose second operand says which. */
static bool has_group_operation(const Inst *inst)
{
    return (inst->op >= SpvOpGroupNonUniformIAdd && inst->op <= SpvOpGroupNonUniformLogicalXor) ||
           (inst->op >= SpvOpGroupIAdd && inst->op <= SpvOpGroupSMax) ||
           (inst->op >= SpvOpGroupIAddNonUniformAMD && inst->op <= SpvOpGroupSMaxNonUniformAMD);
}

static Group uniform_by_operation(const Inst *inst)
{
    uint32_t cluster;
    if (has_group_operation(inst)) {
        if (literal(inst, 1) == SpvGroupOperationReduce)
            return group_of_scope(arg(inst, 0));
        bool spans_quads = literal(inst, 1) == SpvGroupOperationClusteredReduce && inst->count > 3 &&
                           constant_index(arg(inst, 3), &cluster) && cluster >= QUAD_SIZE;
        return spans_quads ? GROUP_QUAD : GROUP_INVOCATION;
    }
    switch (inst->op) {
    case SpvOpGroupAll:
    case SpvOpGroupAny:
    case SpvOpGroupBroadcast:
    case SpvOpGroupNonUniformAll:
    case SpvOpGroupNonUniformAny:
    case SpvOpGroupNonUniformAllEqual:
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformBallot:
        return group_of_scope(arg(inst, 0));
    case SpvOpGroupNonUniformShuffle:
        return is_constant(arg(inst, 2)) ? GROUP_SUBGROUP : GROUP_INVOCATION;
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpSubgroupReadInvocationKHR:
        return GROUP_SUBGROUP;
    case SpvOpGroupNonUniformQuadBroadcast:
    case OP_GROUP_NON_UNIFORM_QUAD_ALL:
    case OP_GROUP_NON_UNIFORM_QUAD_ANY:
    case SpvOpDPdxCoarse:
    case SpvOpDPdyCoarse:
    case SpvOpFwidthCoarse:
        return GROUP_QUAD;
    default:
        return GROUP_INVOCATION;
    }
}

Group uniform_regardless(const Inst *inst)
{
    Group promised = promised_by_author(inst);
    if (!promised && inst->op == SpvOpLoad)
        promised = promised_by_author(pointer_root(arg(inst, 0)));
    Group computed = uniform_by_operation(inst);
    return promised > computed ? promised : computed;
}

static bool is_family(const Inst *inst, const char *prefix)
{
    return strncmp(opcode_name(inst->op), prefix, strlen(prefix)) == 0;
}

static bool reads_attachment(const Inst *read)
{
    const Inst *image = arg(read, 0)->type;
    return image && image->op == SpvOpTypeImage && literal(image, 1) == SpvDimSubpassData;
}

Group uniform_at_best(const Inst *inst)
{
    if (has_group_operation(inst) || inst->op == SpvOpGroupNonUniformBallotBitCount) {
        bool reduces =
            literal(inst, 1) == SpvGroupOperationReduce || literal(inst, 1) == SpvGroupOperationClusteredReduce;
        return reduces ? GROUP_DRAW : GROUP_INVOCATION;
    }
    switch (inst->op) {
    case SpvOpGroupNonUniformElect:
    case SpvOpGroupNonUniformInverseBallot:
    case SpvOpGroupNonUniformPartitionNV:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpReadClockKHR:
    case SpvOpReportIntersectionKHR:
        return GROUP_INVOCATION;
    case SpvOpImageRead:
        return reads_attachment(inst) ? GROUP_INVOCATION : GROUP_DRAW;
    case SpvOpLoad:
    case SpvOpAtomicLoad:
        return GROUP_DRAW;
    default:
        break;
    }
    bool is_own = opcode_traits(inst->op) & TRAIT_READS &&
                  (is_family(inst, "OpAtomic") || is_family(inst, "OpRayQuery") || is_family(inst, "OpHitObject") ||
                   strstr(opcode_name(inst->op), "AttachmentRead"));
    return is_own ? GROUP_INVOCATION : GROUP_DRAW;
}

static Group uniform_built_in(const Linter *linter, uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInPatchVertices:
    case SpvBuiltInLaunchSizeKHR:
    case SpvBuiltInWarpsPerSMNV:
    case SpvBuiltInSMCountNV:
        return GROUP_DRAW;
    case SpvBuiltInWorkgroupId:
        return GROUP_WORKGROUP;
    case SpvBuiltInSubgroupId:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSMIDNV:
        return GROUP_SUBGROUP;
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInFrontFacing:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
    case SpvBuiltInSampleId:
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInFragSizeEXT:
        return linter->has_fragment_stage ? GROUP_QUAD : GROUP_INVOCATION;
    default:
        return GROUP_INVOCATION;
    }
}

static Group uniform_input(const Linter *linter, Inst *pointer)
{
    const Inst *built_in = find_decoration(pointer_root(pointer), SpvDecorationBuiltIn);
    if (built_in)
        return uniform_built_in(linter, decoration_value(built_in));
    bool is_per_primitive = pointer_has_decoration(pointer, SpvDecorationFlat) ||
                            pointer_has_decoration(pointer, SpvDecorationPerPrimitiveEXT) ||
                            pointer_has_decoration(pointer, SpvDecorationPerVertexKHR);
    return is_per_primitive ? GROUP_QUAD : GROUP_INVOCATION;
}

Group uniform_in_memory(const Linter *linter, Inst *pointer)
{
    switch (storage_class(pointer)) {
    case SpvStorageClassInput:
        return uniform_input(linter, pointer);
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return GROUP_WORKGROUP;
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
        return GROUP_INVOCATION;
    default:
        return GROUP_DRAW;
    }
}

static Form local_id(const Linter *linter, uint32_t axis, int64_t *size)
{
    *size = linter->workgroup_size[axis] ? linter->workgroup_size[axis] : OPEN_SIZE;
    Form id = form_unknown(~(uint64_t)axis, true);
    id.range = (Range){0, 0, *size - 1};
    return *size > 1 ? id : form_constant(0);
}

Form form_of_input(Uniformity *analysis, const Node *node)
{
    const Linter *linter = analysis->linter;
    Inst *root = node->subject;
    const Inst *decoration = find_decoration(root, SpvDecorationBuiltIn);
    uint32_t built_in = decoration && analysis->group <= GROUP_WORKGROUP ? decoration_value(decoration) : 0;
    const Node *named = is_written(linter, root) ? node : node_for(analysis, NODE_VALUE, root, NULL, WHOLE);
    uint64_t name = (uint64_t)named->number << 32 | (node->part + 1);
    int64_t size;
    if (built_in == SpvBuiltInLocalInvocationIndex) {
        Form index = form_constant(0);
        for (uint32_t axis = 3; axis--;) {
            Form id = local_id(linter, axis, &size);
            index = form_add(form_multiply(index, form_constant(size)), id);
        }
        return index;
    }
    if (node->part >= 3 || (built_in != SpvBuiltInLocalInvocationId && built_in != SpvBuiltInGlobalInvocationId))
        return form_unknown(name, true);
    Form id = local_id(linter, node->part, &size);
    Form first = form_multiply(form_unknown(name, false), form_constant(size));
    return built_in == SpvBuiltInGlobalInvocationId ? form_add(first, id) : id;
}
