/* What an Optimizer holds. Private to opt/. */
#ifndef OPT_OPTIMIZER_H
#define OPT_OPTIMIZER_H

#include "debuginfo/debuginfo.h"
#include "opt/runner.h"
#include "opt/warnings.h"

/* A job as it stood before spec constants mattered, from which each variant starts. */
typedef struct Prepared {
    Checkpoint checkpoint;
    Runner runner; /* its module is NULL if there is no checkpoint */
    Input *scanned;
    ModuleStats stats;
    Span input;
    Options options;
} Prepared;

/* What will do for a module that cannot be taken apart. */
typedef enum Fallback {
    FALLBACK_NONE,
    FALLBACK_UNCHANGED,
    FALLBACK_STRIPPED,
} Fallback;

struct Optimizer {
    Job job;
    PassTables tables;
    Observer observer;
    Result result;
    Prepared prepared;
    bool gives_module;
    Span input;
    const Options *options;
    WarningLevels levels;
    Input *scanned;   /* NULL until the input has been cut into instructions */
    Module *module;   /* NULL until it has been read */
    DebugInfo *debug; /* NULL if the module was not taken apart */
    Runner runner;
    Fallback fallback;
    bool has_passes;
    bool legalizes;
    Span code;                      /* what the code hash is of, if that has been written */
    char code_hash[HASH_TEXT_SIZE]; /* empty until it is asked for */
    Diagnostic failure;             /* a copy, since describing a failure can fail in turn */
    char message[2 * MESSAGE_SIZE];
};

/* outcome.c: each ends a job, by filling in its Result. */
void report_success(Optimizer *optimizer);
void report_failure(Optimizer *optimizer);

#endif
