/* The execution modes that each stage may have, must have, and may have only one of. */
#include "spirv/validate/validator.h"

typedef enum Group {
    GROUP_NONE,
    GROUP_ORIGIN,
    GROUP_DEPTH,
    GROUP_SPACING,
    GROUP_WINDING,
    GROUP_INPUT,
    GROUP_OUTPUT,
    GROUP_SIZE,
} Group;

typedef struct ModeRule {
    uint16_t stages;
    uint8_t group;
} ModeRule;

static const ModeRule rules[] = {
    [SpvExecutionModeInvocations] = {STAGE_GEOMETRY, GROUP_NONE},
    [SpvExecutionModeSpacingEqual] = {STAGES_TESSELLATION, GROUP_SPACING},
    [SpvExecutionModeSpacingFractionalEven] = {STAGES_TESSELLATION, GROUP_SPACING},
    [SpvExecutionModeSpacingFractionalOdd] = {STAGES_TESSELLATION, GROUP_SPACING},
    [SpvExecutionModeVertexOrderCw] = {STAGES_TESSELLATION, GROUP_WINDING},
    [SpvExecutionModeVertexOrderCcw] = {STAGES_TESSELLATION, GROUP_WINDING},
    [SpvExecutionModePixelCenterInteger] = {STAGE_FRAGMENT, GROUP_NONE},
    [SpvExecutionModeOriginUpperLeft] = {STAGE_FRAGMENT, GROUP_ORIGIN},
    [SpvExecutionModeOriginLowerLeft] = {STAGE_FRAGMENT, GROUP_ORIGIN},
    [SpvExecutionModeEarlyFragmentTests] = {STAGE_FRAGMENT, GROUP_NONE},
    [SpvExecutionModePointMode] = {STAGES_TESSELLATION, GROUP_NONE},
    [SpvExecutionModeDepthReplacing] = {STAGE_FRAGMENT, GROUP_NONE},
    [SpvExecutionModeDepthGreater] = {STAGE_FRAGMENT, GROUP_DEPTH},
    [SpvExecutionModeDepthLess] = {STAGE_FRAGMENT, GROUP_DEPTH},
    [SpvExecutionModeDepthUnchanged] = {STAGE_FRAGMENT, GROUP_DEPTH},
    [SpvExecutionModeLocalSize] = {STAGES_WORKGROUP | STAGE_KERNEL, GROUP_SIZE},
    [SpvExecutionModeLocalSizeHint] = {STAGE_KERNEL, GROUP_NONE},
    [SpvExecutionModeInputPoints] = {STAGE_GEOMETRY, GROUP_INPUT},
    [SpvExecutionModeInputLines] = {STAGE_GEOMETRY, GROUP_INPUT},
    [SpvExecutionModeInputLinesAdjacency] = {STAGE_GEOMETRY, GROUP_INPUT},
    [SpvExecutionModeTriangles] = {STAGE_GEOMETRY | STAGES_TESSELLATION, GROUP_INPUT},
    [SpvExecutionModeInputTrianglesAdjacency] = {STAGE_GEOMETRY, GROUP_INPUT},
    [SpvExecutionModeQuads] = {STAGES_TESSELLATION, GROUP_INPUT},
    [SpvExecutionModeIsolines] = {STAGES_TESSELLATION, GROUP_INPUT},
    [SpvExecutionModeOutputVertices] = {STAGE_GEOMETRY | STAGES_TESSELLATION | STAGE_MESH, GROUP_NONE},
    [SpvExecutionModeOutputPoints] = {STAGE_GEOMETRY | STAGE_MESH, GROUP_OUTPUT},
    [SpvExecutionModeOutputLineStrip] = {STAGE_GEOMETRY, GROUP_OUTPUT},
    [SpvExecutionModeOutputTriangleStrip] = {STAGE_GEOMETRY, GROUP_OUTPUT},
    [SpvExecutionModeVecTypeHint] = {STAGE_KERNEL, GROUP_NONE},
    [SpvExecutionModeContractionOff] = {STAGE_KERNEL, GROUP_NONE},
    [SpvExecutionModeLocalSizeId] = {STAGES_WORKGROUP | STAGE_KERNEL, GROUP_SIZE},
};

