#include "opt/reports/locate.h"

#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_names.h"
#include "spirv/binary/decoder.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 60,
    MOST_OPERANDS = 8,
    NAME_TARGET_WORD = 1,
    NAME_TEXT_WORD = 2,
};

void locate_in_source(DebugInfo *debug, const Inst *culprit, Diagnostic *error)
{
    Describer describer = {.info = debug};
    LocationId location = describe_location(&describer, culprit);
    debug_locate(debug, location, error);
    error->source_line = describe_source_line(&describer, location);
    if (!culprit->block)
        return;
    Frames frames = debug_frames(debug, &culprit->block->function->def, culprit);
    if (frames.count > 1)
        error->inlined_at = (Frames){frames.items + 1, frames.count - 1};
}

/* What the input's words say of one item. They still say it after passes have run, or the reader has given up. */
typedef struct ItemFacts {
    const char *name;
    const InputItem *function;
} ItemFacts;

typedef struct Quoter {
    const Input *input;
    bool was_read;
    ItemFacts *facts; /* by item; NULL until something is quoted */
    IdMarks marks;
    char text[2 * MESSAGE_SIZE];
    size_t length;
} Quoter;

static ItemFacts *facts_of(const Quoter *quoter, const InputItem *item)
{
    return &quoter->facts[item - quoter->input->items.items];
}

static void note_name(const Quoter *quoter, const InputItem *item)
{
    const uint32_t *words = item_words(quoter->input, item);
    uint32_t size = item_size(quoter->input, item);
    if (size <= NAME_TEXT_WORD || !string_words(words + NAME_TEXT_WORD, size - NAME_TEXT_WORD))
        return;
    const InputItem *target = input_find(quoter->input, words[NAME_TARGET_WORD]);
    if (target)
        facts_of(quoter, target)->name = (const char *)(words + NAME_TEXT_WORD);
}

static void gather_facts(Quoter *quoter)
{
    const Input *input = quoter->input;
    quoter->facts = NEW_ARRAY(&input->job->arena, ItemFacts, input->items.count);
    const InputItem *function = NULL;
    for (uint32_t i = 0; i < input->items.count; i++) {
        const InputItem *item = &input->items.items[i];
        quoter->facts[i].function = function;
        if (item->op == SpvOpName)
            note_name(quoter, item);
        else if (item->op == SpvOpFunction)
            function = item;
        else if (item->op == SpvOpFunctionEnd)
            function = NULL;
    }
}

PRINTF_LIKE(2) static void append(Quoter *quoter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(quoter->text + quoter->length, sizeof quoter->text - quoter->length, format, arguments);
    va_end(arguments);
    quoter->length += strlen(quoter->text + quoter->length);
}

static void append_id(Quoter *quoter, const char *before, uint32_t id)
{
    const InputItem *item = input_find(quoter->input, id);
    const char *name = item ? facts_of(quoter, item)->name : NULL;
    size_t length = name ? strcspn(name, "(") : 0; /* glslang appends a function's parameter types */
    if (length > 0)
        append(quoter, "%s%%%.*s", before, length < LONGEST_NAME ? (int)length : LONGEST_NAME, name);
    else
        append(quoter, "%s%%%u", before, id);
}

static void append_operands(Quoter *quoter, const InputItem *item)
{
    const uint32_t *words = item_words(quoter->input, item);
    uint32_t first = first_operand_word(item->op);
    const bool *is_id = decode_operands(quoter->input, item, &quoter->marks);
    uint32_t count = item_size(quoter->input, item) - first;
    for (uint32_t i = 0; i < count && i < MOST_OPERANDS; i++) {
        if (is_id[i])
            append_id(quoter, " ", words[first + i]);
        else
            append(quoter, " %u", words[first + i]);
    }
    if (count > MOST_OPERANDS)
        append(quoter, " ...");
}

static const char *debug_instruction_name(const Input *input, const InputItem *item)
{
    if (!is_extended_item(item) || item_size(input, item) <= EXTENDED_OP_WORD)
        return NULL;
    const uint32_t *words = item_words(input, item);
    const InputItem *import = input_find(input, words[IMPORT_WORD]);
    if (!import || import->op != SpvOpExtInstImport || !import->inst)
        return NULL;
    bool is_debug_set = import->inst->set == SET_SHADER_DEBUG_INFO || import->inst->set == SET_OPENCL_DEBUG_INFO;
    return is_debug_set ? debug_op_name(words[EXTENDED_OP_WORD]) : NULL;
}

static const char *quote(Quoter *quoter, uint32_t word_offset)
{
    const Input *input = quoter->input;
    const InputItem *item = input_item_at(input, word_offset);
    if (!item)
        return NULL;
    if (!quoter->facts)
        gather_facts(quoter);
    const uint32_t *words = item_words(input, item);
    uint32_t traits = opcode_traits(item->op);
    uint32_t result_word = traits & TRAIT_HAS_TYPE ? 2 : 1;
    quoter->length = 0;
    if (traits & TRAIT_HAS_RESULT && result_word < item_size(input, item)) {
        append_id(quoter, "", words[result_word]);
        append(quoter, " = ");
    }
    append(quoter, "%s", opcode_name(item->op));
    const char *debug_instruction = debug_instruction_name(input, item);
    if (debug_instruction)
        append(quoter, " %s", debug_instruction);

    const InputItem *function = facts_of(quoter, item)->function;
    /* Decoding a switch needs its selector, which a pass may have erased. */
    if (function && quoter->was_read && item->inst && !item->is_debug && item->op != SpvOpSwitch) {
        if (traits & TRAIT_HAS_TYPE)
            append_id(quoter, " ", words[1]);
        append_operands(quoter, item);
    }
    if (function)
        append_id(quoter, " ; in ", item_words(input, function)[2]);
    return arena_copy(&input->job->arena, quoter->text, quoter->length + 1);
}

void quote_instructions(const Input *input, bool was_read, Diagnostic *diagnostics, size_t count)
{
    Quoter quoter = {.input = input, .was_read = was_read};
    for (size_t i = 0; i < count; i++) {
        Diagnostic *diagnostic = &diagnostics[i];
        if (!diagnostic->line)
            diagnostic->instruction = quote(&quoter, diagnostic->word_offset);
        if (!diagnostic->note_count)
            continue;
        Annotation *notes = arena_copy(&input->job->arena, diagnostic->notes, diagnostic->note_count * sizeof *notes);
        for (Annotation *note = notes; note < notes + diagnostic->note_count; note++) {
            if (!note->line)
                note->instruction = quote(&quoter, note->word_offset);
        }
        diagnostic->notes = notes;
    }
}
