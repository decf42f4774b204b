/* Replaces each @FILE and --flagfile=FILE on the command line with the arguments in that file. */
#ifndef CLIENTS_FLAGS_RESPONSE_FILES_H
#define CLIENTS_FLAGS_RESPONSE_FILES_H

#include "base/problem.h"
#include "base/string_list.h"

/* Both lists end with NULL. Free `expanded` whether or not this succeeds. */
bool expand_response_files(StringList *expanded, char **words, Problem *problem);

#endif
