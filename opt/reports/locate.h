/* Says where a diagnostic is, when whoever raised it knew only an instruction or a word offset. */
#ifndef OPT_REPORTS_LOCATE_H
#define OPT_REPORTS_LOCATE_H

#include "debuginfo/debuginfo.h"

/* Gives `error` the source position, source line and inlined calls of `culprit`. */
void locate_in_source(DebugInfo *debug, const Inst *culprit, Diagnostic *error);

/* Quotes the input's instruction in each diagnostic and note that has a word offset and no line. Operands can be shown
 * only if the module `was_read` to its end. */
void quote_instructions(const Input *input, bool was_read, Diagnostic *diagnostics, size_t count);

#endif
