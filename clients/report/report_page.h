/* The page of `spvopt report`: its data as JSON, inside the style and script of report_page/. */
#ifndef CLIENTS_REPORT_REPORT_PAGE_H
#define CLIENTS_REPORT_REPORT_PAGE_H

#include "base/buffer.h"
#include "opt/optimize.h"

#include <cJSON.h>

typedef enum Side {
    SIDE_INPUT,  /* brings the source text */
    SIDE_OUTPUT, /* brings the variables */
} Side;

/* JSON's null if the module cannot be taken apart. */
cJSON *report_module_to_json(Span module, Side side);

void report_render(Buffer *out, const cJSON *data);

#endif
