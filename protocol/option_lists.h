/* The options that are lists: text in an Options, and an object or an array in JSON. */
#ifndef PROTOCOL_OPTION_LISTS_H
#define PROTOCOL_OPTION_LISTS_H

#include "protocol/json.h"

/* These read the value that was given for `name`, and append its text to `out`. An empty list appends nothing. */
bool read_values(Span object, const char *name, Buffer *out, Problem *problem);
bool read_lines(Span array, const char *name, Buffer *out, Problem *problem);

/* These take text that optimizer_check_options has accepted. */
void write_values(Buffer *out, const char *name, Span text);
void write_lines(Buffer *out, const char *name, Span text);

#endif
