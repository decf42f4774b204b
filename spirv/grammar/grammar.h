/* The SPIR-V grammar: each opcode's operands and traits, and the enumerations that operands draw from. */
#ifndef SPIRV_GRAMMAR_GRAMMAR_H
#define SPIRV_GRAMMAR_GRAMMAR_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* Opcodes that the optimizer treats specially, and that the oldest supported headers do not name. */
enum {
    OP_TYPE_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    OP_MEMBER_DECORATE_ID = 5127,
};

/* opcode_traits.txt explains these. */
enum {
    TRAIT_READS = 1 << 0,
    TRAIT_WRITES = 1 << 1,
    TRAIT_CONVERGENT = 1 << 2,
    TRAIT_SPECULATABLE = 1 << 3,
    TRAIT_COMMUTATIVE = 1 << 4,
    TRAIT_TERMINATOR = 1 << 5,
    TRAIT_TYPE = 1 << 6,
    TRAIT_CONSTANT = 1 << 7,
    TRAIT_SPEC_CONSTANT = 1 << 8,
    TRAIT_UNSUPPORTED = 1 << 9,
    TRAIT_HAS_TYPE = 1 << 10,
    TRAIT_HAS_RESULT = 1 << 11,
    TRAITS_MAY_DO_ANYTHING = TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT,
};

typedef enum OperandClass {
    OPERAND_END,
    OPERAND_ID,
    OPERAND_LITERAL,
    OPERAND_STRING,
    OPERAND_NUMBER, /* as wide as the result type */
    OPERAND_ENUM,
    OPERAND_MASK,
    OPERAND_EXTENDED_OPCODE,
    OPERAND_NESTED_OPCODE, /* of OpSpecConstantOp */
    OPERAND_CASE,          /* of OpSwitch */
    OPERAND_ID_AND_LITERAL,
} OperandClass;

typedef enum Quantity {
    QUANTITY_ONE,
    QUANTITY_OPTIONAL,
    QUANTITY_ANY,
} Quantity;

/* One step of an operand list, which runs to OPERAND_END and leaves out the result and its type. */
typedef struct OperandPattern {
    uint8_t operand_class;
    uint8_t quantity;
    uint8_t kind; /* the enumeration of an OPERAND_ENUM or OPERAND_MASK */
} OperandPattern;

/* An operand kind's values, or an extended set's instructions. */
typedef struct Enumeration Enumeration;

enum {
    OPCODE_LIMIT = 8192,
};

extern const uint16_t opcode_rows[OPCODE_LIMIT];
extern const uint16_t traits_by_opcode[OPCODE_LIMIT];

static inline bool opcode_is_known(uint32_t op)
{
    return op < OPCODE_LIMIT && opcode_rows[op];
}

static inline bool is_debug_opcode(uint32_t op)
{
    return op == SpvOpLine || op == SpvOpNoLine || op == SpvOpName || op == SpvOpMemberName || op == SpvOpSource ||
           op == SpvOpSourceContinued || op == SpvOpSourceExtension || op == SpvOpModuleProcessed;
}

/* The functions below take a known opcode. */
static inline uint32_t opcode_traits(uint32_t op)
{
    return traits_by_opcode[op];
}

const char *opcode_name(uint32_t op);
const OperandPattern *opcode_operands(uint32_t op);

const Enumeration *grammar_operand_kind(uint32_t kind);
const Enumeration *grammar_extended_set(const char *name); /* NULL if unknown */
const char *enumeration_name(const Enumeration *enumeration);

/* The operands that follow `value`, or NULL if the enumeration lacks it. */
const OperandPattern *enumerant_operands(const Enumeration *enumeration, uint32_t value);

/* The name of a value that the enumeration has. */
const char *enumerant_name(const Enumeration *enumeration, uint32_t value);
const Enumeration *grammar_capabilities(void);

static inline bool capability_is_known(uint32_t capability)
{
    return enumerant_operands(grammar_capabilities(), capability);
}

/* What a module needs in order to use an opcode or enumerant: one of the capabilities, if any are listed, and either a
 * version in range or one of the extensions. For a capability, the listed ones are those that it implies. */
typedef struct Requirement {
    uint16_t capabilities;
    uint16_t extensions;
    uint8_t first_minor_version; /* NEVER_CORE if no version has it */
    uint8_t last_minor_version;
} Requirement;

enum {
    NEVER_CORE = 255,
};

const Requirement *opcode_requirement(uint32_t op);
const Requirement *enumerant_requirement(const Enumeration *enumeration, uint32_t value);

const uint32_t *required_capabilities(const Requirement *requirement, uint32_t *count);

/* Directly or through others. Each implies itself. */
bool capability_implies(uint32_t capability, uint32_t other);

/* Whether the grammar says of anything that this extension provides it. */
bool extension_is_known(const char *name);

/* NULL past the last. */
const char *required_extension(const Requirement *requirement, uint32_t index);

#endif
