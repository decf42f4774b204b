/* The one encoder of answers, and the one decoder. */
#ifndef PROTOCOL_ANSWER_JSON_H
#define PROTOCOL_ANSWER_JSON_H

#include "protocol/answer/answer.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

/* The result, or the error object. */
void json_write_answer(Buffer *out, const char *name, const Answer *answer);

/* The members of a job's result, but for its modules, into an object that is open. */
void json_write_result_members(Buffer *out, const Answer *result);

void json_write_diagnostic_members(Buffer *out, const OwnedDiagnostic *diagnostic);

/* The member "diagnostics". */
void json_write_diagnostics(Buffer *out, const DiagnosticList *list);

/* The member of a location that gives a place of this kind, such as "wordOffset". */
const char *place_kind_name(PlaceKind kind);

/* Reads the answer in a checked reply. It may come from a daemon of another version, so no member is taken for granted.
 * Without memory this succeeds, and gives answer_out_of_memory(). */
bool answer_read(Span reply, Answer *answer, Problem *problem);

/* The same for an object with the members of a job's result, such as the parameters of `moduleChanged`. */
bool answer_read_members(Span object, Answer *answer, Problem *problem);

#endif
