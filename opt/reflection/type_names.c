/* GLSL's names for types, which is what readers of reflection expect whatever the source language was. */
#include "opt/reflection/reflector.h"

enum {
    IMAGE_DIMENSIONALITY = 1,
    IMAGE_DEPTH = 2,
    IMAGE_ARRAYED = 3,
    IMAGE_MULTISAMPLED = 4,
    IMAGE_SAMPLED = 5,
    IMAGE_FORMAT = 6,
};

/* What comes before "vec" or "mat". A float with an encoding, such as bfloat16, has that number after its width. */
static const char *prefix_of(Arena *arena, const Inst *scalar)
{
    if (scalar->op != SpvOpTypeInt && scalar->op != SpvOpTypeFloat)
        return scalar->op == SpvOpTypeBool ? "b" : "";
    uint32_t width = scalar_width(scalar);
    if (scalar->op == SpvOpTypeInt)
        return width == 32 ? (literal(scalar, 1) ? "i" : "u")
                           : arena_format(arena, "%c%u", literal(scalar, 1) ? 'i' : 'u', width);
    if (scalar->count > 1)
        return width == 16 ? "bf16" : arena_format(arena, "f%ue%u", width, literal(scalar, 1));
    return width == 32 ? "" : width == 64 ? "d" : arena_format(arena, "f%u", width);
}

static const char *scalar_name(Arena *arena, const Inst *type)
{
    uint32_t width = scalar_width(type);
    if (type->op == SpvOpTypeFloat && type->count > 1)
        return width == 16 ? "bfloat16_t" : arena_format(arena, "float%ue%u_t", width, literal(type, 1));
    const char *name = type->op == SpvOpTypeFloat ? "float" : literal(type, 1) ? "int" : "uint";
    if (width == 64 && type->op == SpvOpTypeFloat)
        return "double";
    return width == 32 ? name : arena_format(arena, "%s%u_t", name, width);
}

static const char *image_name(Arena *arena, const Inst *image, bool has_sampler)
{
    static const char *const shapes[] = {
        [SpvDim1D] = "1D",       [SpvDim2D] = "2D",         [SpvDim3D] = "3D",        [SpvDimCube] = "Cube",
        [SpvDimRect] = "2DRect", [SpvDimBuffer] = "Buffer", [SpvDimSubpassData] = "",
    };
    uint32_t shape = literal(image, IMAGE_DIMENSIONALITY);
    const char *family = "texture";
    if (shape == SpvDimSubpassData)
        family = "subpassInput";
    else if (literal(image, IMAGE_SAMPLED) == 2)
        family = "image";
    else if (has_sampler || shape == SpvDimBuffer)
        family = "sampler";
    return arena_format(arena, "%s%s%s%s%s%s", prefix_of(arena, arg(image, 0)), family,
                        shape < COUNT_OF(shapes) ? shapes[shape] : "Attachment",
                        literal(image, IMAGE_MULTISAMPLED) ? "MS" : "", literal(image, IMAGE_ARRAYED) ? "Array" : "",
                        has_sampler && literal(image, IMAGE_DEPTH) == 1 ? "Shadow" : "");
}

const char *glsl_type_name(Arena *arena, const Inst *type)
{
    switch (type->op) {
    case SpvOpTypeBool:
        return "bool";
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return scalar_name(arena, type);
    case SpvOpTypeVector:
        return arena_format(arena, "%svec%u", prefix_of(arena, arg(type, 0)), literal(type, 1));
    case SpvOpTypeMatrix: {
        const char *prefix = prefix_of(arena, component_type(arg(type, 0)));
        uint32_t columns = literal(type, 1), rows = component_count(arg(type, 0));
        return columns == rows ? arena_format(arena, "%smat%u", prefix, columns)
                               : arena_format(arena, "%smat%ux%u", prefix, columns, rows);
    }
    case SpvOpTypeImage:
        return image_name(arena, type, false);
    case SpvOpTypeSampledImage:
        return image_name(arena, arg(type, 0), true);
    case SpvOpTypeSampler:
        return "sampler";
    case SpvOpTypeAccelerationStructureKHR:
        return "accelerationStructureNV"; /* as spirv-cross names it, for either extension */
    case SpvOpTypeVoid:
    case OP_TYPE_UNTYPED_POINTER:
        return "void";
    default:
        return opcode_name(type->op);
    }
}

const char *glsl_format_name(const Inst *image)
{
    /* In the order of SPIR-V's numbers. */
    static const char *const names[] = {
        NULL,        "rgba32f",      "rgba16f",
        "r32f",      "rgba8",        "rgba8_snorm",
        "rg32f",     "rg16f",        "r11f_g11f_b10f",
        "r16f",      "rgba16",       "rgb10_a2",
        "rg16",      "rg8",          "r16",
        "r8",        "rgba16_snorm", "rg16_snorm",
        "rg8_snorm", "r16_snorm",    "r8_snorm",
        "rgba32i",   "rgba16i",      "rgba8i",
        "r32i",      "rg32i",        "rg16i",
        "rg8i",      "r16i",         "r8i",
        "rgba32ui",  "rgba16ui",     "rgba8ui",
        "r32ui",     "rgb10_a2ui",   "rg32ui",
        "rg16ui",    "rg8ui",        "r16ui",
        "r8ui",      "r64ui",        "r64i",
    };
    uint32_t format = literal(image, IMAGE_FORMAT);
    return format < COUNT_OF(names) ? names[format] : "unknown";
}
