/* Image instructions: their image, coordinate and texel, and the optional image operands. */
#include "spirv/validate/validator.h"

enum {
    SAMPLES = 1 << 0, /* takes a sampled image */
    IMPLICIT_LOD = 1 << 1,
    EXPLICIT_LOD = 1 << 2,
    DREF = 1 << 3,
    PROJECTS = 1 << 4,
    GATHERS = 1 << 5,
    FETCHES = 1 << 6,
    STORAGE = 1 << 7,
};

typedef struct Access {
    Validator *v;
    const Inst *inst;
    uint32_t form;
    const Inst *sampled_type;
    uint32_t dim;
    uint32_t arrayed;
    uint32_t multisampled;
    uint32_t sampled; /* 1 with a sampler, 2 without, 0 if unknown */
} Access;

static void require(const Access *access, bool holds, const char *problem)
{
    REQUIRE(access->v, access->inst, holds, "bad-image", "%s", problem);
}

static const Inst *type_at(const Access *access, uint32_t index)
{
    return value_type(access->v, access->inst, index);
}

static void take_image(Access *access, const Inst *type)
{
    if (access->form & SAMPLES) {
        require(access, type->op == SpvOpTypeSampledImage, "its first operand must be a sampled image");
        type = arg(type, 0);
    }
    require(access, type->op == SpvOpTypeImage, "its first operand must be an image");
    access->sampled_type = arg(type, 0);
    access->dim = literal(type, 1);
    access->arrayed = literal(type, 3);
    access->multisampled = literal(type, 4);
    access->sampled = literal(type, 5);
}

static uint32_t plane_size(const Access *access)
{
    if (access->dim == SpvDim1D || access->dim == SpvDimBuffer)
        return 1;
    return access->dim == SpvDim3D || access->dim == SpvDimCube ? 3 : 2;
}

static void check_coordinate(const Access *access, uint32_t kind, uint32_t size)
{
    const Inst *type = type_at(access, 1);
    bool may_be_integer = access->form & EXPLICIT_LOD && declares(access->v, SpvCapabilityKernel);
    bool any_kind = may_be_integer || (access->form & STORAGE && declares(access->v, SpvCapabilityKernel));
    REQUIRE(access->v, access->inst, (component_type(type)->op == kind || any_kind) && component_count(type) >= size,
            "bad-image", "its coordinate must have at least %u %s components, and is %s", size,
            kind == SpvOpTypeInt ? "integer" : "float", describe_type(access->v, type));
}

static void check_texel(const Access *access, const Inst *texel)
{
    const Inst *scalar = component_type(texel);
    require(access, scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat, "its texel must be made of numbers");
    if (!(access->form & STORAGE)) {
        uint32_t size = access->form & DREF && !(access->form & GATHERS) ? 1 : 4;
        require(access, component_count(texel) == size,
                size == 1 ? "a depth comparison gives a scalar" : "its texel must have four components");
    }
    REQUIRE(access->v, access->inst, scalar == access->sampled_type || access->sampled_type->op == SpvOpTypeVoid,
            "bad-image", "its texel is %s, and the image holds %s", describe_type(access->v, texel),
            describe_type(access->v, access->sampled_type));
}

