/* Cuts GLSL, HLSL or Slang into tokens, well enough to find includes and functions. Nothing is preprocessed. */
#ifndef CLIENTS_COMPILE_LEXER_H
#define CLIENTS_COMPILE_LEXER_H

#include "base/buffer.h"

#include <stdint.h>

/* A word or number, a string with its quotes, or one other byte. `text` is empty at the end. */
typedef struct Token {
    Span text;
    uint32_t line; /* from 1 */
    bool is_in_directive;
} Token;

/* Set `rest`, and zero the others. A copy can be used to look ahead. */
typedef struct Lexer {
    Span rest;
    uint32_t line_ends;
    bool is_in_directive;
} Lexer;

Token next_token(Lexer *lexer);

/* Whether `first` is anywhere followed by `second`. */
bool has_tokens(Span text, const char *first, const char *second);

bool is_word_byte(char byte);

/* The first place where `word` stands in `line` and is not part of a longer word. Absent if there is none. */
Span find_word(Span line, Span word);

#endif
