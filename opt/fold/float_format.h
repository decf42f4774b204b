/* IEEE 754 binary16, binary32 and binary64 as bit patterns. Rounding is done in integers, not by the host. */
#ifndef OPT_FOLD_FLOAT_FORMAT_H
#define OPT_FOLD_FLOAT_FORMAT_H

#include "spirv/grammar/grammar.h"

/* Exact, since a double holds every value of the narrower formats. */
double float_decode(uint32_t width, uint64_t bits);

/* Any NaN becomes the positive quiet one. */
uint64_t float_encode(uint32_t width, double value, SpvFPRoundingMode mode);

/* Rounds `significand` times two to the power of `exponent`. */
uint64_t float_encode_scaled(uint32_t width, bool negative, uint64_t significand, int exponent, SpvFPRoundingMode mode);

bool float_is_denormal(uint32_t width, uint64_t bits);

#endif
