/* A file's text as a module embeds it, by line. */
#ifndef DEBUGINFO_QUERY_SOURCE_TEXT_H
#define DEBUGINFO_QUERY_SOURCE_TEXT_H

#include "spirv/job/text.h"

/* All zeroes is empty. */
typedef struct SourceText {
    Text text;
    Words line_starts;
} SourceText;

/* `piece` may be NULL. */
void source_text_append(Arena *arena, SourceText *source, const char *piece);

/* Call it after the last piece. */
void source_text_index(Arena *arena, SourceText *source);

/* Lines count from 1. NULL if there is no such line, or if it is too long to show. */
const char *source_text_line(Arena *arena, const SourceText *source, uint32_t line);

#endif
