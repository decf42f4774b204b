/* Where a compiler's files are. */
#ifndef CLIENTS_COMPILE_INSTALLATION_H
#define CLIENTS_COMPILE_INSTALLATION_H

#include "clients/compile/compiler.h"

/* The file that running `name` would start, with all links followed, or NULL. The caller frees it. */
char *find_program(const char *name);

/* The shared libraries that do the work of a program that find_program() gave, with all links followed. They are in
 * the order in which the system would prefer them. */
StringList find_compiler_libraries(const char *program);

#endif
