/* What the daemon holds and its workers must not: the tokens, and the TLS key. */
#ifndef SERVER_NET_SECRETS_H
#define SERVER_NET_SECRETS_H

#include "protocol/tls.h"
#include "server/config/config.h"
#include "server/net/tokens.h"

/* All zeroes is none. */
typedef struct Secrets {
    Tokens tokens;
    TlsContext *tls; /* or NULL */
} Secrets;

/* Reads the files that the configuration names. On failure, the secrets are left as they were. */
bool secrets_load(Secrets *secrets, const Config *config, Problem *problem);
void secrets_free(Secrets *secrets);

#endif
