/* What a pass is, and what it is given. */
#ifndef OPT_CONTEXT_PASS_H
#define OPT_CONTEXT_PASS_H

#include "opt/context/options.h"
#include "opt/context/result.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

enum {
    MOST_SETTINGS = 3,
};

typedef struct Pass {
    Module *module;
    const Options *options;
    struct DebugInfo *debug; /* for the edit functions alone */
    struct Remarks *remarks; /* for remarks.h alone; NULL unless they are asked for */
    Arena *scratch;          /* rewound when the pass ends */
    const void *tables;      /* see PassInfo.make_tables */
    LiveInputs *live_inputs; /* where analyze-live-inputs leaves its answer */
    uint32_t settings[MOST_SETTINGS];
    uint64_t rewrites;
    uint64_t rewrites_allowed;
} Pass;

/* A number that the pipeline's text may give, as in `inline{budget=8}`. */
typedef struct PassSetting {
    const char *name;
    uint32_t initial;
} PassSetting;

typedef struct PassInfo {
    const char *name;
    const char *summary;
    void (*run)(Pass *pass);
    PassSetting settings[MOST_SETTINGS];
    bool is_essential;       /* it does more than optimize, so the input cannot stand in for its output */
    bool takes_unlegalized;  /* a pipeline with it takes what an HLSL front end emits, which is not yet valid */
    bool promotes_variables; /* it takes local variables out of memory */
    const void *(*make_tables)(Arena *arena); /* optional: what all its runs can share, in any job */
} PassInfo;

/* Asks leave to make one rewrite, and counts it. A pass calls this once it knows that the rewrite is possible, and must
 * leave a valid module whenever the answer is no. That is how a miscompile is bisected to one rewrite. */
static inline bool pass_step(Pass *pass)
{
    if (pass->rewrites == pass->rewrites_allowed)
        return false;
    pass->rewrites++;
    return true;
}

/* Fails the job, at the source line of `culprit`, because an essential pass cannot do its work on this module. */
_Noreturn void pass_refuse(const Pass *pass, const Inst *culprit, const char *format, ...) PRINTF_LIKE(3);

/* Whether the code stored this value in a local variable that has since been promoted, or, of a pointer, whether a
 * removed variable was a copy of its memory. That is a fact of real code, the
 * same with and without debug info, and it marks what a debugger will be asked for. A rewrite that only rearranges, as
 * a driver would do for free, should not take such a value apart. */
static inline bool holds_variable(const Inst *inst)
{
    return inst->flags & INST_ASSIGNED;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

/* Visits the functions that have a body. */
#define for_each_defined_function(function, module)                                                                    \
    for_each_function(function, module)                                                                                \
        if (function->blocks.count)

// NOLINTEND(bugprone-macro-parentheses)

#endif
