#include "debuginfo/lift/strip_words.h"

#include "debuginfo/model.h"

typedef enum IdKind {
    ID_REAL,
    ID_NON_SEMANTIC_SET,
    ID_DEBUG,
    ID_SPARE_STRING, /* real code has not named it so far */
    ID_SOURCE_TEXT,  /* likewise */
} IdKind;

typedef struct Stripper {
    const Input *input;
    uint8_t *kinds; /* by id */
    uint32_t bound;
    bool keep_names;
    bool has_non_semantic_set;
    bool has_forward_references;
} Stripper;

static uint32_t word_of(const Stripper *stripper, const InputItem *item, uint32_t index)
{
    return index < item_size(stripper->input, item) ? item_words(stripper->input, item)[index] : 0;
}

/* Of the id in one word of an item. What is no id shares the place of 0. */
static uint8_t *kind_at(const Stripper *stripper, const InputItem *item, uint32_t index)
{
    uint32_t id = word_of(stripper, item, index);
    stripper->kinds[0] = ID_REAL;
    return &stripper->kinds[id < stripper->bound ? id : 0];
}

static bool text_starts_with(const Stripper *stripper, const InputItem *item, uint32_t first_word, const char *prefix)
{
    uint32_t size = item_size(stripper->input, item);
    return first_word < size && (size - first_word) * sizeof(uint32_t) > strlen(prefix) &&
           memcmp(item_words(stripper->input, item) + first_word, prefix, strlen(prefix)) == 0;
}

static void classify_import(Stripper *stripper, const InputItem *item)
{
    if (text_starts_with(stripper, item, 2, "NonSemantic.Shader.DebugInfo.") ||
        text_starts_with(stripper, item, 2, "OpenCL.DebugInfo.") || text_starts_with(stripper, item, 2, "DebugInfo")) {
        *kind_at(stripper, item, 1) = ID_DEBUG;
    } else if (text_starts_with(stripper, item, 2, "NonSemantic.")) {
        *kind_at(stripper, item, 1) = ID_NON_SEMANTIC_SET;
        stripper->has_non_semantic_set = true;
    }
}

static void classify_extended(Stripper *stripper, const InputItem *item)
{
    uint32_t size = item_size(stripper->input, item);
    IdKind set = *kind_at(stripper, item, IMPORT_WORD);
    bool is_debug = set == ID_DEBUG;
    for (uint32_t i = FIRST_DEBUG_OPERAND_WORD; set == ID_NON_SEMANTIC_SET && i < size; i++)
        is_debug |= *kind_at(stripper, item, i) == ID_DEBUG;
    if (is_debug)
        *kind_at(stripper, item, 2) = ID_DEBUG;
    stripper->has_forward_references |= !is_debug && item->op == OP_EXT_INST_WITH_FORWARD_REFS;

    uint32_t op = set == ID_DEBUG ? word_of(stripper, item, EXTENDED_OP_WORD) : DEBUG_INFO_NONE;
    uint8_t *text = kind_at(stripper, item, FIRST_DEBUG_OPERAND_WORD + (op == DEBUG_SOURCE));
    if ((op == DEBUG_SOURCE || op == DEBUG_SOURCE_CONTINUED) && *text == ID_SPARE_STRING)
        *text = ID_SOURCE_TEXT;
}

/* A word of an unknown instruction may be an id or a literal. That doubt keeps a string, but never the source's text.
 */
static void keep_named_strings(Stripper *stripper, const InputItem *item)
{
    bool is_real_extended = is_extended_item(item) && *kind_at(stripper, item, 2) != ID_DEBUG;
    if (!is_real_extended && opcode_is_known(item->op) && item->op != SpvOpDecorateId)
        return;
    bool has_only_ids = is_real_extended && *kind_at(stripper, item, IMPORT_WORD) == ID_NON_SEMANTIC_SET;
    for (uint32_t i = is_real_extended ? FIRST_DEBUG_OPERAND_WORD : 1; i < item_size(stripper->input, item); i++) {
        uint8_t *kind = kind_at(stripper, item, i);
        if (*kind == ID_SPARE_STRING || (*kind == ID_SOURCE_TEXT && has_only_ids))
            *kind = ID_REAL;
    }
}

static bool is_kept(const Stripper *stripper, const InputItem *item)
{
    switch (item->op) {
    case SpvOpName:
    case SpvOpMemberName:
        return stripper->keep_names && *kind_at(stripper, item, 1) < ID_DEBUG;
    case SpvOpString:
    case SpvOpExtInstImport:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return *kind_at(stripper, item, 1) < ID_DEBUG;
    case SpvOpExtension:
        if (text_starts_with(stripper, item, 1, "SPV_KHR_non_semantic_info"))
            return stripper->has_non_semantic_set;
        return stripper->has_forward_references ||
               !text_starts_with(stripper, item, 1, "SPV_KHR_relaxed_extended_instruction");
    default:
        return is_extended_item(item) ? *kind_at(stripper, item, 2) != ID_DEBUG : !is_debug_opcode(item->op);
    }
}

Words debug_strip_words(Job *job, Span bytes, bool keep_names)
{
    const Input *input = input_split(job, bytes);
    const InputItem *first = input->items.items;
    const InputItem *end = first + input->items.count;
    Stripper stripper = {.input = input, .bound = input->words[BOUND_WORD], .keep_names = keep_names};
    if (stripper.bound > ID_LIMIT)
        job_fail(job, FAILURE_INVALID, "too-many-ids", BOUND_WORD, "the id bound is %u, and SPIR-V allows %d",
                 stripper.bound, ID_LIMIT);
    stripper.kinds = NEW_ARRAY(&job->arena, uint8_t, stripper.bound + 1);
    for (const InputItem *item = first; item != end; item++) {
        if (item->op == SpvOpString)
            *kind_at(&stripper, item, 1) = ID_SPARE_STRING;
        else if (item->op == SpvOpExtInstImport)
            classify_import(&stripper, item);
        else if (is_extended_item(item))
            classify_extended(&stripper, item);
    }
    for (const InputItem *item = first; item != end; item++)
        keep_named_strings(&stripper, item);

    uint32_t *words = arena_copy(&job->arena, input->words, input->word_count * sizeof *words);
    uint32_t count = HEADER_WORDS;
    for (const InputItem *item = first; item != end; item++) {
        if (!is_kept(&stripper, item))
            continue;
        memcpy(words + count, item_words(input, item), item_size(input, item) * sizeof *words);
        count += item_size(input, item);
    }
    return (Words){words, count, count};
}
