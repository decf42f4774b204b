/* Names a compiler for a cache key. */
#ifndef CLIENTS_COMPILE_IDENTITY_H
#define CLIENTS_COMPILE_IDENTITY_H

#include "base/sha256.h"
#include "clients/compile/compiler.h"

/* A hash of the command's template, and of the contents of its program and of the libraries that do the work. It is the
 * same wherever they are installed. It leaves out the defines, include folders and target env of `compiler`.
 *
 * No compiler is run. Each file's hash is remembered in `memo_folder`, which may be NULL, until the file changes. Call
 * it once for each language. Fails if the program cannot be found or read. */
bool compiler_identity(const Compiler *compiler, const char *language, const char *memo_folder,
                       char identity[HASH_TEXT_SIZE], Problem *problem);

#endif
