#include "debuginfo/twin/twin_format.h"

#include "debuginfo/model.h"

enum {
    VERSION_WORD = 1, /* of the header */
};

static const char opencl_set[] = "OpenCL.DebugInfo.100";

static bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool equals(const char *text, const char *other)
{
    return text && strcmp(text, other) == 0;
}

const InputItem *stored_definition(const StoredModule *module, uint32_t id)
{
    uint32_t place = id < module->input->words[BOUND_WORD] ? module->definitions[id] : 0;
    return place ? &module->input->items.items[place - 1] : NULL;
}

uint32_t stored_word(const StoredModule *module, const InputItem *item, uint32_t index)
{
    return item && index < item_size(module->input, item) ? item_words(module->input, item)[index] : 0;
}

const char *stored_text(const StoredModule *module, const InputItem *item, uint32_t first_word)
{
    uint32_t size = item ? item_size(module->input, item) : 0;
    if (first_word >= size)
        return NULL;
    const uint32_t *words = item_words(module->input, item) + first_word;
    return string_words(words, size - first_word) ? (const char *)words : NULL;
}

static const char *text_defined_by(const StoredModule *module, uint32_t op, uint32_t id)
{
    const InputItem *item = stored_definition(module, id);
    return item && item->op == op ? stored_text(module, item, 2) : NULL;
}

const char *stored_string(const StoredModule *module, uint32_t id)
{
    return text_defined_by(module, SpvOpString, id);
}

static bool is_debug_set(const char *name)
{
    return starts_with(name, "NonSemantic.Shader.DebugInfo.") || equals(name, opencl_set);
}

static const char *set_of(const StoredModule *module, const InputItem *item)
{
    return text_defined_by(module, SpvOpExtInstImport, stored_word(module, item, IMPORT_WORD));
}

uint32_t stored_debug_op(const StoredModule *module, const InputItem *item)
{
    return item && is_extended_item(item) && is_debug_set(set_of(module, item))
               ? stored_word(module, item, EXTENDED_OP_WORD)
               : NOT_A_DEBUG_OP;
}

bool stored_is_opencl(const StoredModule *module, const InputItem *item)
{
    return equals(set_of(module, item), opencl_set);
}

/* The build that wrote the twin may have had a newer grammar. An instruction that this one lacks has a result if it
 * starts with a new id, as a type does, or with a type and then a new id. */
static uint32_t result_of(const StoredModule *module, const InputItem *item, bool in_function)
{
    uint32_t first = stored_word(module, item, 1);
    uint32_t second = stored_word(module, item, 2);
    if (opcode_is_known(item->op)) {
        uint32_t traits = opcode_traits(item->op);
        return !(traits & TRAIT_HAS_RESULT) ? 0 : traits & TRAIT_HAS_TYPE ? second : first;
    }
    if (item->op == OP_MEMBER_DECORATE_ID)
        return 0;
    const InputItem *earlier = stored_definition(module, first);
    if (!earlier)
        return in_function ? 0 : first;
    bool is_type = earlier->op != SpvOpLabel && stored_word(module, earlier, 1) == first;
    return is_type && !stored_definition(module, second) ? second : 0;
}

static void find_results(StoredModule *module)
{
    const Input *input = module->input;
    uint32_t bound = input->words[BOUND_WORD];
    module->results = NEW_ARRAY(&input->job->arena, uint32_t, input->items.count);
    module->definitions = NEW_ARRAY(&input->job->arena, uint32_t, bound);
    for (uint32_t i = 0; i < input->items.count; i++) {
        uint32_t id = result_of(module, &input->items.items[i], i >= input->first_function);
        if (id && id < bound) {
            module->results[i] = id;
            module->definitions[id] = i + 1;
        }
    }
}

/* Debug info takes the ids after real code's, and begins with a string or its import. Real code has strings too, but
 * each is numbered before the OpExtInst that uses it. */
static uint32_t find_first_debug_id(const StoredModule *module)
{
    const Input *input = module->input;
    uint32_t id = 0;
    for (uint32_t i = 0; i < input->items.count; i++) {
        const InputItem *item = &input->items.items[i];
        if (is_extended_item(item) && !is_debug_set(set_of(module, item)) && module->results[i] > id)
            id = module->results[i];
    }
    while (id < input->words[BOUND_WORD] && !stored_string(module, id) &&
           !is_debug_set(text_defined_by(module, SpvOpExtInstImport, id)))
        id++;
    return id;
}

static bool is_name(uint32_t op)
{
    return op == SpvOpName || op == SpvOpMemberName;
}

