/* Diagnostics in the protocol's form. */
#ifndef PROTOCOL_DIAGNOSTICS_H
#define PROTOCOL_DIAGNOSTICS_H

#include "opt/optimize.h"
#include "protocol/json.h"

const char *severity_name(Severity severity);

/* Adds the member "diagnostics". */
void json_add_diagnostics(cJSON *object, const Result *result);

/* Adds the member "warnings": the codes whose level can be set. */
void json_add_warning_codes(cJSON *object);

#endif
