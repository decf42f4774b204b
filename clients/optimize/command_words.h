/* Optimizing has no command word, so a command that is misspelt or out of place reads as an input. */
#ifndef CLIENTS_OPTIMIZE_COMMAND_WORDS_H
#define CLIENTS_OPTIMIZE_COMMAND_WORDS_H

#include "base/problem.h"

/* Refuses a first input that names no file and was probably meant as a command. `output` may be NULL. */
bool check_input_is_no_command(const char *input, const char *output, Problem *problem);

#endif
