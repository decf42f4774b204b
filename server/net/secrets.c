#include "server/net/secrets.h"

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
    bool good = (!config->token_file || tokens_load(&loaded.tokens, config->token_file, problem)) &&
                load_tls(&loaded, config, problem);
    secrets_free(good ? secrets : &loaded);
    if (good)
        *secrets = loaded;
    return good;
}

void secrets_free(Secrets *secrets)
{
    tokens_free(&secrets->tokens);
    tls_context_free(secrets->tls);
    secrets->tls = NULL;
}
