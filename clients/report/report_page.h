/* The page of `spvopt report`: its data as JSON, inside page.css and page.js. */
#ifndef CLIENTS_REPORT_REPORT_PAGE_H
#define CLIENTS_REPORT_REPORT_PAGE_H

#include "base/buffer.h"

typedef enum Side {
    SIDE_INPUT,  /* brings the source text */
    SIDE_OUTPUT, /* brings the variables */
} Side;

/* Writes the member "before" or "after", which is null if the module cannot be taken apart. */
void report_write_module(Buffer *data, Span module, Side side);

void report_render(Buffer *out, const Buffer *data);

#endif
