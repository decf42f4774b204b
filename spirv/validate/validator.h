/* What the files of the validator share. */
#ifndef SPIRV_VALIDATE_VALIDATOR_H
#define SPIRV_VALIDATE_VALIDATOR_H

#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"
#include "spirv/validate/validate.h"

/* Execution models, as a set. */
enum {
    STAGE_VERTEX = 1 << 0,
    STAGE_CONTROL = 1 << 1,
    STAGE_EVALUATION = 1 << 2,
    STAGE_GEOMETRY = 1 << 3,
    STAGE_FRAGMENT = 1 << 4,
    STAGE_COMPUTE = 1 << 5,
    STAGE_KERNEL = 1 << 6,
    STAGE_TASK = 1 << 7,
    STAGE_MESH = 1 << 8,
    STAGE_RAY_GENERATION = 1 << 9,
    STAGE_INTERSECTION = 1 << 10,
    STAGE_ANY_HIT = 1 << 11,
    STAGE_CLOSEST_HIT = 1 << 12,
    STAGE_MISS = 1 << 13,
    STAGE_CALLABLE = 1 << 14,
    STAGES_ALL = (1 << 15) - 1,
    STAGES_TESSELLATION = STAGE_CONTROL | STAGE_EVALUATION,
    STAGES_BEFORE_RASTER = STAGE_VERTEX | STAGES_TESSELLATION | STAGE_GEOMETRY,
    STAGES_WORKGROUP = STAGE_COMPUTE | STAGE_TASK | STAGE_MESH,
    STAGES_HIT = STAGE_INTERSECTION | STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
    STAGES_TRACING = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_RAY = STAGES_HIT | STAGES_TRACING | STAGE_CALLABLE,
};

/* What a type is or holds, not counting what it points to. */
enum {
    HOLDS_BOOL = 1 << 0,
    HOLDS_RUNTIME_ARRAY = 1 << 1,
    HOLDS_HANDLE = 1 << 2,
    HOLDS_STORAGE_ONLY = 1 << 3, /* an 8- or 16-bit number without the capability for arithmetic */
    HOLDS_BUILT_IN = 1 << 4,
    HOLDS_BLOCK = 1 << 5,
    HOLDS_UNPLACED_MEMBER = 1 << 6,
    HOLDS_UNSTRIDED_ARRAY = 1 << 7,
    HOLDS_UNSTRIDED_MATRIX = 1 << 8,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 9,
    HOLDS_POINTER_TO_STORAGE_ONLY = 1 << 10, /* and that pointer has no OpTypeForwardPointer */
};

typedef struct Member {
    const Inst *offset;
    const Inst *matrix_stride;
    const Inst *majorness;
    const Inst *built_in;
    const Inst *location;
    const Inst *component;
} Member;

/* Worked out as each type is declared, so that no rule has to walk a type. */
typedef struct TypeFacts {
    uint32_t holds;
    uint32_t alignment;    /* under the scalar block layout, which is the loosest */
    uint64_t size;         /* likewise; too small where it is not known */
    uint32_t locations;    /* that it takes in an interface; too few where that is not known */
    const Inst *innermost; /* the type with its outer arrays taken off */
    const Inst *misplaced; /* an Offset or stride, here or further in, that breaks the layout */
    Member *members;
} TypeFacts;

typedef struct StageLimit {
    const Inst *inst;
    uint32_t stages;
    bool takes_derivatives;
} StageLimit;

typedef struct FunctionFacts {
    VEC(const Inst *) calls;
    VEC(const Inst *) globals; /* the variables that it names, each once */
    VEC(StageLimit) limits;    /* only those that add to the earlier ones */
    uint32_t excluded_stages;
    bool takes_derivatives;
    bool is_entry_point;
    bool is_open; /* in the search from an entry point */
    const Inst *reached_from;
    VEC(const Inst *) modes;
} FunctionFacts;

enum {
    CAPABILITY_DESCRIPTOR_HEAP = 5128, /* which the oldest supported headers do not name */
    CAPABILITY_LIMIT = 8192,
};

typedef struct Validator {
    const Input *input;
    Module *module;
    Arena *scratch;
    ValidateOptions options;
    bool vulkan;
    bool has_unknown_capability; /* which may imply any other, or enable anything */
    bool has_unknown_extension;
    bool has_storage_only_types;
    bool has_workgroup_size;
    void **facts;            /* by id: a type's TypeFacts, a function's FunctionFacts, or the last function
                              * or entry point found to use a variable */
    FunctionFacts *function; /* the one that the walk is in */
    uint8_t capabilities[CAPABILITY_LIMIT / 8];
    uint8_t opcodes[OPCODE_LIMIT / 4]; /* two bits each: whether it was allowed, and whether it has no enumerants */
} Validator;

