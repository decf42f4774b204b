/* Checks the debug instructions as the input has them, against the signatures and line tables that lifting uses.
 * Lifting also repairs some things that are legal, so its faults cannot simply be made errors. */
#include "debuginfo/lift/validate.h"

#include "debuginfo/lift/lifter.h"
#include "spirv/ir/types.h"
#include "spirv/validate/validate.h"

#include <string.h>

#define NOT_A_NODE UINT32_MAX

typedef struct Checker {
    const Input *input;
    const Source **sources; /* by item, for each DebugSource */
    const InputItem *item;
    const uint32_t *words;
    uint32_t size;
    bool in_function;
} Checker;

static const InputItem *definition(const Checker *checker, uint32_t word)
{
    const InputItem *item = input_find(checker->input, checker->words[word]);
    if (!item)
        input_reject(checker->input, checker->item, "undefined-id", "%%%u is never defined", checker->words[word]);
    return item;
}

static ExtendedSet set_of(const Input *input, const InputItem *item)
{
    if (!item->is_debug || !is_extended_item(item))
        return SET_OTHER;
    return input_find(input, item_words(input, item)[3])->inst->set;
}

static uint32_t node_op(const Input *input, const InputItem *item)
{
    ExtendedSet set = set_of(input, item);
    return set == SET_SHADER_DEBUG_INFO || set == SET_OPENCL_DEBUG_INFO ? item_words(input, item)[4] : NOT_A_NODE;
}

/* NULL if the operand fits its role, and otherwise what it should be. */
static const char *misfit(const Checker *checker, char role, const InputItem *operand)
{
    DebugNode node = {.op = node_op(checker->input, operand)};
    const Inst *inst = operand->inst;
    bool is_integer = inst && opcode_traits(inst->op) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) && inst->type &&
                      inst->type->op == SpvOpTypeInt;
    bool is_none = node.op == DEBUG_INFO_NONE;
    bool is_variable_node = node.op == DEBUG_LOCAL_VARIABLE || node.op == DEBUG_GLOBAL_VARIABLE;
    switch (role) {
    case ROLE_STRING:
        return operand->op == SpvOpString ? NULL : "an OpString";
    case ROLE_FILE: /* spirv-val takes a DebugSource too */
        return operand->op == SpvOpString || node.op == DEBUG_SOURCE ? NULL : "an OpString";
    case ROLE_NUMBER:
    case ROLE_LINE:
    case ROLE_COLUMN:
        return is_integer ? NULL : "an integer constant";
    case ROLE_CONSTANT:
        return is_integer || is_none || is_variable_node ? NULL : "an integer constant or a variable";
    case ROLE_TYPE:
        return node_is_type(&node) || is_none ? NULL : "a debug type";
    case ROLE_SOURCE:
        return node.op == DEBUG_SOURCE ? NULL : "a DebugSource";
    case ROLE_SCOPE:
        return node_is_scope(&node) ? NULL : "a lexical scope";
    case ROLE_MEMBER:
        return node.op == DEBUG_TYPE_MEMBER || node.op == DEBUG_TYPE_INHERITANCE || node.op == DEBUG_FUNCTION ||
                       node.op == DEBUG_FUNCTION_DECLARATION
                   ? NULL
                   : "a member";
    case ROLE_DECLARATION:
        return node.op == DEBUG_FUNCTION_DECLARATION ? NULL : "a DebugFunctionDeclaration";
    case 'V':
        return node.op == DEBUG_LOCAL_VARIABLE ? NULL : "a DebugLocalVariable";
    case 'E':
        return node.op == DEBUG_EXPRESSION ? NULL : "a DebugExpression";
    case 'I':
        return node.op == DEBUG_INLINED_AT ? NULL : "a DebugInlinedAt";
    case 'D':
        return operand->op == SpvOpFunction ? NULL : "an OpFunction";
    case 'F':
        return node.op == DEBUG_FUNCTION ? NULL : "a DebugFunction";
    default:
        return NULL;
    }
}

static uint32_t number_at(const Checker *checker, uint32_t word)
{
    uint32_t number = 0;
    return constant_index(definition(checker, word)->inst, &number) ? number : 0;
}

