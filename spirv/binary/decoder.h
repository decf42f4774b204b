/* Tells an instruction's ids from its literals by following the grammar. */
#ifndef SPIRV_BINARY_DECODER_H
#define SPIRV_BINARY_DECODER_H

#include "spirv/binary/input.h"

/* The index of the first word after the result. */
static inline uint32_t first_operand_word(uint32_t op)
{
    return 1U + ((opcode_traits(op) & TRAIT_HAS_TYPE) != 0) + ((opcode_traits(op) & TRAIT_HAS_RESULT) != 0);
}

/* Returns, for each word from that one on, whether it is an id. The array is `marks`, grown as needed. An OpExtInst's
 * import, and the type of an OpSwitch's selector, must have been read. */
typedef VEC(bool) IdMarks;
const bool *decode_operands(const Input *input, const InputItem *item, IdMarks *marks);

#endif
