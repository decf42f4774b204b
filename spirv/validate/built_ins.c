/* Vulkan's built-in variables: the type of each, and the stages that read and write it. */
#include "spirv/validate/validator.h"

typedef struct BuiltIn {
    uint16_t value;
    uint16_t scalar; /* the opcode of its 32-bit or boolean component type */
    uint8_t components;
    bool is_array;
    uint16_t readers;
    uint16_t writers;
} BuiltIn;

enum {
    INT = SpvOpTypeInt,
    FLOAT = SpvOpTypeFloat,
    BOOL = SpvOpTypeBool,
    VERTEX_READERS = STAGES_TESSELLATION | STAGE_GEOMETRY,
    VERTEX_WRITERS = STAGES_BEFORE_RASTER | STAGE_MESH,
    DRAWERS = STAGE_VERTEX | STAGE_TASK | STAGE_MESH,
    ALONG_RAY = STAGES_HIT | STAGE_MISS,
};

static const BuiltIn built_ins[] = {
    {SpvBuiltInPosition, FLOAT, 4, false, VERTEX_READERS, VERTEX_WRITERS},
    {SpvBuiltInPointSize, FLOAT, 1, false, VERTEX_READERS, VERTEX_WRITERS},
    {SpvBuiltInClipDistance, FLOAT, 1, true, VERTEX_READERS | STAGE_FRAGMENT, VERTEX_WRITERS},
    {SpvBuiltInCullDistance, FLOAT, 1, true, VERTEX_READERS | STAGE_FRAGMENT, VERTEX_WRITERS},
    {SpvBuiltInVertexId, INT, 1, false, 0, 0},
    {SpvBuiltInInstanceId, INT, 1, false, STAGES_HIT, 0},
    {SpvBuiltInPrimitiveId, INT, 1, false, VERTEX_READERS | STAGE_FRAGMENT | STAGES_HIT | STAGE_MESH,
     STAGE_GEOMETRY | STAGE_MESH},
    {SpvBuiltInInvocationId, INT, 1, false, STAGE_CONTROL | STAGE_GEOMETRY, 0},
    {SpvBuiltInLayer, INT, 1, false, STAGE_FRAGMENT | STAGE_MESH, VERTEX_WRITERS},
    {SpvBuiltInViewportIndex, INT, 1, false, STAGE_FRAGMENT | STAGE_MESH, VERTEX_WRITERS},
    {SpvBuiltInTessLevelOuter, FLOAT, 1, true, STAGE_EVALUATION, STAGE_CONTROL},
    {SpvBuiltInTessLevelInner, FLOAT, 1, true, STAGE_EVALUATION, STAGE_CONTROL},
    {SpvBuiltInTessCoord, FLOAT, 3, false, STAGE_EVALUATION, 0},
    {SpvBuiltInPatchVertices, INT, 1, false, STAGES_TESSELLATION, 0},
    {SpvBuiltInFragCoord, FLOAT, 4, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInPointCoord, FLOAT, 2, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInFrontFacing, BOOL, 1, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInSampleId, INT, 1, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInSamplePosition, FLOAT, 2, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInSampleMask, INT, 1, true, STAGE_FRAGMENT, STAGE_FRAGMENT},
    {SpvBuiltInFragDepth, FLOAT, 1, false, 0, STAGE_FRAGMENT},
    {SpvBuiltInHelperInvocation, BOOL, 1, false, STAGE_FRAGMENT, 0},
    {SpvBuiltInNumWorkgroups, INT, 3, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInWorkgroupId, INT, 3, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInLocalInvocationId, INT, 3, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInGlobalInvocationId, INT, 3, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInLocalInvocationIndex, INT, 1, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInSubgroupSize, INT, 1, false, STAGES_ALL, 0},
    {SpvBuiltInNumSubgroups, INT, 1, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInSubgroupId, INT, 1, false, STAGES_WORKGROUP, 0},
    {SpvBuiltInSubgroupLocalInvocationId, INT, 1, false, STAGES_ALL, 0},
    {SpvBuiltInVertexIndex, INT, 1, false, STAGE_VERTEX, 0},
    {SpvBuiltInInstanceIndex, INT, 1, false, STAGE_VERTEX, 0},
    {SpvBuiltInSubgroupEqMask, INT, 4, false, STAGES_ALL, 0},
    {SpvBuiltInSubgroupGeMask, INT, 4, false, STAGES_ALL, 0},
    {SpvBuiltInSubgroupGtMask, INT, 4, false, STAGES_ALL, 0},
    {SpvBuiltInSubgroupLeMask, INT, 4, false, STAGES_ALL, 0},
    {SpvBuiltInSubgroupLtMask, INT, 4, false, STAGES_ALL, 0},
    {SpvBuiltInBaseVertex, INT, 1, false, STAGE_VERTEX, 0},
    {SpvBuiltInBaseInstance, INT, 1, false, STAGE_VERTEX, 0},
    {SpvBuiltInDrawIndex, INT, 1, false, DRAWERS, 0},
    {SpvBuiltInDeviceIndex, INT, 1, false, STAGES_ALL, 0},
    {SpvBuiltInViewIndex, INT, 1, false, STAGES_ALL & ~STAGE_COMPUTE, 0},
    {SpvBuiltInPrimitivePointIndicesEXT, INT, 1, true, 0, STAGE_MESH},
    {SpvBuiltInPrimitiveLineIndicesEXT, INT, 2, true, 0, STAGE_MESH},
    {SpvBuiltInPrimitiveTriangleIndicesEXT, INT, 3, true, 0, STAGE_MESH},
    {SpvBuiltInLaunchIdKHR, INT, 3, false, STAGES_RAY, 0},
    {SpvBuiltInLaunchSizeKHR, INT, 3, false, STAGES_RAY, 0},
    {SpvBuiltInWorldRayOriginKHR, FLOAT, 3, false, ALONG_RAY, 0},
    {SpvBuiltInWorldRayDirectionKHR, FLOAT, 3, false, ALONG_RAY, 0},
    {SpvBuiltInObjectRayOriginKHR, FLOAT, 3, false, STAGES_HIT, 0},
    {SpvBuiltInObjectRayDirectionKHR, FLOAT, 3, false, STAGES_HIT, 0},
    {SpvBuiltInRayTminKHR, FLOAT, 1, false, ALONG_RAY, 0},
    {SpvBuiltInRayTmaxKHR, FLOAT, 1, false, ALONG_RAY, 0},
    {SpvBuiltInInstanceCustomIndexKHR, INT, 1, false, STAGES_HIT, 0},
    {SpvBuiltInHitKindKHR, INT, 1, false, STAGE_ANY_HIT | STAGE_CLOSEST_HIT, 0},
    {SpvBuiltInIncomingRayFlagsKHR, INT, 1, false, ALONG_RAY, 0},
    {SpvBuiltInRayGeometryIndexKHR, INT, 1, false, STAGES_HIT, 0},
};

