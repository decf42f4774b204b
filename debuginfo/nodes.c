/* The grammar of debug nodes, and the shapes of the types that they describe. */
#include "debuginfo/model.h"

#include "spirv/ir/types.h"

enum {
    LONGEST_TOLD_APART = 1 << 20,
    DEEPEST_SHAPE = 64,
    ENCODING_UNSIGNED = 6,
};

/* An instruction that stands among the code is no node, and has further roles: a local variable, an expression, an
 * inlined call, a function and its definition. */
static const struct {
    const char *name;
    const char *signature;
    bool is_in_code;
} instructions[] = {
    [DEBUG_INFO_NONE] = {"DebugInfoNone", "", false},
    [DEBUG_COMPILATION_UNIT] = {"DebugCompilationUnit", "nnSn", false},
    [DEBUG_TYPE_BASIC] = {"DebugTypeBasic", "scnn|n", false},
    [DEBUG_TYPE_POINTER] = {"DebugTypePointer", "tnn", false},
    [DEBUG_TYPE_QUALIFIER] = {"DebugTypeQualifier", "tn", false},
    [DEBUG_TYPE_ARRAY] = {"DebugTypeArray", "t|c*", false},
    [DEBUG_TYPE_VECTOR] = {"DebugTypeVector", "tn", false},
    [DEBUG_TYPEDEF] = {"DebugTypedef", "stSlkP", false},
    [DEBUG_TYPE_FUNCTION] = {"DebugTypeFunction", "n?|t*", false},
    [DEBUG_TYPE_ENUM] = {"DebugTypeEnum", "s?SlkP?n|?*", false},
    [DEBUG_TYPE_COMPOSITE] = {"DebugTypeComposite", "snSlkPs?n|m*", false},
    [DEBUG_TYPE_MEMBER] = {"DebugTypeMember", "stSlkccn|?", false},
    [DEBUG_TYPE_INHERITANCE] = {"DebugTypeInheritance", "?ccn", false},
    [DEBUG_TYPE_PTR_TO_MEMBER] = {"DebugTypePtrToMember", "t?", false},
    [DEBUG_TYPE_TEMPLATE] = {"DebugTypeTemplate", "?|?*", false},
    [DEBUG_TYPE_TEMPLATE_PARAMETER] = {"DebugTypeTemplateParameter", "s??Slk", false},
    [DEBUG_TYPE_TEMPLATE_TEMPLATE_PARAMETER] = {"DebugTypeTemplateTemplateParameter", "ssSlk", false},
    [DEBUG_TYPE_TEMPLATE_PARAMETER_PACK] = {"DebugTypeTemplateParameterPack", "sSlk|?*", false},
    [DEBUG_GLOBAL_VARIABLE] = {"DebugGlobalVariable", "stSlkPs?n|?", false},
    [DEBUG_FUNCTION_DECLARATION] = {"DebugFunctionDeclaration", "stSlkPsn", false},
    [DEBUG_FUNCTION] = {"DebugFunction", "stSlkPsnn|d", false},
    [DEBUG_LEXICAL_BLOCK] = {"DebugLexicalBlock", "SlkP|s", false},
    [DEBUG_LEXICAL_BLOCK_DISCRIMINATOR] = {"DebugLexicalBlockDiscriminator", "SnP", false},
    [DEBUG_SCOPE] = {"DebugScope", "P|I", true},
    [DEBUG_NO_SCOPE] = {"DebugNoScope", "", true},
    [DEBUG_INLINED_AT] = {"DebugInlinedAt", "nP|?", false},
    [DEBUG_LOCAL_VARIABLE] = {"DebugLocalVariable", "stSlkPn|n", false},
    [DEBUG_INLINED_VARIABLE] = {"DebugInlinedVariable", "??", false},
    [DEBUG_DECLARE] = {"DebugDeclare", "V?E|?*", true},
    [DEBUG_VALUE] = {"DebugValue", "V?E|?*", true},
    [DEBUG_OPERATION] = {"DebugOperation", "n|n*", false},
    [DEBUG_EXPRESSION] = {"DebugExpression", "|?*", false},
    [DEBUG_MACRO_DEF] = {"DebugMacroDef", "fns|s", false},
    [DEBUG_MACRO_UNDEF] = {"DebugMacroUndef", "fn?", false},
    [DEBUG_IMPORTED_ENTITY] = {"DebugImportedEntity", "snS?lkP", false},
    [DEBUG_SOURCE] = {"DebugSource", "s|s", false},
    [DEBUG_MODULE_INTEL] = {"DebugModuleINTEL", NULL, false},
    [DEBUG_FUNCTION_DEFINITION] = {"DebugFunctionDefinition", "FD", true},
    [DEBUG_SOURCE_CONTINUED] = {"DebugSourceContinued", "s", false},
    [DEBUG_LINE] = {"DebugLine", "Snnnn", true},
    [DEBUG_NO_LINE] = {"DebugNoLine", "", true},
    [DEBUG_BUILD_IDENTIFIER] = {"DebugBuildIdentifier", "sn", false},
    [DEBUG_STORAGE_PATH] = {"DebugStoragePath", "s", false},
    [DEBUG_ENTRY_POINT] = {"DebugEntryPoint", "??ss", false},
    [DEBUG_TYPE_MATRIX] = {"DebugTypeMatrix", "tn?", false},
    [DEBUG_TYPE_VECTOR_ID] = {"DebugTypeVectorIdEXT", "tc", false},
    [DEBUG_TYPE_COOPERATIVE_MATRIX] = {"DebugTypeCooperativeMatrixKHR", "tcccc", false},
};

