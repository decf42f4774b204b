/* The order of a module's sections, and the words that the IR does not keep. The reader has checked the inside of
 * functions. */
#include "spirv/validate/validator.h"

typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
} Section;

static const char section_names[][32] = {
    "capabilities",
    "extensions",
    "imports",
    "the memory model",
    "entry points",
    "execution modes",
    "strings and sources",
    "names",
    "OpModuleProcessed",
    "decorations",
    "types, constants and variables",
};

static Section section_of(uint32_t op)
{
    switch (op) {
    case SpvOpCapability:
        return SECTION_CAPABILITIES;
    case SpvOpExtension:
        return SECTION_EXTENSIONS;
    case SpvOpExtInstImport:
        return SECTION_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV:
        return SECTION_MEMORY_MODEL;
    case SpvOpEntryPoint:
        return SECTION_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SECTION_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_SOURCES;
    case SpvOpName:
    case SpvOpMemberName:
        return SECTION_NAMES;
    case SpvOpModuleProcessed:
        return SECTION_PROCESSES;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case OP_MEMBER_DECORATE_ID:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        return SECTION_DECORATIONS;
    default:
        return SECTION_DECLARATIONS;
    }
}

static void check_text_fills(const Input *input, const InputItem *item)
{
    uint32_t first = item->op == SpvOpExtension ? 1 : 2;
    uint32_t words = item_size(input, item) - first;
    if (string_words(item_words(input, item) + first, words) != words)
        input_reject(input, item, "extra-operand", "it goes on after its string has ended");
}

static void check_forward_pointer(const Input *input, const InputItem *item)
{
    const uint32_t *words = item_words(input, item);
    if (literal(input_find(input, words[1])->inst, 0) != words[2])
        input_reject(input, item, "bad-type", "its storage class is not that of the pointer type");
}

void validate_layout(const Input *input, bool with_debug_info)
{
    if (with_debug_info && input->words[3] > ID_LIMIT)
        job_fail(input->job, FAILURE_INVALID, "bad-id", 3, "the id bound, %u, is over SPIR-V's limit of %d",
                 input->words[3], ID_LIMIT);
    Section reached = SECTION_CAPABILITIES;
    const InputItem *item = input->items.items;
    for (; item != input->items.items + input->first_function; item++) {
        if (!with_debug_info && (item->is_debug || item->op == SpvOpString))
            continue;
        /* Decorations name these, and producers put them on either side. */
        if (item->op >= SpvOpAliasDomainDeclINTEL && item->op <= SpvOpAliasScopeListDeclINTEL)
            continue;
        Section section = section_of(item->op);
        if (section < reached)
            input_reject(input, item, "bad-layout", "%s must come before %s", section_names[section],
                         section_names[reached]);
        if (item->op == SpvOpMemoryModel && reached == section)
            input_reject(input, item, "bad-layout", "the module already has a memory model");
        if (item->op == SpvOpExtension || item->op == SpvOpExtInstImport || item->op == SpvOpString)
            check_text_fills(input, item);
        if (item->op == SpvOpTypeForwardPointer)
            check_forward_pointer(input, item);
        if (item->op == SpvOpNop)
            input_reject(input, item, "bad-layout", "it cannot stand outside a function");
        reached = section;
    }
    for (; with_debug_info && item != input->items.items + input->items.count; item++) {
        if (item->is_debug && section_of(item->op) != SECTION_DECLARATIONS)
            input_reject(input, item, "bad-layout", "it must come before the first function");
    }
}
