/* From sources to an optimized module, on a libuv loop: compile, then optimize on the daemon if there is one in reach
 * and otherwise on a thread of this process, and publish. */
#ifndef CLIENTS_COMPILE_BUILDER_H
#define CLIENTS_COMPILE_BUILDER_H

#include "clients/compile/build_settings.h"
#include "clients/compile/compilation.h"
#include "clients/compile/publisher.h"
#include "clients/compile/sources.h"

typedef struct Build Build;

/* Set the first five, and zero the rest. */
typedef struct Builder {
    uv_loop_t *loop;
    const BuildSettings *settings;
    void *context;

    /* Says why the daemon is out of reach, or gives NULL once it is reached. Does not repeat itself. */
    void (*daemon_changed)(void *context, const Answer *error);

    /* A signal asks the command to end. Doing so in good order leaves no compiler running and no scratch files. */
    void (*interrupted)(void *context);

    size_t parallelism; /* how many builds the caller runs at once */
    char *scratch;
    CompilerPool *compilers;
    uint64_t build_count;
    size_t running_count; /* of the builds that are neither done nor cancelled */
    RpcClient *client;    /* NULL without a daemon */
    RpcCode daemon_fault; /* RPC_OK unless it is known to be out of reach */
    Publisher publisher;
    int stop_signal; /* the one that came, or 0 */
    uv_signal_t signals[3];
} Builder;

/* Initializes the loop, or prints why it cannot. If it succeeds, call builder_run(), which returns once the loop has
 * ended and all is freed. Call builder_close() once all builds are done or cancelled. A second signal then ends the
 * process at once. */
bool builder_begin(Builder *builder, const char *client_name, size_t parallelism);
void builder_run(Builder *builder);
void builder_close(Builder *builder);

/* Lasts until the callback returns. */
typedef struct BuildResult {
    const Build *build;

    /* An error if the build failed. It has the compiler's diagnostics too, and each file has its canonical path. The
     * callee may change it. */
    Answer *answer;

    const CompilerResult *compiled;
    double compiler_ms;
    double optimizer_ms; /* with the way to the daemon and back */
} BuildResult;

typedef struct BuildRequest {
    const Sources *sources;         /* must last until the build is done or cancelled. A *.spv file needs no compiler */
    CompileOptions compile;         /* likewise */
    const CompilerResult *compiled; /* an earlier build's, to use again; or NULL */
    Options options;                /* these two are copied */
    const char *name;               /* to publish under, or NULL */
    void (*done)(void *context, const BuildResult *built);
    void *context;
} BuildRequest;

/* `done` is called later, unless the build is cancelled. */
Build *build_start(Builder *builder, const BuildRequest *request);
void build_cancel(Build *build);

/* The canonical path of a file that the build's module names. The caller frees it. */
char *built_source_path(const BuildResult *built, const char *name);

#endif
