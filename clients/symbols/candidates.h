/* Says where in the source a quoted instruction is, or that there is no telling. */
#ifndef CLIENTS_SYMBOLS_CANDIDATES_H
#define CLIENTS_SYMBOLS_CANDIDATES_H

#include "base/buffer.h"
#include "clients/symbols/catalog.h"
#include "clients/symbols/layer_messages.h"

/* Appends lines that are safe for a terminal, or none if no module has what only looks like an instruction. */
void explain_mention(Buffer *out, const Catalog *catalog, const Mention *mention);

/* Appends the line for the frame at this place in its stack. */
void append_frame(Buffer *out, size_t index, Frame frame);

#endif
