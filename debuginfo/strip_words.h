/* Strips a module that cannot be read, as one with an opcode that the grammar lacks cannot. */
#ifndef DEBUGINFO_STRIP_WORDS_H
#define DEBUGINFO_STRIP_WORDS_H

#include "spirv/input.h"

/* Only debug instructions need to be understood. The rest stay as they are, with their ids, and so do the types and
 * constants that debug info alone used. */
Words debug_strip_words(Job *job, const uint8_t *bytes, size_t size, bool keep_names);

#endif
