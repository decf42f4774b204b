#include "clients/compile/lexer.h"

#include <ctype.h>
#include <string.h>

bool is_word_byte(char byte)
{
    return isalnum((uint8_t)byte) || byte == '_' || (uint8_t)byte >= 0x80;
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static void advance(Lexer *lexer)
{
    lexer->line_ends += is_line_end(*lexer->rest.data);
    lexer->rest = span_after(lexer->rest, span_starts_with(lexer->rest, "\r\n") ? 2 : 1);
}

static void skip_block_comment(Lexer *lexer)
{
    lexer->rest = span_after(lexer->rest, 2);
    while (lexer->rest.size > 0 && !span_starts_with(lexer->rest, "*/"))
        advance(lexer);
    if (lexer->rest.size > 0)
        lexer->rest = span_after(lexer->rest, 2);
}

static void skip_space(Lexer *lexer)
{
    bool is_in_comment = false;
    while (lexer->rest.size > 0) {
        char byte = *lexer->rest.data;
        if (byte == '\\' && lexer->rest.size > 1 && is_line_end(lexer->rest.data[1])) {
            advance(lexer);
        } else if (is_line_end(byte)) {
            is_in_comment = lexer->is_in_directive = false;
        } else if (!is_in_comment && span_starts_with(lexer->rest, "/*")) {
            skip_block_comment(lexer);
            continue;
        } else if (span_starts_with(lexer->rest, "//")) {
            is_in_comment = true;
        } else if (!is_in_comment && !isspace((uint8_t)byte)) {
            return;
        }
        advance(lexer);
    }
}

static size_t token_size(Span text)
{
    size_t size = 1;
    if (*text.data == '"') {
        while (size < text.size && text.data[size] != '"' && !is_line_end(text.data[size]))
            size++;
        return size + (size < text.size && text.data[size] == '"');
    }
    while (is_word_byte(*text.data) && size < text.size && is_word_byte(text.data[size]))
        size++;
    return size;
}

Token next_token(Lexer *lexer)
{
    skip_space(lexer);
    Span text = {lexer->rest.data, lexer->rest.size > 0 ? token_size(lexer->rest) : 0};
    lexer->rest = span_after(lexer->rest, text.size);
    lexer->is_in_directive |= span_equals(text, "#");
    return (Token){text, lexer->line_ends + 1, lexer->is_in_directive};
}

Span find_word(Span line, Span word)
{
    for (size_t start = 0; word.size > 0 && start + word.size <= line.size; start++) {
        const char *here = line.data + start;
        bool joins_left = start > 0 && is_word_byte(here[-1]) && is_word_byte(*here);
        bool joins_right =
            start + word.size < line.size && is_word_byte(here[word.size - 1]) && is_word_byte(here[word.size]);
        if (!joins_left && !joins_right && memcmp(here, word.data, word.size) == 0)
            return (Span){here, word.size};
    }
    return (Span){0};
}

bool has_tokens(Span text, const char *first, const char *second)
{
    Lexer lexer = {.rest = text};
    Span previous = {0};
    for (Span token = next_token(&lexer).text; token.size > 0; token = next_token(&lexer).text) {
        if (span_equals(previous, first) && span_equals(token, second))
            return true;
        previous = token;
    }
    return false;
}
