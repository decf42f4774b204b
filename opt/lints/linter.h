/* What the lints share.
 *
 *   survey.c     the one walk over the code: who calls whom, who writes what, and what needs a closer look
 *   variables.c  reads of uninitialized variables, and outputs that are never written
 *   constants.c  indexes out of range, and divisions by zero
 *   divergent.c  what must be uniform and is not, by the analysis of uniformity.h
 *   report.c     turns findings into diagnostics
 */
#ifndef OPT_LINTS_LINTER_H
#define OPT_LINTS_LINTER_H

#include "debuginfo/query/source_names.h"
#include "opt/lints/lints.h"

/* A function that an entry point or an export can reach. */
typedef struct Routine {
    Function *function;
    Insts calls;      /* of this function, from other routines */
    Inst *first_call; /* following these leads to a root, even through recursion; NULL in a root */
    Insts parameters;
    bool is_surveyed;
    bool may_discard;
} Routine;

/* What happens to a variable, or to what a parameter points at. Passing it to a function counts as what that does. */
typedef struct Usage {
    uint32_t writes;  /* anything unknown counts as one */
    Inst *last_write; /* NULL if only an initializer writes it */
    Inst *early_read; /* the first read in block order, if no write comes before it */
    Operand *passed;  /* the last argument that it was, before `early_read` */
} Usage;

typedef struct Linter {
    Module *module;
    Arena *arena;
    Describer describer;
    const LintOptions *options;
    uint32_t reported[LINT_COUNT];

    /* From the survey. */
    bool has_fragment_stage;
    bool has_only_workgroup_stages;
    uint32_t workgroup_size[3]; /* 0 if it is open, or if the entry points differ */
    void **facts;               /* by id: the Routine of an OpFunction, or the Usage of a pointer's root */
    Insts read_early;           /* the variables that have an early read */
    Insts indexings;            /* those whose indexes are not all constants in range */
    Insts divisions;            /* whose divisor may be a constant */
    Insts collectives;          /* what involves other invocations */
} Linter;

static inline bool lint_is_on(const Linter *linter, Lint lint)
{
    return linter->options->is_on[lint];
}

static inline Routine *routine_of(const Linter *linter, const Function *function)
{
    return linter->facts[function->def.id];
}

static inline Routine *callee_of(const Linter *linter, const Inst *call)
{
    return linter->facts[arg(call, 0)->id];
}

/* NULL if nothing touches the variable or parameter. */
static inline Usage *usage_of(const Linter *linter, const Inst *root)
{
    return linter->facts[root->id];
}

static inline bool is_written(const Linter *linter, const Inst *root)
{
    return usage_of(linter, root) && usage_of(linter, root)->writes;
}

/* Whether the terminator ends the invocation, and not just the function. */
static inline bool is_discard(const Inst *inst)
{
    return inst->op == SpvOpKill || inst->op == SpvOpTerminateInvocation;
}

void survey_module(Linter *linter);

/* The parameter that receives this operand of a call. */
Inst *parameter_for(const Linter *linter, const Operand *argument);

/* The operand of `call` that `parameter` receives. */
Operand *argument_for(const Linter *linter, const Inst *call, const Inst *parameter);

/* Whether the user of a pointer may write through it. Deriving another pointer does not. */
bool writes_through(const Linter *linter, const Operand *use);

void check_variables(Linter *linter);
void check_constants(Linter *linter);
void check_uniformity(Linter *linter);

/* A diagnostic in the making. Nothing else may add one to the job until it is complete. */
typedef struct Report {
    Linter *linter;
    Diagnostic *diagnostic;
    VEC(Annotation) notes;
} Report;

/* Whether the lint is on, and has not yet said as much as anyone would read. */
bool may_report(const Linter *linter, Lint lint);

/* `calls` are those through which the fault arises, innermost first. Any chain that leads to the last completes it. */
Report report(Linter *linter, Lint lint, const Inst *inst, Insts calls, const char *format, ...) PRINTF_LIKE(5);
void report_note(Report *report, const Inst *inst, const char *format, ...) PRINTF_LIKE(3);

#define NO_CALLS ((Insts){0})

static inline const char *name_of(Linter *linter, const Inst *inst)
{
    return describe(&linter->describer, inst);
}

static inline const char *function_name(Linter *linter, const Inst *inside)
{
    return name_of(linter, &inside->block->function->def);
}

#endif
