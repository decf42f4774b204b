/* Compiles shaders with the user's compilers, on a libuv loop: in a warm helper where that gives the same result, and
 * otherwise by running the program. */
#ifndef CLIENTS_COMPILE_COMPILATION_H
#define CLIENTS_COMPILE_COMPILATION_H

#include "clients/compile/compile_options.h"
#include "clients/compile/compiler.h"
#include "clients/compile/sources.h"
#include "protocol/answer/diagnostics.h"

#include <stdbool.h>
#include <uv.h>

#define COMPILED_MODULE_NAME "module.spv"
#define MIRROR_NAME "unsaved" /* the folder with copies of the sources, for a compiler that reads them from files */

typedef struct CompilerPool CompilerPool;
typedef struct Compilation Compilation;

/* The pool makes and removes numbered folders in `scratch`, a canonical path. The caller runs at most `size`
 * compilations at once. */
CompilerPool *compiler_pool_open(uv_loop_t *loop, const char *scratch, size_t size);

/* Call it once all compilations are done or cancelled, even from a callback. The loop must then run to its end. */
void compiler_pool_close(CompilerPool *pool);

typedef enum CompileStep {
    STEP_COMPILE,
    STEP_PREPROCESS,
} CompileStep;

/* It is copied, but all that it points at must last until the compilation is done or cancelled. */
typedef struct CompileRequest {
    const Compiler *compiler;
    const Sources *sources; /* collected with the include folders of `compiler`, and then those of `options` */
    CompileStep step;
    CompileOptions options;
} CompileRequest;

/* The receiver takes it over. */
typedef struct CompilerResult {
    bool succeeded;
    bool cannot_preprocess;     /* not without starting a process, which costs as much as compiling */
    Buffer module;              /* or the preprocessed text */
    DiagnosticList diagnostics; /* holds an error if it did not succeed, unless it cannot preprocess */
    double milliseconds;
    bool is_unlegalized;
    char *folder; /* where the compiler's files were, or NULL if it needed none */
} CompilerResult;

/* The copy took no time. */
CompilerResult compiler_result_copy(const CompilerResult *compiled);
void compiler_result_free(CompilerResult *compiled);

typedef void CompilationDone(void *context, CompilerResult compiled);

/* `done` is called later, unless the compilation is cancelled. */
Compilation *compilation_start(CompilerPool *pool, const CompileRequest *request, CompilationDone *done, void *context);

/* A helper that has begun the work gets a moment to finish, so it stays warm. A program is ended at once, with whatever
 * it started. */
void compilation_cancel(Compilation *compilation);

/* Compilers record their command line, and the same sources should give the same bytes. This adds a rule to that end to
 * the optimizer's `source_prefix_map`. `rules` and the result may be NULL. The caller frees it. */
char *compiled_prefix_map(const CompilerResult *compiled, const char *rules);

/* The canonical path of a file that the compiler or its module names, with a copy's standing for its source's. The
 * caller frees it. */
char *compiled_source_path(const char *name, const Sources *sources, const CompilerResult *compiled);

/* Says whether there was an error among them. File names are as printed. */
bool read_compiler_output(Span output, DiagnosticList *list);

/* Drops the compiler's warnings, or makes them errors, as the options say. Returns false if it made one an error. */
bool apply_warning_level(DiagnosticList *list, const Options *options);

#endif
