/* The optimizer's entry points: bytes and options in, a result out. It never prints, exits or opens a file. */
#ifndef OPT_OPTIMIZE_H
#define OPT_OPTIMIZE_H

#include "opt/context/options.h"
#include "opt/context/result.h"
#include "opt/reflection/reflection.h"

/* Holds the memory of one job at a time, and reuses it for the next. Each thread needs its own. */
typedef struct Optimizer Optimizer;

/* `memory_limit` caps the bytes that one job may use; 0 means no cap. Returns NULL if there is no memory. */
Optimizer *optimizer_create(size_t memory_limit);
void optimizer_destroy(Optimizer *optimizer);

/* Follows a job from outside, since the optimizer has no clock and no terminal. Either function may be NULL. */
typedef struct Observer {
    void *context;

    /* A stage is "read", "lint", a pass, "verify" or "write". It is NULL when one has ended and no other has begun. */
    void (*enter_stage)(void *context, const char *stage);

    /* The module as text, before each pass. After the last one, `next_pass` is NULL. */
    void (*show_module)(void *context, const char *next_pass, const char *text);
} Observer;

/* Holds for all later jobs. */
void optimizer_observe(Optimizer *optimizer, Observer observer);

/* `input` needs no alignment, and must outlive the result. */
const Result *optimizer_run(Optimizer *optimizer, Span input, const Options *options);

/* Does once all the work on a module that spec constants do not affect, for optimizer_run_variant(). The Optimizer
 * itself holds what was read, so each prepared module needs one of its own. `input` and the options' strings must
 * outlive the last variant. The result has no module. */
const Result *optimizer_prepare(Optimizer *optimizer, Span input, const Options *options);

/* Gives what optimizer_run() would give for the prepared module and options, with these spec constants in place of the
 * options' own. If preparing failed, or another kind of job has run since, the module is simply read again. */
const Result *optimizer_run_variant(Optimizer *optimizer, const char *spec_constants);

/* Checks every rule that the validator knows, those of the debug instruction sets included. The module is valid if the
 * outcome is OUTCOME_DONE. The result has no module. */
const Result *optimizer_validate(Optimizer *optimizer, Span input, const Options *options);

/* Gives the errors and warnings that optimizer_run() gives before its first pass. The result has no module. */
const Result *optimizer_lint(Optimizer *optimizer, Span input, const Options *options);

/* Reads a shipped module for optimizer_code_hash(), as any release wrote it. The result has no module. */
const Result *optimizer_identify(Optimizer *optimizer, Span shipped);

/* Finds the source of places in the module that was shipped beside `twin`. The result has symbols and no module. */
const Result *optimizer_symbolize(Optimizer *optimizer, Span twin, const SymbolQuery *query);

/* What is no module gives all zeroes. */
TwinSummary optimizer_summarize_twin(Span twin);

/* The hash of the last job's stripped code. It is apart from the result because it costs a second write. Returns
 * false if the job failed, or if memory ran out. */
bool optimizer_code_hash(Optimizer *optimizer, char hash[HASH_TEXT_SIZE]);

/* The interface of the last job's module, which lasts as its result does. It is NULL if the job gave no module, or did
 * not take it apart. Without `finds_uses` no code is read, and only the layout hash is of use. Returns false if memory
 * ran out. */
bool optimizer_reflect(Optimizer *optimizer, bool finds_uses, const Reflection **reflection);

/* Whether the last job's module is free of all that legalization is there to mend. One that the job did not take apart
 * counts as legal. */
bool optimizer_output_is_legal(Optimizer *optimizer);

/* Checks what can be checked without a module, such as the pipeline's text. On failure `message` names the cause. */
bool optimizer_check_options(const Options *options, char *message, size_t message_size);

/* Gives a caller's own warning the severity that sound options ask for. Returns false if they switch it off. */
bool optimizer_apply_level(const Options *options, Diagnostic *warning);

typedef struct PassDescription {
    const char *name;
    const char *summary;
} PassDescription;

/* Gives the pass at `index`, or returns false past the last one. */
bool optimizer_describe_pass(size_t index, PassDescription *description);

/* The name of a setting of the pass at `pass_index`, with its default; or NULL past its last one. */
const char *optimizer_describe_setting(size_t pass_index, size_t index, uint32_t *initial);

/* The same as for a pass. A preset's summary is the pipeline that it stands for. */
bool optimizer_describe_preset(size_t index, PassDescription *description);

/* A code whose level the options can set. */
typedef struct CodeDescription {
    const char *code;
    Severity severity;
    const char *summary;
} CodeDescription;

/* Gives the code at `index`, or returns false past the last one. */
bool optimizer_describe_code(size_t index, CodeDescription *description);

const char *optimizer_version(void);

/* Names the optimizer's code and grammar: the same job gives the same bytes wherever this is the same. */
const char *optimizer_build_id(void);

#endif
