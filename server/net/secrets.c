#include "server/net/secrets.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "base/os/crypto.h"
#include "server/telemetry/log.h"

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

static bool add_token(Secrets *secrets, Span token, const char *path, size_t line, Problem *problem)
{
    if (!is_printable_ascii(token))
        return refuse(problem, "%s:%zu: a token is one word of printable ASCII, alone on its line", path, line);
    if (token.size > LONGEST_TOKEN)
        return refuse(problem, "%s:%zu: the token is longer than %d bytes", path, line, LONGEST_TOKEN);
    if (token.size < SHORTEST_GOOD_TOKEN)
        log_event(LOG_WARNING, "weak-token", LOG_FIELDS(LOG_TEXT("file", path), LOG_NUMBER("line", line)),
                  "%s:%zu: so short a token can be guessed; 'openssl rand -hex 32' makes a good one", path, line);
    secrets->token_hashes = reallocate(secrets->token_hashes, (secrets->token_count + 1) * sizeof(Digest));
    secrets->token_hashes[secrets->token_count++] = digest_of(token);
    return true;
}

/* Reads a token from each line that is not blank. No message quotes one. */
static bool load_tokens(Secrets *secrets, const char *path, Problem *problem)
{
    Buffer contents = {0};
    bool good = text_lines_load(path, "token file", &contents, problem);
    Span text = buffer_span(&contents);
    for (size_t line = 1; good && text.size > 0; line++) {
        Span token = span_trim(text_take_line(&text));
        good = token.size == 0 || add_token(secrets, token, path, line, problem);
    }
    if (contents.data)
        os_wipe(contents.data, contents.size);
    buffer_free(&contents);
    return good && (secrets->token_count > 0 || refuse(problem, "the token file %s is empty", path));
}

bool secrets_have_token(const Secrets *secrets, Span shown)
{
    Digest shown_hash = digest_of(shown);
    bool found = false;
    for (size_t i = 0; i < secrets->token_count; i++)
        found |= os_secrets_equal(&shown_hash, &secrets->token_hashes[i], sizeof shown_hash);
    return found;
}

static bool load_tls(Secrets *secrets, const Config *config, Problem *problem)
{
    if (!config->tls_cert && !config->tls_key)
        return true;
    if (!config->tls_cert || !config->tls_key)
        return refuse(problem, "--tls-cert and --tls-key go together");
    secrets->tls = tls_server_context(config->tls_cert, config->tls_key, problem);
    return secrets->tls != NULL;
}

bool secrets_load(Secrets *secrets, const Config *config, Problem *problem)
{
    Secrets loaded = {0};
    bool good = (!config->token_file || load_tokens(&loaded, config->token_file, problem)) &&
                load_tls(&loaded, config, problem);
    secrets_free(good ? secrets : &loaded);
    if (good)
        *secrets = loaded;
    return good;
}

void secrets_free(Secrets *secrets)
{
    free(secrets->token_hashes);
    tls_context_free(secrets->tls);
    *secrets = (Secrets){0};
}