/* Where OpenCL.DebugInfo.100 differs. */
static const char *const opencl_signatures[] = {
    [DEBUG_TYPE_BASIC] = "scn",        [DEBUG_TYPE_MEMBER] = "stSlk?ccn|?", [DEBUG_TYPE_INHERITANCE] = "??ccn",
    [DEBUG_FUNCTION] = "stSlkPsnn?|d", [DEBUG_MODULE_INTEL] = "s??n???n",
};

const char *debug_op_name(uint32_t op)
{
    return op < COUNT_OF(instructions) ? instructions[op].name : NULL;
}

bool debug_op_is_in_code(uint32_t op)
{
    return op < COUNT_OF(instructions) && instructions[op].is_in_code;
}

const char *debug_op_signature(uint32_t op, Dialect dialect)
{
    if (dialect == DIALECT_OPENCL && op >= COUNT_OF(opencl_signatures) && !debug_op_is_in_code(op))
        return NULL;
    if (dialect == DIALECT_OPENCL && op < COUNT_OF(opencl_signatures) && opencl_signatures[op])
        return opencl_signatures[op];
    return op < COUNT_OF(instructions) ? instructions[op].signature : NULL;
}

DebugNode *node_new(DebugInfo *info, uint32_t op, uint32_t count)
{
    DebugNode *node = arena_alloc(info->arena, sizeof(DebugNode) + count * sizeof(NodeOperand));
    *node = (DebugNode){.op = op, .index = info->nodes.count, .count = count, .operands = (NodeOperand *)(node + 1)};
    vec_push(info->arena, info->nodes, node);
    return node;
}

static DebugNode *placeholder(DebugInfo *info, uint32_t op, uint32_t count)
{
    DebugNode *node = node_new(info, op, count);
    node->on_demand = true;
    for (uint32_t i = 0; i < count; i++)
        node->operands[i].role = ROLE_NUMBER;
    return node;
}

