/* What the parts of the reader share. */
#ifndef SPIRV_BINARY_READER_INTERNAL_H
#define SPIRV_BINARY_READER_INTERNAL_H

#include "spirv/binary/decoder.h"

typedef struct Reader {
    Input *input;
    Module *module;
    IdMarks marks;
    ArgVec args;
    const InputItem *function; /* the OpFunction of the one that is being read, or NULL */
    Inst **swizzle_copies;     /* by item; see reader_swizzles.c */
} Reader;

/* The instruction that `id` names in an operand of `item`. */
Inst *reader_operand(Reader *reader, const InputItem *item, uint32_t id);

/* NULL if the opcode has no result type. */
Inst *reader_result_type(Reader *reader, const InputItem *item);

/* The item's operands, valid until the next call. */
Args reader_args(Reader *reader, const InputItem *item);

/* Whether the item is debug info, or a non-semantic instruction about debug info. Marks it if so. */
bool reader_skips(Reader *reader, InputItem *item);

/* Reads a non-semantic instruction that stands outside any function. */
Inst *reader_note(Reader *reader, InputItem *item);

static inline bool is_swizzle_item(const InputItem *item)
{
    return item->op == SpvOpCompositeExtract || item->op == SpvOpVectorShuffle;
}

/* A spec constant for `user`, which is outside the swizzle's function. NULL unless that swizzles constants. */
Inst *reader_swizzle_as_constant(Reader *reader, const InputItem *user, const InputItem *swizzle);

void read_functions(Reader *reader);

#endif
