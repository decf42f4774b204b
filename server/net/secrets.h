/* What the daemon holds and its workers must not: the tokens, and the TLS key. */
#ifndef SERVER_NET_SECRETS_H
#define SERVER_NET_SECRETS_H

#include "base/digest.h"
#include "protocol/tls.h"
#include "server/config/config.h"

/* All zeroes is none. */
typedef struct Secrets {
    Digest *token_hashes; /* the tokens themselves are not kept */
    size_t token_count;
    TlsContext *tls; /* or NULL */
} Secrets;

/* Reads the files that the configuration names. On failure, the secrets are left as they were. */
bool secrets_load(Secrets *secrets, const Config *config, Problem *problem);
void secrets_free(Secrets *secrets);

/* The time that this takes tells nothing about the tokens, not even their lengths. */
bool secrets_have_token(const Secrets *secrets, Span shown);

#endif
