#include "spirv/binary/decoder.h"

#include "spirv/ir/types.h"

typedef struct Decoder {
    const Input *input;
    const InputItem *item;
    const uint32_t *words;
    uint32_t count;
    uint32_t at;
    bool *is_id;
} Decoder;

static void follow(Decoder *decoder, const OperandPattern *pattern);

static void take(Decoder *decoder, uint32_t words, bool is_id)
{
    if (words > decoder->count - decoder->at)
        input_reject(decoder->input, decoder->item, "missing-operand", "it ends before its operands do");
    while (words--)
        decoder->is_id[decoder->at++] = is_id;
}

static uint32_t take_literal(Decoder *decoder)
{
    take(decoder, 1, false);
    return decoder->words[decoder->at - 1];
}

static const OperandPattern *parameters(const Decoder *decoder, const Enumeration *enumeration, uint32_t value)
{
    const OperandPattern *pattern = enumerant_operands(enumeration, value);
    if (!pattern)
        input_lacks(decoder->input, decoder->item->offset, "%s %u, in %s", enumeration_name(enumeration), value,
                    opcode_name(decoder->item->op));
    return pattern;
}

/* The recursion below is as deep as the grammar nests, whatever the input. */
// NOLINTBEGIN(misc-no-recursion)

static void take_extended_operands(Decoder *decoder)
{
    uint32_t number = take_literal(decoder);
    const InputItem *import = input_find(decoder->input, decoder->words[0]);
    if (!import || import->op != SpvOpExtInstImport || !import->inst)
        input_reject(decoder->input, decoder->item, "bad-operand", "%%%u is not an imported set", decoder->words[0]);
    if (import->inst->set == SET_NON_SEMANTIC) {
        take(decoder, decoder->count - decoder->at, true);
        return;
    }
    const Enumeration *set = grammar_extended_set(import->inst->text);
    if (!set)
        job_fail(decoder->input->job, FAILURE_UNSUPPORTED, "unsupported-instruction", decoder->item->offset,
                 "spvopt does not know the instruction set \"%s\"", import->inst->text);
    follow(decoder, parameters(decoder, set, number));
}

static void take_nested_operands(Decoder *decoder)
{
    uint32_t op = take_literal(decoder);
    if (!opcode_is_known(op))
        input_lacks(decoder->input, decoder->item->offset, "opcode %u, in OpSpecConstantOp", op);
    if (opcode_traits(op) & (TRAIT_SPEC_CONSTANT | TRAIT_CONSTANT | TRAIT_TYPE | TRAIT_TERMINATOR))
        input_reject(decoder->input, decoder->item, "bad-operand", "it cannot compute %s", opcode_name(op));
    follow(decoder, opcode_operands(op));
}

static const Inst *require_integer_selector(const Decoder *decoder)
{
    const InputItem *selector = input_find(decoder->input, decoder->words[0]);
    const Inst *type = selector && selector->inst ? selector->inst->type : NULL;
    if (!type || type->op != SpvOpTypeInt || scalar_width(type) > 64)
        input_reject(decoder->input, decoder->item, "type-mismatch", "its selector is not an integer");
    return type;
}

static void take_operand(Decoder *decoder, OperandPattern pattern)
{
    switch ((OperandClass)pattern.operand_class) {
    case OPERAND_ID:
        take(decoder, 1, true);
        break;
    case OPERAND_STRING: {
        uint32_t words = string_words(decoder->words + decoder->at, decoder->count - decoder->at);
        if (!words)
            input_reject(decoder->input, decoder->item, "bad-string", "its string has no end");
        take(decoder, words, false);
        break;
    }
    case OPERAND_NUMBER:
        take(decoder, decoder->at < decoder->count ? decoder->count - decoder->at : 1, false);
        break;
    case OPERAND_ENUM:
        follow(decoder, parameters(decoder, grammar_operand_kind(pattern.kind), take_literal(decoder)));
        break;
    case OPERAND_MASK:
        for (uint32_t bits = take_literal(decoder); bits; bits &= bits - 1)
            follow(decoder, parameters(decoder, grammar_operand_kind(pattern.kind), bits & (0U - bits)));
        break;
    case OPERAND_EXTENDED_OPCODE:
        take_extended_operands(decoder);
        break;
    case OPERAND_NESTED_OPCODE:
        take_nested_operands(decoder);
        break;
    case OPERAND_CASE:
        take(decoder, (scalar_width(require_integer_selector(decoder)) + 31) / 32, false);
        take(decoder, 1, true);
        break;
    case OPERAND_ID_AND_LITERAL:
        take(decoder, 1, true);
        take(decoder, 1, false);
        break;
    default:
        take(decoder, 1, false);
    }
}

static void follow(Decoder *decoder, const OperandPattern *pattern)
{
    for (; pattern->operand_class != OPERAND_END; pattern++) {
        if (pattern->quantity == QUANTITY_ONE || decoder->at < decoder->count)
            take_operand(decoder, *pattern);
        while (pattern->quantity == QUANTITY_ANY && decoder->at < decoder->count)
            take_operand(decoder, *pattern);
    }
}

// NOLINTEND(misc-no-recursion)

const bool *decode_operands(const Input *input, const InputItem *item, IdMarks *marks)
{
    uint32_t first = first_operand_word(item->op);
    Decoder decoder = {input, item, item_words(input, item) + first, item_size(input, item) - first, 0, NULL};
    vec_reserve(&input->job->arena, *marks, decoder.count);
    decoder.is_id = marks->items;
    follow(&decoder, opcode_operands(item->op));
    /* It may have had no case to ask. */
    if (item->op == SpvOpSwitch)
        require_integer_selector(&decoder);
    if (decoder.at == decoder.count)
        return decoder.is_id;
    /* Revisions of an extension add optional operands. */
    if (opcode_requirement(item->op)->first_minor_version == NEVER_CORE)
        input_lacks(input, item->offset, "the last operand of this %s", opcode_name(item->op));
    input_reject(input, item, "extra-operand", "it has %u words more than its operands take",
                 decoder.count - decoder.at);
}
