#include "server/net/tokens.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "server/telemetry/log.h"

#include <openssl/crypto.h>
#include <stdlib.h>

enum {
    SHORTEST_GOOD_TOKEN = 16,
    LONGEST_TOKEN = 1024,
};

/* It has to fit in an HTTP header as it is. */
static bool is_printable_ascii(Span token)
{
    for (size_t i = 0; i < token.size; i++) {
        if ((uint8_t)token.data[i] <= ' ' || (uint8_t)token.data[i] > '~')
            return false;
    }
    return true;
}

static bool add_token(Tokens *tokens, Span token, const char *path, size_t line, Problem *problem)
{
    if (!is_printable_ascii(token))
        return refuse(problem, "%s:%zu: a token is one word of printable ASCII, alone on its line", path, line);
    if (token.size > LONGEST_TOKEN)
        return refuse(problem, "%s:%zu: the token is longer than %d bytes", path, line, LONGEST_TOKEN);
    if (token.size < SHORTEST_GOOD_TOKEN)
        log_event(LOG_WARNING, "weak-token", LOG_FIELDS(LOG_TEXT("file", path), LOG_NUMBER("line", line)),
                  "%s:%zu: so short a token can be guessed; 'openssl rand -hex 32' makes a good one", path, line);
    tokens->hashes = reallocate(tokens->hashes, (tokens->count + 1) * sizeof(Digest));
    tokens->hashes[tokens->count++] = digest_of(token);
    return true;
}

bool tokens_load(Tokens *tokens, const char *path, Problem *problem)
{
    Buffer contents = {0};
    bool good = text_lines_load(path, "token file", &contents, problem);
    Span text = buffer_span(&contents);
    for (size_t line = 1; good && text.size > 0; line++) {
        Span token = span_trim(text_take_line(&text));
        good = token.size == 0 || add_token(tokens, token, path, line, problem);
    }
    if (contents.data)
        OPENSSL_cleanse(contents.data, contents.size);
    buffer_free(&contents);
    return good && (tokens->count > 0 || refuse(problem, "the token file %s is empty", path));
}

bool tokens_include(const Tokens *tokens, Span shown)
{
    Digest shown_hash = digest_of(shown);
    bool found = false;
    for (size_t i = 0; i < tokens->count; i++)
        found |= CRYPTO_memcmp(&shown_hash, &tokens->hashes[i], sizeof shown_hash) == 0;
    return found;
}

void tokens_free(Tokens *tokens)
{
    free(tokens->hashes);
    *tokens = (Tokens){0};
}
