/* Names a compiler for a cache key. */
#ifndef CLIENTS_COMPILE_IDENTITY_H
#define CLIENTS_COMPILE_IDENTITY_H

#include "base/sha256.h"
#include "clients/compile/compiler.h"
#include "clients/warm/installation.h"

typedef struct CompilerIdentity {
    /* Of the command's template, and of the contents of its program and of the libraries that do the work. It is the
     * same wherever they are installed. It leaves out the defines, include folders and target env of the compiler. */
    char hash[HASH_TEXT_SIZE];
    bool is_opaque; /* a template or a script, which may add flags that we do not see */
    const char *name;
    Installation installation;
} CompilerIdentity;

/* Only a script is run, to ask for the version behind it. Each file's hash is remembered in `memo_folder`, which may be
 * NULL, until the file changes. Returns false if the program cannot be found or read. Free the identity either way. */
bool compiler_identify(CompilerIdentity *identity, const Compiler *compiler, const char *language,
                       const char *memo_folder);
void compiler_identity_free(CompilerIdentity *identity);

/* Whether the compiler is still the one that was identified. Any thread may ask. */
bool compiler_identity_is_current(const CompilerIdentity *identity);

#endif
