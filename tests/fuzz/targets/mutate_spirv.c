/* Each mutation takes one instruction, and leaves a module that still cuts into instructions. */
#include "tests/fuzz/targets/draft.h"
#include "tests/fuzz/targets/mutators.h"

#include <string.h>

enum {
    LONGEST_NEW_INSTRUCTION = 16,
    CORE_OPCODES = 404,
    EXTENDED_OPCODES = 112,
    DECORATIONS = 48,
    OPCODES_TO_TRY = 400,
};

typedef void Mutation(Draft *draft, uint32_t at);

static uint32_t telling_number(Random *random, uint32_t old)
{
    static const uint32_t edges[] = {31,         32,         63,         64,         255,        0x7c00,     0xffff,
                                     0x10000,    0x3f800000, 0xbf800000, 0x7f800000, 0x7fc00000, 0x7f7fffff, 0x4f000000,
                                     0x40000000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    const uint32_t numbers[] = {
        random_below(random, 5),   random_below(random, 16), old + 1, old - 1, old ^ 1U << random_below(random, 32),
        RANDOM_ITEM(random, edges)};
    return RANDOM_ITEM(random, numbers);
}

static uint32_t random_instruction(Draft *draft, bool (*suits)(const Draft *draft, uint32_t at))
{
    uint32_t chosen = FIRST_INSTRUCTION_WORD;
    uint32_t seen = 0;
    for_each_instruction(at, draft)
    {
        if (suits(draft, at) && one_in(draft->random, ++seen))
            chosen = at;
    }
    return chosen;
}

static bool is_real(const Draft *draft, uint32_t at)
{
    return !is_debug_instruction(draft, at);
}

static bool is_code(const Draft *draft, uint32_t at)
{
    return at >= draft->first_function && is_real(draft, at);
}

static bool is_type(const Draft *draft, uint32_t at)
{
    return opcode_traits(op_at(draft, at)) & TRAIT_TYPE;
}

static bool is_number(const Draft *draft, uint32_t at)
{
    return op_at(draft, at) == SpvOpConstant || op_at(draft, at) == SpvOpSpecConstant;
}

static bool is_terminator(const Draft *draft, uint32_t at)
{
    return opcode_traits(op_at(draft, at)) & TRAIT_TERMINATOR;
}

static bool is_label(const Draft *draft, uint32_t at)
{
    return op_at(draft, at) == SpvOpLabel;
}

/* The first instruction that must come after the decorations. */
static uint32_t first_type(const Draft *draft)
{
    for_each_instruction(at, draft)
    {
        if (is_type(draft, at))
            return at;
    }
    return draft->size;
}

/* Makes one in `rarity` of the uses of `old` from `start` on name `new`. */
static void redirect(Draft *draft, uint32_t start, uint32_t old, uint32_t new, uint32_t rarity)
{
    for (uint32_t at = start; at < draft->size; at += size_at(draft, at)) {
        for (uint32_t i = 1; i < size_at(draft, at); i++) {
            if (draft->words[at + i] == old && is_id_operand(draft, at, i) && one_in(draft->random, rarity))
                draft->words[at + i] = new;
        }
    }
}

static void change_operand(Draft *draft, uint32_t at)
{
    uint32_t first = first_operand(draft, at);
    if (first == size_at(draft, at))
        return;
    uint32_t index = first + random_below(draft->random, size_at(draft, at) - first);
    uint32_t *word = &draft->words[at + index];
    if (!is_id_operand(draft, at, index))
        *word = telling_number(draft->random, *word);
    else if (one_in(draft->random, 5))
        *word = one_in(draft->random, 2) ? some_value(draft, at)
                                         : random_below(draft->random, draft->words[BOUND_WORD] | 1);
    else
        *word = similar_id(draft, *word, at);
}

static void change_constant(Draft *draft, uint32_t at)
{
    at = random_instruction(draft, is_number);
    if (one_in(draft->random, 8) && is_number(draft, at))
        draft->words[at] ^= SpvOpConstant ^ SpvOpSpecConstant;
    else
        change_operand(draft, at);
}

static void change_type(Draft *draft, uint32_t at)
{
    if (type_at(draft, at))
        draft->words[at + 1] = similar_id(draft, type_at(draft, at), at);
}

/* Opcodes that are near one another tend to take the same types. */
static void change_opcode(Draft *draft, uint32_t at)
{
    uint32_t old = op_at(draft, at);
    if (old == SpvOpExtInst && size_at(draft, at) > 4) {
        draft->words[at + 4] = random_below(draft->random, EXTENDED_OPCODES);
        return;
    }
    uint32_t reach = one_in(draft->random, 4) ? OPCODE_LIMIT : 12;
    for (int i = 0; i < OPCODES_TO_TRY; i++) {
        uint32_t op = old - reach + random_below(draft->random, 2 * reach);
        if (op != old && opcode_is_known(op) && opcode_operands(op) == opcode_operands(old) &&
            !((opcode_traits(op) ^ opcode_traits(old)) & (TRAIT_HAS_TYPE | TRAIT_HAS_RESULT))) {
            draft->words[at] = first_word(op, size_at(draft, at));
            return;
        }
    }
}

static void change_length(Draft *draft, uint32_t at)
{
    uint32_t size = size_at(draft, at);
    uint32_t last = draft->words[at + size - 1];
    if (size > first_operand(draft, at) && one_in(draft->random, 2)) {
        draft->words[at] = first_word(op_at(draft, at), size - 1);
        draft_splice(draft, at + size - 1, 1, NULL, 0);
    } else if (draft->size < draft->capacity) {
        uint32_t word = one_in(draft->random, 2) ? similar_id(draft, last, at) : telling_number(draft->random, last);
        draft->words[at] = first_word(op_at(draft, at), size + 1);
        draft_splice(draft, at + size, 0, &word, 1);
    }
}

static void remove_instruction(Draft *draft, uint32_t at)
{
    uint32_t result = result_at(draft, at);
    if (result)
        redirect(draft, FIRST_INSTRUCTION_WORD, result, similar_id(draft, result, at), 1);
    draft_splice(draft, at, size_at(draft, at), NULL, 0);
}

/* Somewhere near, most often below. */
static uint32_t place_near(Draft *draft, uint32_t at)
{
    uint32_t wanted = at + random_below(draft->random, 120) - (one_in(draft->random, 4) ? 120 : 0);
    for_each_instruction(place, draft)
    {
        if (place >= wanted)
            return place;
    }
    return at;
}

static void move_instruction(Draft *draft, uint32_t at)
{
    uint32_t size = size_at(draft, at);
    uint32_t place = place_near(draft, at);
    if (draft_splice(draft, place, 0, draft->words + at, size))
        draft_splice(draft, place <= at ? at + size : at, size, NULL, 0);
}

/* The copy is changed a little, and takes over some of the uses. */
static void copy_instruction(Draft *draft, uint32_t at)
{
    uint32_t size = size_at(draft, at);
    uint32_t result = result_at(draft, at);
    uint32_t place = one_in(draft->random, 2) ? at + size : place_near(draft, at);
    if (!draft_splice(draft, place, 0, draft->words + at, size))
        return;
    if (result) {
        uint32_t copy = draft->words[place + first_operand(draft, place) - 1] = fresh_id(draft);
        redirect(draft, place + size, result, copy, 2);
    }
    if (one_in(draft->random, 2))
        change_operand(draft, place);
}

static void make_trivial(Draft *draft, uint32_t at)
{
    static const uint32_t ops[] = {SpvOpUndef, SpvOpCopyObject, SpvOpBitcast};
    uint32_t op =
        at < draft->first_function && one_in(draft->random, 2) ? SpvOpConstantNull : RANDOM_ITEM(draft->random, ops);
    uint32_t size = op == SpvOpUndef || op == SpvOpConstantNull ? 3 : 4;
    const uint32_t words[] = {first_word(op, size), type_at(draft, at), result_at(draft, at),
                              similar_id(draft, result_at(draft, at), at)};
    if (type_at(draft, at))
        draft_splice(draft, at, size_at(draft, at), words, size);
}

/* Any instruction of the grammar, or of an imported set, in the place of a value or before it. */
static void invent_instruction(Draft *draft, uint32_t at)
{
    uint32_t op = random_below(draft->random, one_in(draft->random, 4) ? OPCODE_LIMIT : CORE_OPCODES);
    while (!opcode_is_known(op))
        op = (op + 1) % OPCODE_LIMIT;
    uint32_t words[LONGEST_NEW_INSTRUCTION];
    uint32_t size = 1;
    uint32_t model = result_at(draft, at);
    bool replaces = model && opcode_traits(op) & TRAIT_HAS_RESULT;
    if (opcode_traits(op) & TRAIT_HAS_TYPE)
        words[size++] = type_at(draft, at) ? type_at(draft, at) : result_at(draft, random_instruction(draft, is_type));
    if (opcode_traits(op) & TRAIT_HAS_RESULT)
        words[size++] = replaces ? model : fresh_id(draft);
    for (const OperandPattern *pattern = opcode_operands(op); pattern->operand_class != OPERAND_END; pattern++) {
        uint32_t count =
            pattern->quantity == QUANTITY_ONE ? 1 : random_below(draft->random, 1U + pattern->quantity * 2U);
        for (; count > 0 && size < LONGEST_NEW_INSTRUCTION; count--) {
            if (pattern->operand_class != OPERAND_ID)
                words[size++] = random_below(draft->random, 4);
            else
                words[size++] =
                    model && one_in(draft->random, 2) ? similar_id(draft, model, at) : some_value(draft, at);
        }
    }
    words[0] = first_word(op, size);
    draft_splice(draft, at, replaces ? size_at(draft, at) : 0, words, size);
}

static void change_terminator(Draft *draft, uint32_t at)
{
    static const uint32_t ops[] = {SpvOpReturn, SpvOpUnreachable, SpvOpKill, SpvOpBranch, SpvOpBranch};
    at = random_instruction(draft, is_terminator);
    uint32_t op = RANDOM_ITEM(draft->random, ops);
    uint32_t size = op == SpvOpBranch ? 2 : 1;
    const uint32_t words[] = {first_word(op, size),
                              similar_id(draft, result_at(draft, random_instruction(draft, is_label)), at)};
    if (one_in(draft->random, 2))
        change_operand(draft, at);
    else
        draft_splice(draft, at, size_at(draft, at), words, size);
}

static void split_block(Draft *draft, uint32_t at)
{
    uint32_t label = fresh_id(draft);
    const uint32_t words[] = {first_word(SpvOpBranch, 2), label, first_word(SpvOpLabel, 2), label};
    draft_splice(draft, at, 0, words, COUNT_OF(words));
}

static void decorate(Draft *draft, uint32_t at)
{
    static const uint32_t plain[] = {SpvDecorationRelaxedPrecision, SpvDecorationVolatile, SpvDecorationNoContraction,
                                     SpvDecorationAliased,          SpvDecorationRestrict, SpvDecorationNonWritable,
                                     SpvDecorationInvariant,        SpvDecorationCoherent, SpvDecorationNonUniform};
    bool has_number = one_in(draft->random, 3);
    uint32_t decoration = has_number ? random_below(draft->random, DECORATIONS) : RANDOM_ITEM(draft->random, plain);
    const uint32_t words[] = {first_word(SpvOpDecorate, 3 + has_number), result_at(draft, at), decoration,
                              telling_number(draft->random, 0)};
    if (result_at(draft, at))
        draft_splice(draft, first_type(draft), 0, words, 3 + has_number);
}

static void change_version(Draft *draft, uint32_t at)
{
    (void)at;
    draft->words[1] = 1U << 16 | random_below(draft->random, 7) << 8;
}

/* The targets take their options from this word. */
static void change_options(Draft *draft, uint32_t at)
{
    (void)at;
    draft->words[GENERATOR_WORD] = random_below(draft->random, UINT32_MAX);
}

static void mutate(Sample *module, Random *random, Mutation *mutation, bool (*suits)(const Draft *, uint32_t))
{
    static Draft draft;
    draft.random = random;
    if (!draft_load(&draft, module)) {
        mutate_text(module, random, "");
        return;
    }
    mutation(&draft, random_instruction(&draft, suits));
    if (one_in(random, 4))
        change_options(&draft, 0);
    draft_store(&draft, module);
}

void mutate_code(Sample *module, Random *random)
{
    static Mutation *const mutations[] = {
        change_operand,   change_operand,   change_operand, change_operand,     change_operand,     change_constant,
        change_constant,  change_type,      change_opcode,  change_opcode,      change_length,      remove_instruction,
        move_instruction, copy_instruction, make_trivial,   invent_instruction, invent_instruction, change_terminator,
        copy_instruction, split_block,      decorate,       change_version,     change_options,     change_terminator,
    };
    mutate(module, random, RANDOM_ITEM(random, mutations), one_in(random, 3) ? is_real : is_code);
}

void mutate_debug_info(Sample *module, Random *random)
{
    static Mutation *const mutations[] = {
        change_operand, change_operand, change_operand,     change_operand,   change_operand,   change_constant,
        change_opcode,  change_length,  remove_instruction, move_instruction, copy_instruction, change_options,
    };
    mutate(module, random, RANDOM_ITEM(random, mutations), is_debug_instruction);
}
