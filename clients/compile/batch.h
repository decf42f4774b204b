/* Compiles some shaders, for a command that has no loop of its own. */
#ifndef CLIENTS_COMPILE_BATCH_H
#define CLIENTS_COMPILE_BATCH_H

#include "clients/compile/compilation.h"

/* Whether a file that the user named is a shader's source: its name says so, and it does not start as a module does. */
bool is_source_file(const char *path);

typedef struct BatchShader {
    const char *path;
    Options *options; /* for the optimizer. They give the target env, and gain what the module needs */
} BatchShader;

typedef struct Batch {
    const Compiler *compiler;
    const BatchShader *shaders;
    size_t count;
    size_t parallelism;  /* 0 for one at a time on each CPU */
    StringList *strings; /* keeps what is added to the options */

    /* It may take what it likes out of `compiled`, whose diagnostics have canonical paths. */
    void (*done)(void *context, size_t index, const Sources *sources, CompilerResult *compiled);
    void *context;
} Batch;

/* Returns once all are done, or prints why it cannot begin. A signal ends the compilers, and then the process. Call it
 * before there are threads. */
bool batch_compile(const Batch *batch);

#endif
