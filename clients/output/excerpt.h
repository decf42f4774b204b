/* A line of source, with a caret under one of its characters. */
#ifndef CLIENTS_OUTPUT_EXCERPT_H
#define CLIENTS_OUTPUT_EXCERPT_H

#include "clients/output/style.h"

#include <stdint.h>

/* `column` counts bytes from 1, as compilers do. If it is 0, the whole statement is underlined. */
void append_excerpt(Buffer *out, const Style *style, const char *source_line, uint32_t line, uint32_t column);

/* The same column, in characters. */
uint32_t column_in_characters(const char *source_line, uint32_t column);

#endif
