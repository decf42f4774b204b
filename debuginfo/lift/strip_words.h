/* Strips a module that cannot be read, as one with an opcode that the grammar lacks cannot. */
#ifndef DEBUGINFO_LIFT_STRIP_WORDS_H
#define DEBUGINFO_LIFT_STRIP_WORDS_H

#include "spirv/binary/input.h"

/* Only debug instructions need to be understood. The rest stay as they are, with their ids, and so do the types and
 * constants that debug info alone used. */
Words debug_strip_words(Job *job, Span bytes, bool keep_names);

#endif
