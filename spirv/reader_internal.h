/* What the parts of the reader share. */
#ifndef SPIRV_READER_INTERNAL_H
#define SPIRV_READER_INTERNAL_H

#include "spirv/decoder.h"

typedef struct Reader {
    Input *input;
    Module *module;
    IdMarks marks;
    ArgVec args;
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

void read_functions(Reader *reader);

#endif
