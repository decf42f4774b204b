/* The input of a command that takes one, which may be a module or a shader's source. */
#ifndef CLIENTS_OPTIMIZE_SINGLE_INPUT_H
#define CLIENTS_OPTIMIZE_SINGLE_INPUT_H

#include "base/io/audience.h"
#include "clients/compile/compiler.h"
#include "clients/output/exit_status.h"

/* All zeroes but for the compiler, which flags fill in. */
typedef struct SingleInput {
    Compiler compiler;
    Buffer module;
    Audience audience;
    StringList strings;
} SingleInput;

/* Prints what goes wrong. `options` gain what a compiled module needs. `output` is refused if it is one of the sources,
 * and may be NULL. */
ExitStatus single_input_load(SingleInput *input, const char *path, const char *output, Options *options);
void single_input_free(SingleInput *input);

#endif
