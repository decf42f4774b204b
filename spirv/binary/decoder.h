/* Tells an instruction's ids from its literals by following the grammar. */
#ifndef SPIRV_BINARY_DECODER_H
#define SPIRV_BINARY_DECODER_H

#include "spirv/binary/input.h"

/* Returns, for each operand word after the result, whether it is an id. The array is `marks`, grown as needed, and
 * `first` is set to the index of the first of those words in the instruction. An OpExtInst's import, and the type of an
 * OpSwitch's selector, must have been read. */
typedef VEC(bool) IdMarks;
const bool *decode_operands(const Input *input, const InputItem *item, IdMarks *marks, uint32_t *first);

#endif