/* Rejects `inst` unless the rule holds. The message's arguments are evaluated only then. */
#define REQUIRE(validator, inst, holds, code, ...)                                                                     \
    ((holds) ? (void)0 : ir_reject((validator)->module, inst, code, __VA_ARGS__))

static inline bool declares(const Validator *v, uint32_t capability)
{
    return capability < CAPABILITY_LIMIT ? v->capabilities[capability / 8] >> capability % 8 & 1
                                         : ir_has_capability(v->module, capability);
}

static inline const TypeFacts *type_facts(const Validator *v, const Inst *type)
{
    static const TypeFacts of_forward_pointer = {.alignment = 8, .size = 8, .locations = 1};
    return v->facts[type->id] ? v->facts[type->id] : &of_forward_pointer;
}

static inline const Member *members_of(const Validator *v, const Inst *struct_type)
{
    return ((const TypeFacts *)v->facts[struct_type->id])->members;
}

static inline const Inst *without_arrays(const Validator *v, const Inst *type)
{
    return is_array_type(type) ? type_facts(v, type)->innermost : type;
}

/* `kind` is the opcode of a scalar type. A width of 0 matches any, and a count of 1 means a scalar. */
static inline bool is_numeric(const Inst *type, uint32_t kind, uint32_t width, uint32_t count)
{
    const Inst *scalar = component_type(type);
    return scalar->op == kind && (!width || scalar_width(scalar) == width) && component_count(type) == count;
}

static inline bool is_handle_type(const Inst *type)
{
    return type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage ||
           type->op == SpvOpTypeAccelerationStructureKHR;
}

static inline bool is_constant_or_undef(const Inst *inst)
{
    return opcode_traits(inst->op) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) || inst->op == SpvOpUndef;
}

/* validate.c. The type of an operand, which must be a value; and a type in words, for messages. */
const Inst *value_type(const Validator *v, const Inst *inst, uint32_t index);
const char *describe_type(const Validator *v, const Inst *type);

/* The name of the enumerant at one of the grammar's operand positions of `op`. */
const char *operand_name(uint32_t op, uint32_t position, uint32_t value);

static inline const char *class_name(uint32_t storage)
{
    return operand_name(SpvOpTypePointer, 0, storage);
}

/* requirements.c */
void collect_capabilities(Validator *v);
bool declares_extension(const Validator *v, const char *name);
void check_requirements(Validator *v, const Inst *inst);
void require_capability(const Validator *v, const Inst *inst, uint32_t capability, const char *what);
void check_memory_model(const Validator *v);

/* declarations.c, type_facts.c and variables.c */
void check_type(Validator *v, const InputItem *item);
void check_constant(const Validator *v, const Inst *inst);
void check_function(const Validator *v, const Function *function);
void gather_type_facts(Validator *v, const Inst *type);
void check_variable(const Validator *v, const Inst *variable);

/* decorations.c and built_ins.c */
void check_decorations(Validator *v, const Inst *target);
void check_built_in(const Validator *v, const Inst *decoration, const Inst *type, const Inst *variable,
                    const Inst *entry);

/* signatures.c, instructions.c, images.c, synchronization.c and control_flow.c */
void check_signature(Validator *v, const Inst *inst);
void check_instruction(Validator *v, const Inst *inst);
void check_image_instruction(Validator *v, const Inst *inst);
void check_execution_scope(Validator *v, const Inst *inst, uint32_t index);
void check_memory_scope(Validator *v, const Inst *inst, uint32_t index);
void check_semantics(const Validator *v, const Inst *inst, uint32_t index);
void check_atomic_pointer(const Validator *v, const Inst *inst);
void check_memory_operands(Validator *v, const Inst *inst, uint32_t first);
void check_control_flow(const Validator *v, const Function *function);

/* entry_points.c, execution_modes.c and interfaces.c */
uint32_t entry_stage(const Inst *entry);
const char *entry_model_name(const Inst *entry);
void limit_stages(Validator *v, const Inst *inst, uint32_t stages);
void note_derivatives(Validator *v, const Inst *inst);
void check_entry_points(Validator *v);
bool has_mode(const FunctionFacts *function, uint32_t mode);
void check_execution_modes(const Validator *v, const Inst *entry);
void check_interface(const Validator *v, const Inst *entry);

#endif