/* Returns the index after the operand. */
static uint32_t check_image_operand(const Access *access, uint32_t bit, uint32_t at)
{
    uint32_t form = access->form;
    switch (bit) {
    case SpvImageOperandsBiasMask:
        require(access,
                form & IMPLICIT_LOD || (form & GATHERS && declares(access->v, SpvCapabilityImageGatherBiasLodAMD)),
                "Bias is for implicit-LOD samples");
        require(access, type_at(access, at)->op == SpvOpTypeFloat, "Bias must be a float");
        return at + 1;
    case SpvImageOperandsLodMask:
        require(access, !(form & IMPLICIT_LOD) && !access->multisampled,
                "Lod is not for implicit-LOD samples or multisampled images");
        require(access, type_at(access, at)->op == (form & SAMPLES ? SpvOpTypeFloat : SpvOpTypeInt),
                "Lod must be a float when sampling, and an integer otherwise");
        return at + 1;
    case SpvImageOperandsGradMask:
        require(access, form & EXPLICIT_LOD, "Grad is for explicit-LOD samples");
        for (uint32_t i = at; i < at + 2; i++)
            require(access, is_numeric(type_at(access, i), SpvOpTypeFloat, 0, plane_size(access)),
                    "Grad must have one float for each dimension of the image");
        return at + 2;
    case SpvImageOperandsConstOffsetMask:
    case SpvImageOperandsOffsetMask:
        require(access, access->dim != SpvDimCube, "a cube image takes no offset");
        require(access, is_numeric(type_at(access, at), SpvOpTypeInt, 0, plane_size(access)),
                "an offset must have one integer for each dimension of the image");
        require(access,
                bit == SpvImageOperandsOffsetMask || is_constant_or_undef(arg(access->inst, at)) ||
                    access->v->options.is_relaxed,
                "ConstOffset must be a constant");
        return at + 1;
    case SpvImageOperandsConstOffsetsMask:
        require(access, form & GATHERS && part_count(type_at(access, at)) == 4 && is_array_type(type_at(access, at)),
                "ConstOffsets is an array of four offsets, for gathers");
        return at + 1;
    case SpvImageOperandsSampleMask:
        require(access, access->multisampled && type_at(access, at)->op == SpvOpTypeInt,
                "Sample is an integer, for multisampled images");
        return at + 1;
    case SpvImageOperandsMinLodMask:
        require(access, form & SAMPLES && type_at(access, at)->op == SpvOpTypeFloat, "MinLod is a float, for sampling");
        return at + 1;
    case SpvImageOperandsMakeTexelAvailableMask:
    case SpvImageOperandsMakeTexelVisibleMask:
        check_memory_scope(access->v, access->inst, at);
        return at + 1;
    default:
        return at;
    }
}

static void check_image_operands(const Access *access, uint32_t at)
{
    uint32_t mask = at < access->inst->count ? literal(access->inst, at++) : 0;
    uint32_t level = mask & (SpvImageOperandsLodMask | SpvImageOperandsGradMask);
    uint32_t offsets =
        mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask);
    require(access, !(level & (level - 1)) && !(offsets & (offsets - 1)),
            "it has both Lod and Grad, or more than one kind of offset");
    require(access, !access->multisampled || mask & SpvImageOperandsSampleMask,
            "a multisampled image needs the Sample operand");
    for (; mask; mask &= mask - 1)
        at = check_image_operand(access, mask & (0U - mask), at);
}

static void check_access(Access *access, bool is_sparse)
{
    const Inst *inst = access->inst;
    uint32_t form = access->form;
    take_image(access, type_at(access, 0));
    const Inst *texel = inst->type ? inst->type : type_at(access, 2);
    if (is_sparse) {
        require(access, texel->op == SpvOpTypeStruct && texel->count == 2 && arg(texel, 0)->op == SpvOpTypeInt,
                "its result must be a struct of a residency code and a texel");
        texel = arg(texel, 1);
    }
    check_texel(access, texel);
    uint32_t size = form & STORAGE && access->dim == SpvDimCube
                        ? 3
                        : plane_size(access) + access->arrayed + (form & PROJECTS ? 1 : 0);
    check_coordinate(access, form & SAMPLES ? SpvOpTypeFloat : SpvOpTypeInt, size);
    if (form & DREF)
        require(access, is_numeric(type_at(access, 2), SpvOpTypeFloat, 32, 1), "Dref must be a 32-bit float");
    else if (form & GATHERS)
        require(access, is_numeric(type_at(access, 2), SpvOpTypeInt, 32, 1), "Component must be a 32-bit integer");
    require(access, !(form & SAMPLES) || !access->multisampled, "a multisampled image can only be fetched from");
    require(access, !(form & PROJECTS) || (!access->arrayed && access->dim != SpvDimCube),
            "an array or cube image cannot be sampled with projection");
    require(access,
            !(form & GATHERS) || access->dim == SpvDim2D || access->dim == SpvDimCube || access->dim == SpvDimRect,
            "only 2D, cube and rectangle images can be gathered from");
    require(access, !(form & FETCHES) || (access->sampled == 1 && access->dim != SpvDimCube),
            "it needs an image with Sampled 1 that is not a cube");
    require(access, !(form & STORAGE) || access->sampled != 1, "it needs a storage image");
    check_image_operands(access, form & (DREF | GATHERS) || !inst->type ? 3 : 2);
    if (form & IMPLICIT_LOD)
        note_derivatives(access->v, inst);
    if (access->dim == SpvDimSubpassData)
        limit_stages(access->v, inst, STAGE_FRAGMENT);
}

