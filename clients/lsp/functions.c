/* Finds where a source defines functions. Debug info would do, but glslang 12 puts each on line 0, and a function that
 * nothing calls is in no module. */
#include "clients/lsp/costs.h"

static Token next_code_token(Lexer *lexer)
{
    Token token = next_token(lexer);
    while (token.text.size > 0 && token.is_in_directive)
        token = next_token(lexer);
    return token;
}

/* After an opening bracket, gives the one that closes it, or the end. */
static Token skip_brackets(Lexer *lexer, const char *opening, const char *closing)
{
    for (size_t depth = 1;;) {
        Token token = next_code_token(lexer);
        depth += span_equals(token.text, opening);
        depth -= span_equals(token.text, closing);
        if (depth == 0 || token.text.size == 0)
            return token;
    }
}

/* After the parameters. HLSL may put a semantic before the body. */
static bool enter_body(Lexer *lexer)
{
    Lexer ahead = *lexer;
    Token token = next_code_token(&ahead);
    if (span_equals(token.text, ":")) {
        next_code_token(&ahead);
        token = next_code_token(&ahead);
    }
    if (span_equals(token.text, "{"))
        *lexer = ahead;
    return span_equals(token.text, "{");
}

/* Bodies are skipped whole, so `if (...) {` is never met. Structs are entered, for their methods. */
bool next_function(Lexer *lexer, SourceFunction *function)
{
    Token before_name = {0};
    Token name = {0};
    for (Token token = next_code_token(lexer); token.text.size > 0; token = next_code_token(lexer)) {
        if (span_equals(token.text, "(")) {
            skip_brackets(lexer, "(", ")");
            /* `cbuffer B : register(b0) {` is no function. */
            bool is_named = name.text.size > 0 && is_word_byte(*name.text.data) && !span_equals(before_name.text, ":");
            if (enter_body(lexer)) {
                *function = (SourceFunction){name, skip_brackets(lexer, "{", "}").line};
                if (is_named)
                    return true;
            }
        }
        before_name = name;
        name = token;
    }
    return false;
}
