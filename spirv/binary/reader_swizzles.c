/* With debug info, glslang computes a named swizzle of a spec constant inside a function, as `const uint SIZE =
 * gl_WorkGroupSize.x` is, and then uses it among the globals and in other functions too. Each such use gets the
 * OpSpecConstantOp that glslang writes without debug info. */
#include "spirv/binary/reader_internal.h"

enum {
    FIRST_OPERAND_WORD = 3,
    DEEPEST_SWIZZLE = 16,
};

static Inst *copy_swizzle(Reader *reader, const InputItem *swizzle, uint32_t depth);

// NOLINTBEGIN(misc-no-recursion): DEEPEST_SWIZZLE bounds it

static Inst *constant_for(Reader *reader, const InputItem *def, uint32_t depth)
{
    if (def && is_swizzle_item(def))
        return depth < DEEPEST_SWIZZLE ? copy_swizzle(reader, def, depth + 1) : NULL;
    return def && opcode_traits(def->op) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) ? def->inst : NULL;
}

static Inst *copy_swizzle(Reader *reader, const InputItem *swizzle, uint32_t depth)
{
    Input *input = reader->input;
    Module *module = reader->module;
    if (!reader->swizzle_copies)
        reader->swizzle_copies = NEW_ARRAY(module->arena, Inst *, input->items.count);
    Inst **copy = &reader->swizzle_copies[swizzle - input->items.items];
    const uint32_t *words = item_words(input, swizzle) + FIRST_OPERAND_WORD;
    uint32_t count = item_size(input, swizzle) - FIRST_OPERAND_WORD;
    uint32_t ids = swizzle->op == SpvOpVectorShuffle ? 2 : 1;
    if (*copy || count <= ids)
        return *copy;
    Arg *args = NEW_ARRAY(module->arena, Arg, 1 + count);
    args[0] = LITERAL(swizzle->op);
    for (uint32_t i = 0; i < count; i++) {
        args[1 + i] = i < ids ? ID(constant_for(reader, input_find(input, words[i]), depth)) : LITERAL(words[i]);
        if (i < ids && !args[1 + i].def)
            return NULL;
    }
    *copy = ir_make(module, SpvOpSpecConstantOp, reader_result_type(reader, swizzle), (Args){args, 1 + count});
    (*copy)->word_offset = swizzle->offset;
    ir_add_global(module, *copy);
    return *copy;
}

// NOLINTEND(misc-no-recursion)

Inst *reader_swizzle_as_constant(Reader *reader, const InputItem *user, const InputItem *swizzle)
{
    Inst *copy = copy_swizzle(reader, swizzle, 0);
    if (copy && !reader->input->misplaced_swizzle_user)
        reader->input->misplaced_swizzle_user = user;
    return copy;
}
