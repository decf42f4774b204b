/* One run of the user's compiler, on a libuv loop. */
#ifndef CLIENTS_COMPILE_COMPILATION_H
#define CLIENTS_COMPILE_COMPILATION_H

#include "clients/compile/compiler.h"
#include "clients/compile/sources.h"
#include "protocol/answer/diagnostics.h"

#include <stdbool.h>
#include <uv.h>

#define COMPILED_MODULE_NAME "module.spv"

typedef struct Compilation Compilation;

/* The receiver takes over `module` and `diagnostics`. */
typedef struct CompilerResult {
    bool succeeded;
    Buffer module;
    DiagnosticList diagnostics; /* holds an error if it did not succeed */
    double milliseconds;
    bool is_unlegalized;
} CompilerResult;

typedef void CompilationDone(void *context, CompilerResult compiled);

/* Works in `folder`, which it makes and removes. If a source is unsaved, the compiler is given copies of all of them,
 * each at its own path below that folder. `done` is called later, unless the compilation is cancelled. */
Compilation *compilation_start(uv_loop_t *loop, const Compiler *compiler, const Sources *sources, const char *folder,
                               CompilationDone *done, void *context);

/* Ends the compiler, and whatever it started. */
void compilation_cancel(Compilation *compilation);

/* The canonical path of a file that the compiler or its module names, with a copy's standing for its source's. The
 * caller frees it. */
char *compiled_source_path(const char *name, const Sources *sources, const char *folder);

/* Says whether there was an error among them. File names are as printed. */
bool read_compiler_output(Span output, DiagnosticList *list);

#endif