static ModeRule rule_of(uint32_t mode)
{
    if (mode == SpvExecutionModeOutputLinesEXT || mode == SpvExecutionModeOutputTrianglesEXT)
        return (ModeRule){STAGE_MESH, GROUP_OUTPUT};
    return mode < COUNT_OF(rules) && rules[mode].stages ? rules[mode] : (ModeRule){STAGES_ALL, GROUP_NONE};
}

bool has_mode(const FunctionFacts *function, uint32_t mode)
{
    for_each(const Inst, each, function->modes) {
        if (literal(each, 1) == mode)
            return true;
    }
    return false;
}

static const char *name_of(const Inst *mode)
{
    return operand_name(SpvOpExecutionMode, 1, literal(mode, 1));
}

static void check_mode(const Validator *v, const Inst *entry, const Inst *mode)
{
    uint32_t kind = literal(mode, 1);
    REQUIRE(v, mode, rule_of(kind).stages & entry_stage(entry), "bad-execution-mode", "%s is not for a %s shader",
            name_of(mode), entry_model_name(entry));
    REQUIRE(v, mode, (mode->count > 2 && arg(mode, 2)) == (mode->op == SpvOpExecutionModeId), "bad-execution-mode",
            "OpExecutionModeId is for the modes that take ids, and only for them");
    REQUIRE(v, mode,
            !v->vulkan || (kind != SpvExecutionModeOriginLowerLeft && kind != SpvExecutionModePixelCenterInteger),
            "wrong-environment", "Vulkan has no %s", name_of(mode));
    if (kind == SpvExecutionModeLocalSize && !v->has_workgroup_size)
        REQUIRE(v, mode, literal(mode, 2) && literal(mode, 3) && literal(mode, 4), "bad-execution-mode",
                "the workgroup has a size of 0");
    for (uint32_t i = 2; kind == SpvExecutionModeLocalSizeId && i < mode->count; i++)
        REQUIRE(v, mode, is_constant_or_undef(arg(mode, i)), "bad-execution-mode", "a size is not a constant");
}

void check_execution_modes(const Validator *v, const Inst *entry)
{
    const FunctionFacts *function = v->facts[arg(entry, 1)->id];
    const Inst *chosen[GROUP_SIZE + 1] = {0};
    uint64_t seen = 0;
    for_each(const Inst, mode, function->modes) {
        check_mode(v, entry, mode);
        uint32_t kind = literal(mode, 1);
        Group group = rule_of(kind).group;
        REQUIRE(v, mode, kind >= 64 || !(seen >> kind & 1), "bad-execution-mode", "the entry point already has %s",
                name_of(mode));
        REQUIRE(v, mode, group == GROUP_NONE || group == GROUP_SIZE || !chosen[group], "bad-execution-mode",
                "%s cannot go with %s", name_of(mode), name_of(chosen[group]));
        seen |= kind < 64 ? (uint64_t)1 << kind : 0;
        chosen[group] = mode;
    }
    const char *lacking = NULL;
    uint32_t model = literal(entry, 0);
    if (model == SpvExecutionModelFragment && !chosen[GROUP_ORIGIN])
        lacking = "OriginUpperLeft or OriginLowerLeft";
    else if (model == SpvExecutionModelGeometry && !(chosen[GROUP_INPUT] && chosen[GROUP_OUTPUT]))
        lacking = "an input and an output primitive";
    else if (model == SpvExecutionModelMeshEXT &&
             !(chosen[GROUP_OUTPUT] && has_mode(function, SpvExecutionModeOutputVertices) &&
               has_mode(function, SpvExecutionModeOutputPrimitivesEXT)))
        lacking = "an output primitive, OutputVertices and OutputPrimitivesEXT";
    else if (model == SpvExecutionModelGLCompute && v->vulkan && !chosen[GROUP_SIZE] && !v->has_workgroup_size &&
             !declares_extension(v, "SPV_QCOM_tile_shading"))
        lacking = "LocalSize, LocalSizeId or a WorkgroupSize constant";
    REQUIRE(v, entry, !lacking, "missing-execution-mode", "a %s shader needs %s", entry_model_name(entry), lacking);
}