void nodes_add_placeholders(DebugInfo *info)
{
    info->none = placeholder(info, DEBUG_INFO_NONE, 0);
    info->empty_expression = placeholder(info, DEBUG_EXPRESSION, 0);
    info->deref_expression = placeholder(info, DEBUG_EXPRESSION, 1);
    info->deref_expression->operands[0] =
        (NodeOperand){.node = placeholder(info, DEBUG_OPERATION, 1), .role = ROLE_ANY};
    info->unknown_type = placeholder(info, DEBUG_TYPE_BASIC, info->dialect == DIALECT_OPENCL ? 3 : 4);
    info->unknown_type->operands[0] =
        (NodeOperand){.inst = ir_new_string(info->module, "unknown"), .role = ROLE_STRING};
    info->unknown_type->operands[1] = (NodeOperand){.inst = constant_uint(info->module, 0), .role = ROLE_CONSTANT};
}

/* A length must be a constant or an unsigned variable, so an unknown one is a variable that was optimized away. */
void nodes_add_unknown_length(DebugInfo *info)
{
    DebugNode *unit = NULL;
    for (uint32_t i = 0; !unit && i < info->nodes.count; i++)
        unit = info->nodes.items[i]->op == DEBUG_COMPILATION_UNIT ? info->nodes.items[i] : NULL;
    if (!unit || info->unknown_length)
        return;
    DebugNode *type = placeholder(info, DEBUG_TYPE_BASIC, info->unknown_type->count);
    type->operands[0] = (NodeOperand){.inst = ir_new_string(info->module, "uint"), .role = ROLE_STRING};
    type->operands[1] = (NodeOperand){.inst = constant_uint(info->module, 32), .role = ROLE_CONSTANT};
    type->operands[2].number = ENCODING_UNSIGNED;

    NodeOperand name = {.inst = ir_new_string(info->module, "unknown length"), .role = ROLE_STRING};
    NodeOperand *operands = (info->unknown_length = placeholder(info, DEBUG_GLOBAL_VARIABLE, 9))->operands;
    operands[0] = operands[6] = name;
    operands[1] = (NodeOperand){.node = type, .role = ROLE_TYPE};
    operands[2] = unit->operands[2];
    operands[5] = (NodeOperand){.node = unit, .role = ROLE_SCOPE};
    operands[7] = (NodeOperand){.node = info->none, .role = ROLE_ANY};
    operands[8].number = FLAG_ARTIFICIAL;
}

DebugNode *node_operand(const DebugNode *node, uint32_t index)
{
    return index < node->count ? node->operands[index].node : NULL;
}

uint32_t node_number(const DebugNode *node, uint32_t index)
{
    if (index >= node->count)
        return 0;
    uint32_t number = node->operands[index].number;
    const Inst *inst = node->operands[index].inst;
    return !inst || constant_index(current_value(node->operands[index].inst), &number) ? number : 0;
}

const char *node_text(const DebugNode *node, uint32_t index)
{
    const Inst *inst = index < node->count ? node->operands[index].inst : NULL;
    return inst && inst->op == SpvOpString ? inst->text : NULL;
}

bool node_is_type(const DebugNode *node)
{
    return (node->op >= DEBUG_TYPE_BASIC && node->op <= DEBUG_TYPE_TEMPLATE_PARAMETER_PACK) ||
           (node->op >= DEBUG_TYPE_MATRIX && node->op <= DEBUG_TYPE_COOPERATIVE_MATRIX);
}

bool node_is_scope(const DebugNode *node)
{
    return node->op == DEBUG_COMPILATION_UNIT || node->op == DEBUG_FUNCTION || node->op == DEBUG_LEXICAL_BLOCK ||
           node->op == DEBUG_LEXICAL_BLOCK_DISCRIMINATOR || node->op == DEBUG_TYPE_COMPOSITE;
}

bool node_needs_101(const DebugNode *node)
{
    return node->op > DEBUG_TYPE_MATRIX || (node->op == DEBUG_TYPE_BASIC && node->count > 4);
}

static uint32_t saturate(uint64_t leaves)
{
    return leaves < UINT32_MAX ? (uint32_t)leaves : UINT32_MAX;
}