static void check_query(Access *access)
{
    const Inst *inst = access->inst;
    access->form = inst->op == SpvOpImageQueryLod ? SAMPLES : 0;
    take_image(access, type_at(access, 0));
    if (inst->op == SpvOpImageQueryLod) {
        require(access, is_numeric(inst->type, SpvOpTypeFloat, 0, 2), "its result must be a vector of two floats");
        access->form |= EXPLICIT_LOD;
        check_coordinate(access, SpvOpTypeFloat, plane_size(access));
        note_derivatives(access->v, inst);
        return;
    }
    bool is_size = inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod;
    uint32_t size = !is_size ? 1 : (access->dim == SpvDimCube ? 2 : plane_size(access)) + access->arrayed;
    REQUIRE(access->v, inst, is_numeric(inst->type, SpvOpTypeInt, 0, size), "bad-image",
            "its result must have %u integer components", size);
    bool has_levels = access->dim <= SpvDimCube && !access->multisampled;
    if (inst->op == SpvOpImageQuerySizeLod)
        require(access, has_levels && type_at(access, 1)->op == SpvOpTypeInt,
                "it needs an image with levels, and an integer level");
    else if (inst->op == SpvOpImageQuerySize)
        require(access, !has_levels || access->sampled != 1, "an image with levels needs OpImageQuerySizeLod");
    else if (inst->op == SpvOpImageQuerySamples)
        require(access, access->multisampled, "it needs a multisampled image");
}

static void check_texel_pointer(Access *access)
{
    const Inst *type = access->inst->type;
    require(access, is_pointer_type(type) && literal(type, 0) == SpvStorageClassImage,
            "its result must be a pointer in the Image storage class");
    require(access, type_at(access, 0)->op == SpvOpTypePointer, "its first operand must point to an image");
    take_image(access, arg(type_at(access, 0), 1));
    check_coordinate(access, SpvOpTypeInt, access->dim == SpvDimCube ? 3 : plane_size(access) + access->arrayed);
    require(access, type_at(access, 2)->op == SpvOpTypeInt, "Sample must be an integer");
}

void check_image_instruction(Validator *v, const Inst *inst)
{
    /* From OpImageSampleImplicitLod on. The sparse instructions come in the same order. */
    static const uint8_t forms[] = {
        SAMPLES | IMPLICIT_LOD,
        SAMPLES | EXPLICIT_LOD,
        SAMPLES | IMPLICIT_LOD | DREF,
        SAMPLES | EXPLICIT_LOD | DREF,
        SAMPLES | IMPLICIT_LOD | PROJECTS,
        SAMPLES | EXPLICIT_LOD | PROJECTS,
        SAMPLES | IMPLICIT_LOD | PROJECTS | DREF,
        SAMPLES | EXPLICIT_LOD | PROJECTS | DREF,
        FETCHES,
        SAMPLES | GATHERS,
        SAMPLES | GATHERS | DREF,
        STORAGE,
        STORAGE,
    };
    Access access = {.v = v, .inst = inst};
    uint32_t op = inst->op;
    if (op == SpvOpImageTexelPointer) {
        check_texel_pointer(&access);
    } else if (op == SpvOpSampledImage) {
        take_image(&access, type_at(&access, 0));
        require(&access, inst->type->op == SpvOpTypeSampledImage && type_at(&access, 1)->op == SpvOpTypeSampler,
                "it makes a sampled image of an image and a sampler");
        const Inst *image = arg(inst->type, 0);
        require(&access,
                arg(image, 0) == access.sampled_type && literal(image, 1) == access.dim &&
                    literal(image, 3) == access.arrayed && literal(image, 4) == access.multisampled &&
                    access.sampled != 2,
                "its image is not the one that its result type names");
    } else if (op == SpvOpImage) {
        require(&access, type_at(&access, 0)->op == SpvOpTypeSampledImage && arg(type_at(&access, 0), 0) == inst->type,
                "its operand must be a sampled image of the result's type");
    } else if (op >= SpvOpImageQueryFormat && op <= SpvOpImageQuerySamples) {
        check_query(&access);
    } else {
        bool is_sparse = op >= SpvOpImageSparseSampleImplicitLod;
        access.form = op == SpvOpImageSparseRead
                          ? STORAGE
                          : forms[op - (is_sparse ? SpvOpImageSparseSampleImplicitLod : SpvOpImageSampleImplicitLod)];
        check_access(&access, is_sparse);
    }
}