static void check_position(const Checker *checker, const Source *source, uint32_t line, uint32_t column)
{
    if (!source || !line || !source->line_lengths.count)
        return;
    /* What follows a final line break may be named too. */
    if (!source_has_line(source, line) && line != source->line_lengths.count + 1)
        input_reject(checker->input, checker->item, "bad-debug-line", "it names line %u, and its source has %u", line,
                     source->line_lengths.count);
    if (source_has_line(source, line) && column && !source_has_column(source, line, column - 1))
        input_reject(checker->input, checker->item, "bad-debug-line", "column %u is past the end of line %u", column,
                     line);
}

static const Source *source_at(const Checker *checker, uint32_t word)
{
    return checker->sources[definition(checker, word) - checker->input->items.items];
}

static void check_line(const Checker *checker)
{
    enum {
        SOURCE = FIRST_DEBUG_OPERAND_WORD,
        LINE,
        LINE_END,
        COLUMN,
        COLUMN_END
    };
    uint32_t line = number_at(checker, LINE);
    uint32_t line_end = number_at(checker, LINE_END);
    if (line_end < line || (line_end == line && number_at(checker, COLUMN_END) < number_at(checker, COLUMN)))
        input_reject(checker->input, checker->item, "bad-debug-line", "its range ends before it starts");
    check_position(checker, source_at(checker, SOURCE), line, number_at(checker, COLUMN));
    check_position(checker, source_at(checker, SOURCE), line_end, number_at(checker, COLUMN_END));
}

static void check_operands(const Checker *checker, const char *signature, bool is_opencl)
{
    const Source *source = NULL;
    for (uint32_t word = FIRST_DEBUG_OPERAND_WORD; word < checker->size && *signature; word++) {
        signature += *signature == '|';
        char role = *signature;
        signature += signature[1] != '*';
        if (is_opencl && (role == ROLE_NUMBER || role == ROLE_LINE || role == ROLE_COLUMN))
            continue;
        const InputItem *operand = definition(checker, word);
        if (operand >= checker->item && !is_opencl && checker->item->op == SpvOpExtInst)
            input_reject(checker->input, checker->item, "use-before-definition", "%%%u is not defined until word %u",
                         checker->words[word], operand->offset);
        /* spirv-val takes anything for a global variable's flags and a composite's tag. */
        bool is_free = role == ROLE_NUMBER &&
                       (checker->words[4] == DEBUG_GLOBAL_VARIABLE ||
                        (checker->words[4] == DEBUG_TYPE_COMPOSITE && word == FIRST_DEBUG_OPERAND_WORD + 1));
        const char *wanted = is_free ? NULL : misfit(checker, role, operand);
        if (wanted)
            input_reject(checker->input, checker->item, "bad-debug-operand", "operand %u, %%%u, must be %s",
                         word - FIRST_DEBUG_OPERAND_WORD + 1, checker->words[word], wanted);
        if (role == ROLE_SOURCE)
            source = source_at(checker, word);
        else if (role == ROLE_COLUMN)
            check_position(checker, source, number_at(checker, word - 1), number_at(checker, word));
    }
}

static void check_extended(const Checker *checker, bool is_opencl)
{
    const Input *input = checker->input;
    const InputItem *item = checker->item;
    uint32_t op = checker->words[4];
    const InputItem *type = definition(checker, 1);
    if (type->op != SpvOpTypeVoid || type > item)
        input_reject(input, item, "bad-debug-operand", "its result type must be an OpTypeVoid above it");
    bool is_in_code = debug_op_is_in_code(op);
    if (is_in_code ? !checker->in_function : checker->in_function && op <= DEBUG_TYPE_MATRIX)
        input_reject(input, item, "bad-layout", "this debug instruction belongs %s functions",
                     is_in_code ? "inside" : "outside");
    const char *signature = debug_op_signature(op, is_opencl ? DIALECT_OPENCL : DIALECT_SHADER);
    if (!signature)
        return;
    if (checker->size - FIRST_DEBUG_OPERAND_WORD < strcspn(signature, "|"))
        input_reject(input, item, "missing-operand", "it ends before its operands do");
    check_operands(checker, signature, is_opencl);
    if (op == DEBUG_LINE && !is_opencl)
        check_line(checker);
    if (op == DEBUG_DECLARE) {
        const InputItem *storage = definition(checker, FIRST_DEBUG_OPERAND_WORD + 1);
        if (!(storage->inst && storage->inst->type) && node_op(input, storage) != DEBUG_INFO_NONE)
            input_reject(input, item, "bad-debug-operand", "it does not declare a variable or parameter");
    }
}

