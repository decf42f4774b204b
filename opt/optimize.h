/* The optimizer's one entry point: bytes and options in, a result out. It never prints, exits or opens a file. */
#ifndef OPT_OPTIMIZE_H
#define OPT_OPTIMIZE_H

#include "opt/options.h"
#include "spirv/diagnostic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds the memory of one job at a time, and reuses it for the next. Each thread needs its own. */
typedef struct Optimizer Optimizer;

typedef enum Outcome {
    OUTCOME_DONE,
    OUTCOME_REJECTED,       /* the module is at fault */
    OUTCOME_BAD_OPTIONS,    /* the options are at fault */
    OUTCOME_OUT_OF_MEMORY,  /* the system, or the optimizer's memory limit, refused */
    OUTCOME_INTERNAL_ERROR, /* the verifier caught a pass breaking a rule */
} Outcome;

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct ModuleStats {
    uint32_t bytes;
    uint32_t instructions; /* those inside functions, less debug ones */
    uint32_t functions;
    uint32_t variables; /* source-level local variables that show a value somewhere */
} ModuleStats;

typedef struct PassStats {
    const char *name;
    uint64_t rewrites;
} PassStats;

typedef struct Stats {
    ModuleStats before;
    ModuleStats after;
    const PassStats *passes; /* in the order in which they ran */
    size_t pass_count;
} Stats;

enum {
    HASH_TEXT_SIZE = 65, /* a SHA-256 in hex, and its NUL */
};

/* Everything here belongs to the Optimizer, and lasts until its next job. */
typedef struct Result {
    Outcome outcome; /* anything but OUTCOME_DONE comes with an error diagnostic, and with no module */
    Bytes module;
    const Diagnostic *diagnostics;
    size_t diagnostic_count;
    Stats stats;
} Result;

/* `memory_limit` caps the bytes that one job may use; 0 means no cap. Returns NULL if there is no memory. */
Optimizer *optimizer_create(size_t memory_limit);
void optimizer_destroy(Optimizer *optimizer);

/* `input` needs no alignment, and must outlive the result. */
const Result *optimizer_run(Optimizer *optimizer, Bytes input, const Options *options);

/* The hash of the last job's stripped code. It is apart from the result because it costs a second write. Returns
 * false if the job gave no module, or if memory ran out. */
bool optimizer_code_hash(Optimizer *optimizer, char hash[HASH_TEXT_SIZE]);

/* Checks what can be checked without a module, such as the pipeline's text. On failure `message` names the cause. */
bool optimizer_check_options(const Options *options, char *message, size_t message_size);

typedef struct PassDescription {
    const char *name;
    const char *summary;
} PassDescription;

/* Gives the pass at `index`, or returns false past the last one. */
bool optimizer_describe_pass(size_t index, PassDescription *description);

const char *optimizer_version(void);

/* Names the optimizer's code and grammar: the same job gives the same bytes wherever this is the same. */
const char *optimizer_build_id(void);

#endif
