/* A compiler's library, made to do what its program does. This runs only in a helper. */
#ifndef CLIENTS_WARM_LIBRARY_H
#define CLIENTS_WARM_LIBRARY_H

#include "clients/warm/installation.h"
#include "clients/warm/messages.h"

#include <uv.h>

typedef struct CompilerLibrary {
    const char *program_name;

    /* Gives what `run` needs, which lasts as long as the process; or NULL unless the version is known to work. */
    void *(*load)(const Installation *installation);
    JobOutcome (*run)(void *loaded, const HelperJob *job, Buffer *log, Buffer *output);
} CompilerLibrary;

extern const CompilerLibrary glslang_library, dxc_library, slang_library;

/* Opens the library whose name, after any "lib", starts with `stem`. Fails if the program does not name it too, as a
 * wrapper or a static build would not: then the library may be another version's. */
bool open_library(const Installation *installation, const char *stem, uv_lib_t *library);

typedef struct LibraryFunction {
    const char *symbol;
    size_t offset; /* of the pointer that gets it */
} LibraryFunction;

bool find_functions(uv_lib_t *library, const LibraryFunction *functions, size_t count, void *pointers);

#endif