/* The writer declares this extension by itself, so its absence is one more fault that optimizing repairs. */
static void check_imports(const Input *input, const Module *module)
{
    bool allowed = module->version >= SPIRV_VERSION(1, 6);
    for (const InputItem *item = input->items.items; item->op != SpvOpMemoryModel; item++) {
        if (item->op == SpvOpExtension)
            allowed |= strcmp(item->inst->text, "SPV_KHR_non_semantic_info") == 0;
        else if (item->op == SpvOpExtInstImport && !allowed &&
                 (item->inst->set == SET_NON_SEMANTIC || item->inst->set == SET_SHADER_DEBUG_INFO))
            input_reject(input, item, "missing-extension",
                         "before SPIR-V 1.6, it needs OpExtension \"SPV_KHR_non_semantic_info\"");
    }
}

static void require_text(const Checker *checker, uint32_t word)
{
    if (word >= checker->size || string_words(checker->words + word, checker->size - word) != checker->size - word)
        input_reject(checker->input, checker->item, "bad-string", "its string does not end where it does");
}

static void require_file(const Checker *checker, uint32_t word)
{
    if (definition(checker, word)->op != SpvOpString)
        input_reject(checker->input, checker->item, "bad-debug-operand", "its file is not an OpString");
}

static void require_size(const Checker *checker, bool fits)
{
    if (!fits)
        input_reject(checker->input, checker->item, "bad-word-count", "it cannot be %u words long", checker->size);
}

static void check_core(const Checker *checker)
{
    const InputItem *target;
    switch (checker->item->op) {
    case SpvOpName:
        require_text(checker, 2);
        definition(checker, 1);
        break;
    case SpvOpMemberName:
        require_text(checker, 3);
        target = definition(checker, 1);
        if (target->op != SpvOpTypeStruct || checker->words[2] >= target->inst->count)
            input_reject(checker->input, checker->item, "bad-debug-operand", "its target has no member %u",
                         checker->words[2]);
        break;
    case SpvOpLine:
        require_size(checker, checker->size == 4);
        require_file(checker, 1);
        break;
    case SpvOpNoLine:
        require_size(checker, checker->size == 1);
        break;
    case SpvOpSource:
        require_size(checker, checker->size >= 3);
        if (checker->size > 3)
            definition(checker, 3);
        if (checker->size > 4)
            require_text(checker, 4);
        break;
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
        require_text(checker, 1);
        break;
    default:
        break;
    }
}

/* Lifting makes nodes in the order of their instructions. */
static const Source **find_sources(const Input *input, const DebugInfo *info)
{
    const Source **sources = NEW_ARRAY(info->module->scratch, const Source *, input->items.count);
    uint32_t at = 0;
    for (uint32_t i = 0; i < input->items.count && info->dialect == DIALECT_SHADER; i++) {
        const InputItem *item = &input->items.items[i];
        if (set_of(input, item) != SET_SHADER_DEBUG_INFO || node_op(input, item) != DEBUG_SOURCE)
            continue;
        while (at < info->nodes.count && info->nodes.items[at]->op != DEBUG_SOURCE)
            at++;
        if (at < info->nodes.count)
            sources[i] = info->nodes.items[at++]->source;
    }
    return sources;
}

void debug_validate(const Input *input, const DebugInfo *info)
{
    validate_layout(input, true);
    check_imports(input, info->module);
    if (!input->has_debug_info)
        return;
    ArenaMark mark = arena_mark(info->module->scratch);
    Checker checker = {.input = input, .sources = find_sources(input, info)};
    for (const InputItem *item = input->items.items; item != input->items.items + input->items.count; item++) {
        if (!item->is_debug) {
            checker.in_function = item->op == SpvOpFunction || (checker.in_function && item->op != SpvOpFunctionEnd);
            continue;
        }
        checker.item = item;
        checker.words = item_words(input, item);
        checker.size = item_size(input, item);
        if (node_op(input, item) == NOT_A_NODE)
            check_core(&checker);
        else
            check_extended(&checker, set_of(input, item) == SET_OPENCL_DEBUG_INFO);
    }
    arena_rewind(info->module->scratch, mark);
}
