/* How passes say what they did, and what they missed and why. docs/reference/remarks.md lists the codes.
 *
 * Each function here returns at once unless the job asks for remarks. Names and lines go into messages, and nothing
 * comes back that a pass could decide by. */
#ifndef OPT_REPORTS_REMARKS_H
#define OPT_REPORTS_REMARKS_H

#include "opt/context/pass.h"
#include "opt/context/result.h"

typedef struct Remarks Remarks;

static inline bool wants_remarks(const Pass *pass)
{
    return pass->remarks != NULL;
}

/* Says what is being done to `subject`, which may be NULL for the module. Call it before the edit. */
void remark_done(Pass *pass, const Inst *subject, const char *code, const char *format, ...) PRINTF_LIKE(4);

/* Says why `subject` stays: a call, an OpLoopMerge or a variable, whose name is then put before the message. This
 * replaces an earlier reason, and is reported only if the subject, or a copy of it, is still there in the end. */
void remark_missed(Pass *pass, const Inst *subject, const char *code, const char *format, ...) PRINTF_LIKE(4);

/* Pieces of messages. They are empty unless remarks are wanted. */
const char *remark_name(Pass *pass, const Inst *inst); /* of a function or global: "`shade`", or "OpFunction %12" */
const char *remark_line(Pass *pass, const Inst *inst); /* " at line 41", or empty if it has none */

/* " (`view.width`)", for the members that `pointer` selects in its variable, or empty if they have no names. */
const char *remark_members(Pass *pass, const Inst *pointer);

/* The rest is for whoever runs the passes. */

Remarks *remarks_begin(Module *module, struct DebugInfo *debug);

/* The instructions inside functions, as the writer would count them. */
uint32_t count_instructions(const Module *module);

/* Adds the remarks to the job's diagnostics, each once, in source order, and the costs to `stats`. Call it after
 * writing the module. */
void remarks_finish(Remarks *remarks, Stats *stats);

#endif
