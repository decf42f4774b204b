#include "tests/fuzz/targets/draft.h"

#include <string.h>

static uint32_t first_operand_of(uint32_t op)
{
    uint32_t traits = opcode_traits(op);
    return 1U + ((traits & TRAIT_HAS_TYPE) != 0) + ((traits & TRAIT_HAS_RESULT) != 0);
}

static bool index_instructions(Draft *draft)
{
    uint32_t bound = draft->words[BOUND_WORD];
    memset(draft->definitions, 0, sizeof(uint32_t) * (bound < MOST_WORDS ? bound : MOST_WORDS));
    draft->first_function = draft->size;
    for_each_instruction(at, draft)
    {
        uint32_t op = op_at(draft, at);
        if (!opcode_is_known(op) || size_at(draft, at) < first_operand_of(op) || size_at(draft, at) > draft->size - at)
            return false;
        if (result_at(draft, at) && result_at(draft, at) < MOST_WORDS)
            draft->definitions[result_at(draft, at)] = at;
        if (op == SpvOpFunction && at < draft->first_function)
            draft->first_function = at;
    }
    return true;
}

bool draft_load(Draft *draft, const Sample *sample)
{
    size_t capacity = sample->capacity / sizeof(uint32_t);
    draft->size = (uint32_t)(sample->size / sizeof(uint32_t));
    draft->capacity = capacity < MOST_WORDS ? (uint32_t)capacity : MOST_WORDS;
    if (draft->size <= FIRST_INSTRUCTION_WORD || draft->size > draft->capacity)
        return false;
    memcpy(draft->words, sample->data, draft->size * sizeof(uint32_t));
    return draft->words[0] == SpvMagicNumber && index_instructions(draft);
}

void draft_store(const Draft *draft, Sample *sample)
{
    sample->size = draft->size * sizeof(uint32_t);
    memcpy(sample->data, draft->words, sample->size);
}

uint32_t type_at(const Draft *draft, uint32_t at)
{
    return opcode_traits(op_at(draft, at)) & TRAIT_HAS_TYPE ? draft->words[at + 1] : 0;
}

uint32_t result_at(const Draft *draft, uint32_t at)
{
    return opcode_traits(op_at(draft, at)) & TRAIT_HAS_RESULT ? draft->words[at + first_operand(draft, at) - 1] : 0;
}

uint32_t definition_of(const Draft *draft, uint32_t id)
{
    return id < MOST_WORDS && id < draft->words[BOUND_WORD] ? draft->definitions[id] : 0;
}

uint32_t first_operand(const Draft *draft, uint32_t at)
{
    return first_operand_of(op_at(draft, at));
}

bool is_id_operand(const Draft *draft, uint32_t at, uint32_t index)
{
    uint32_t word = first_operand(draft, at);
    if (index < word)
        return index == 1 && type_at(draft, at);
    for (const OperandPattern *pattern = opcode_operands(op_at(draft, at)); pattern->operand_class != OPERAND_END;
         pattern++, word++) {
        if (word == index || pattern->quantity == QUANTITY_ANY) {
            if (pattern->operand_class == OPERAND_CASE)
                return (index - word) % 2 == 1;
            return pattern->operand_class == OPERAND_ID;
        }
        if (pattern->operand_class == OPERAND_NUMBER)
            return false;
        if (pattern->operand_class != OPERAND_ID && pattern->operand_class != OPERAND_LITERAL)
            break;
    }
    return definition_of(draft, draft->words[at + index]) != 0;
}

bool is_debug_instruction(const Draft *draft, uint32_t at)
{
    uint32_t op = op_at(draft, at);
    if (op == SpvOpExtInst || op == OP_EXT_INST_WITH_FORWARD_REFS) {
        uint32_t type = definition_of(draft, type_at(draft, at));
        return type && op_at(draft, type) == SpvOpTypeVoid;
    }
    return (op >= SpvOpSourceContinued && op <= SpvOpLine) || op == SpvOpNoLine || op == SpvOpModuleProcessed;
}

static bool are_alike(const Draft *draft, uint32_t a, uint32_t b, bool is_strict)
{
    if (is_debug_instruction(draft, a) && is_debug_instruction(draft, b) && size_at(draft, a) > 4 &&
        size_at(draft, b) > 4 && op_at(draft, a) == op_at(draft, b))
        return !is_strict || op_at(draft, a) == SpvOpString || draft->words[a + 4] == draft->words[b + 4];
    if (type_at(draft, a) && op_at(draft, a) != SpvOpFunction)
        return type_at(draft, a) == type_at(draft, b) && op_at(draft, b) != SpvOpFunction;
    return op_at(draft, a) == op_at(draft, b) ||
           (!is_strict && opcode_traits(op_at(draft, a)) & opcode_traits(op_at(draft, b)) & TRAIT_TYPE);
}

/* Draws from the definitions that `user` may see, or that are like the one at `model`. Values of other blocks may not
 * dominate the user, so they are drawn less often. */
static uint32_t draw(Draft *draft, uint32_t model, uint32_t user)
{
    bool is_strict = !one_in(draft->random, 4);
    bool stays_in_block = one_in(draft->random, 2);
    bool looks_ahead = model && (model > user || op_at(draft, model) == SpvOpLabel || one_in(draft->random, 16));
    uint32_t chosen[2] = {0}; /* among the globals, and in the function */
    uint32_t seen[2] = {0};
    for_each_instruction(at, draft)
    {
        uint32_t op = op_at(draft, at);
        bool is_local = at > draft->first_function && op != SpvOpFunction;
        if (at >= user && (!looks_ahead || (op == SpvOpFunctionEnd && op_at(draft, model) != SpvOpFunction)))
            break;
        if (op == SpvOpFunction || (op == SpvOpLabel && stays_in_block && !looks_ahead))
            seen[1] = 0;
        if (at == model || !result_at(draft, at))
            continue;
        bool fits = model ? are_alike(draft, model, at, is_strict)
                          : type_at(draft, at) && op != SpvOpFunction && !is_debug_instruction(draft, at);
        if (fits && one_in(draft->random, ++seen[is_local]))
            chosen[is_local] = result_at(draft, at);
    }
    return seen[1] && (!seen[0] || !one_in(draft->random, 3)) ? chosen[1] : chosen[0];
}

uint32_t similar_id(Draft *draft, uint32_t id, uint32_t user)
{
    uint32_t other = draw(draft, definition_of(draft, id), user);
    return other ? other : id;
}

uint32_t some_value(Draft *draft, uint32_t user)
{
    return draw(draft, 0, user);
}

uint32_t fresh_id(Draft *draft)
{
    uint32_t id = draft->words[BOUND_WORD]++;
    if (id < MOST_WORDS)
        draft->definitions[id] = 0;
    return id;
}

bool draft_splice(Draft *draft, uint32_t at, uint32_t removed, const uint32_t *words, uint32_t count)
{
    static uint32_t kept[MOST_WORDS];
    if (draft->size - removed + count > draft->capacity)
        return false;
    if (count)
        memcpy(kept, words, count * sizeof *words);
    memmove(draft->words + at + count, draft->words + at + removed, (draft->size - at - removed) * sizeof *words);
    memcpy(draft->words + at, kept, count * sizeof *words);
    draft->size = draft->size - removed + count;
    return index_instructions(draft);
}