static bool has_type(const BuiltIn *rule, const Inst *type)
{
    if (rule->is_array != is_array_type(type))
        return false;
    return is_numeric(rule->is_array ? arg(type, 0) : type, rule->scalar, rule->scalar == BOOL ? 0 : 32,
                      rule->components);
}

void check_built_in(const Validator *v, const Inst *decoration, const Inst *type, const Inst *variable,
                    const Inst *entry)
{
    bool is_used = v->facts[variable->id] == entry;
    if (!is_used && decorates_member(decoration))
        return;
    const BuiltIn *rule = built_ins;
    while (rule->value != decoration_value(decoration)) {
        if (++rule == built_ins + COUNT_OF(built_ins))
            return;
    }
    const OperandPattern *parameter =
        enumerant_operands(grammar_operand_kind(opcode_operands(SpvOpDecorate)[1].kind), SpvDecorationBuiltIn);
    const char *name = enumerant_name(grammar_operand_kind(parameter->kind), rule->value);
    /* What belongs to a vertex or primitive comes in an array, in the stages that see several. */
    bool may_be_arrayed = (rule->writers & STAGE_MESH) && is_array_type(type);
    REQUIRE(v, decoration, has_type(rule, type) || (may_be_arrayed && has_type(rule, arg(type, 0))), "bad-built-in",
            "%s must be %s%sx%u, not %s", name, rule->is_array ? "an array of " : "",
            rule->scalar == INT     ? "int32"
            : rule->scalar == FLOAT ? "float32"
                                    : "bool",
            rule->components, describe_type(v, type));
    uint32_t storage = storage_class(variable);
    uint32_t stages = storage == SpvStorageClassInput    ? rule->readers
                      : storage == SpvStorageClassOutput ? rule->writers
                                                         : 0;

    REQUIRE(v, decoration, stages & entry_stage(entry) || !is_used, "bad-built-in",
            "a %s shader has no %s in the %s storage class", entry_model_name(entry), name, class_name(storage));
    if (rule->value == SpvBuiltInFragDepth && is_used)
        REQUIRE(v, decoration, has_mode(v->facts[arg(entry, 1)->id], SpvExecutionModeDepthReplacing),
                "missing-execution-mode", "a shader that uses FragDepth needs the DepthReplacing mode");
}
