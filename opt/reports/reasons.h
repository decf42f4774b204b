/* Remarks whose reason takes some looking into. That is done here, and only when remarks are wanted. */
#ifndef OPT_REPORTS_REASONS_H
#define OPT_REPORTS_REASONS_H

#include "opt/analysis/loops.h"
#include "opt/reports/remarks.h"

/* `use`, of the variable or of a pointer into it, keeps it from being promoted. */
void remark_stays_in_memory(Pass *pass, const Inst *variable, const Operand *use);

/* Running the loop on its constants did not decide whether it goes on. */
void remark_unknown_trip_count(Pass *pass, const Loop *loop);

/* A loop can be too large to try at all. Its size is then the `reason` only if its trips could have been counted. */
void remark_too_large_to_unroll(Pass *pass, const Loop *loop, const char *reason);

/* Says nothing of a global that the application cannot see. */
void remark_removed_global(Pass *pass, const Inst *global);

#endif