static bool is_debug_item(const StoredModule *module, const InputItem *item, uint32_t result)
{
    switch (item->op) {
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpLine:
    case SpvOpNoLine:
        return true;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case OP_MEMBER_DECORATE_ID:
    case SpvOpTypeForwardPointer:
        return stored_word(module, item, 1) >= module->first_debug_id;
    default:
        return result >= module->first_debug_id;
    }
}

static void mark_debug_items(StoredModule *module, Input *input)
{
    bool has_non_semantic_set = false;
    bool has_forward_references = false;
    for (uint32_t i = 0; i < input->items.count; i++) {
        InputItem *item = &input->items.items[i];
        item->is_debug = is_debug_item(module, item, module->results[i]);
        module->has_source_info |= item->is_debug && !is_name(item->op);
        if (item->is_debug)
            continue;
        has_non_semantic_set |=
            item->op == SpvOpExtInstImport && starts_with(stored_text(module, item, 2), "NonSemantic.");
        has_forward_references |= item->op == OP_EXT_INST_WITH_FORWARD_REFS;
    }
    for (InputItem *item = input->items.items; item != input->items.items + input->first_function; item++) {
        const char *extension = item->op == SpvOpExtension ? stored_text(module, item, 1) : NULL;
        item->is_debug |= (!has_non_semantic_set && equals(extension, "SPV_KHR_non_semantic_info")) ||
                          (!has_forward_references && equals(extension, "SPV_KHR_relaxed_extended_instruction"));
    }
}

static StoredModule *read_stored(Job *job, Span bytes, Input **input)
{
    *input = input_split(job, bytes);
    uint32_t bound = (*input)->words[BOUND_WORD];
    if (bound > ID_LIMIT)
        job_fail(job, FAILURE_INVALID, "too-many-ids", BOUND_WORD, "the id bound is %u, and SPIR-V allows %d", bound,
                 ID_LIMIT);
    StoredModule *module = NEW(&job->arena, StoredModule);
    module->input = *input;
    find_results(module);
    return module;
}

const StoredModule *stored_read(Job *job, Span bytes)
{
    Input *input = NULL;
    StoredModule *module = read_stored(job, bytes, &input);
    module->first_debug_id = find_first_debug_id(module);
    mark_debug_items(module, input);
    return module;
}

const StoredModule *stored_read_unsplit(Job *job, Span bytes)
{
    Input *input = NULL;
    StoredModule *module = read_stored(job, bytes, &input);
    module->first_debug_id = input->words[BOUND_WORD];
    for (InputItem *item = input->items.items; item != input->items.items + input->items.count; item++)
        item->is_debug = is_debug_opcode(item->op) || stored_debug_op(module, item) != NOT_A_DEBUG_OP;
    return module;
}

Words stored_strip(const StoredModule *module, bool keep_names)
{
    const Input *input = module->input;
    uint32_t *words = arena_alloc_raw(&input->job->arena, input->word_count * sizeof *words);
    memcpy(words, input->words, HEADER_WORDS * sizeof *words);
    words[BOUND_WORD] = module->first_debug_id;
    uint32_t count = HEADER_WORDS;
    for (const InputItem *item = input->items.items; item != input->items.items + input->items.count; item++) {
        if (item->is_debug && !(keep_names && is_name(item->op)))
            continue;
        memcpy(words + count, item_words(input, item), item_size(input, item) * sizeof *words);
        count += item_size(input, item);
    }
    return (Words){words, count, count};
}

/* The text of a note that may be a mark. SPIR-V 1.0 has no OpModuleProcessed. */
static const char *mark_text(const StoredModule *module, const InputItem *item)
{
    uint32_t op =
        module->input->words[VERSION_WORD] > SPIRV_VERSION(1, 0) ? SpvOpModuleProcessed : SpvOpSourceExtension;
    return item->op == op ? stored_text(module, item, 1) : NULL;
}

static const char *recorded_hash(const StoredModule *module, const InputItem *item)
{
    if (stored_debug_op(module, item) == DEBUG_BUILD_IDENTIFIER)
        return stored_string(module, stored_word(module, item, FIRST_DEBUG_OPERAND_WORD));
    const char *text = mark_text(module, item);
    return starts_with(text, TWIN_HASH_MARK) ? text + strlen(TWIN_HASH_MARK) : NULL;
}

/* The mark is written last. An input's own identifier stays before it if another instruction names that. */
const char *stored_code_hash(const StoredModule *module)
{
    const char *hash = NULL;
    for (uint32_t i = module->input->first_function; !hash && i-- > 0;)
        hash = recorded_hash(module, &module->input->items.items[i]);
    return hash;
}

bool stored_ships_names(const StoredModule *module)
{
    for (uint32_t i = 0; i < module->input->first_function; i++) {
        if (equals(mark_text(module, &module->input->items.items[i]), TWIN_NAMES_MARK))
            return true;
    }
    return false;
}