static Shape *repeated(DebugInfo *info, Shape *element, uint32_t count)
{
    Shape *shape = NEW(info->arena, Shape);
    shape->leaves = 1;
    if (count && count <= LONGEST_TOLD_APART)
        *shape = (Shape){count, saturate((uint64_t)element->leaves * count), element, NULL};
    return shape;
}

/* Indexes count the members that an object stores, as OpAccessChain does: no method, and no static member. */
static bool takes_storage(const DebugInfo *info, const DebugNode *member)
{
    uint32_t flags = info->dialect == DIALECT_OPENCL ? OPERAND_OPENCL_MEMBER_FLAGS : OPERAND_MEMBER_FLAGS;
    return member->op == DEBUG_TYPE_INHERITANCE ||
           (member->op == DEBUG_TYPE_MEMBER && !(node_number(member, flags) & FLAG_STATIC_MEMBER));
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST_SHAPE bounds it

static Shape *shape_within(DebugInfo *info, DebugNode *type, uint32_t depth);

static Shape *struct_shape(DebugInfo *info, const DebugNode *type, uint32_t depth)
{
    Shape *shape = NEW(info->arena, Shape);
    shape->members = NEW_ARRAY(info->arena, Shape *, type->count);
    for (uint32_t i = OPERAND_FIRST_MEMBER; i < type->count; i++) {
        DebugNode *member = node_operand(type, i);
        if (!member || !takes_storage(info, member))
            continue;
        Shape *part = shape->members[shape->count++] = shape_within(info, member, depth + 1);
        shape->leaves = saturate((uint64_t)shape->leaves + part->leaves);
    }
    shape->leaves += !shape->count;
    return shape;
}

static Shape *describe_shape(DebugInfo *info, const DebugNode *type, uint32_t depth)
{
    Shape *shape;
    switch (type->op) {
    case DEBUG_TYPE_QUALIFIER:
    case DEBUG_TYPE_TEMPLATE:
        return shape_within(info, node_operand(type, 0), depth + 1);
    case DEBUG_TYPEDEF:
    case DEBUG_TYPE_MEMBER:
        return shape_within(info, node_operand(type, 1), depth + 1);
    case DEBUG_TYPE_INHERITANCE:
        return shape_within(info, node_operand(type, info->dialect == DIALECT_OPENCL), depth + 1);
    case DEBUG_TYPE_VECTOR:
    case DEBUG_TYPE_MATRIX:
        return repeated(info, shape_within(info, node_operand(type, 0), depth + 1), node_number(type, 1));
    case DEBUG_TYPE_ARRAY:
        shape = shape_within(info, node_operand(type, 0), depth + 1);
        for (uint32_t i = type->count; i-- > 1;)
            shape = repeated(info, shape, node_number(type, i));
        return shape;
    case DEBUG_TYPE_COMPOSITE:
        return struct_shape(info, type, depth);
    default:
        return type->shape;
    }
}

static Shape *shape_within(DebugInfo *info, DebugNode *type, uint32_t depth)
{
    if (!type || depth > DEEPEST_SHAPE)
        return repeated(info, NULL, 0);
    if (!type->shape) {
        /* A type that contains itself meets this leaf. */
        type->shape = repeated(info, NULL, 0);
        type->shape = describe_shape(info, type, depth);
    }
    return type->shape;
}

static bool match_within(const Shape *a, const Shape *b, uint32_t depth)
{
    if (a == b)
        return true;
    if (a->count != b->count || a->leaves != b->leaves || depth > DEEPEST_PATH)
        return false;
    for (uint32_t i = 0; i < a->count && (!i || !a->element || !b->element); i++) {
        if (!match_within(shape_part(a, i), shape_part(b, i), depth + 1))
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

Shape *shape_of(DebugInfo *info, DebugNode *type)
{
    return shape_within(info, type, 0);
}

bool shapes_match(const Shape *a, const Shape *b)
{
    return a == b || (a->leaves <= LONGEST_TOLD_APART && match_within(a, b, 0));
}
