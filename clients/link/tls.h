/* A TLS client that works on memory, and leaves the socket to its caller.
 *
 * Loading libssl takes longer than optimizing a small shader, so it is loaded only when an address calls for it. */
#ifndef CLIENTS_LINK_TLS_H
#define CLIENTS_LINK_TLS_H

#include "base/buffer.h"
#include "base/problem.h"

/* The authorities that may vouch for a daemon. */
typedef struct TlsTrust TlsTrust;

/* With a NULL `ca_file` they are the system's. Returns NULL on failure. */
TlsTrust *tls_trust_create(const char *ca_file, Problem *problem);
void tls_trust_destroy(TlsTrust *trust);

typedef struct TlsSession TlsSession;

/* The peer must have a certificate for `host`, a name or a numeric address. Returns NULL if there is no memory. */
TlsSession *tls_session_create(const TlsTrust *trust, const char *host);
void tls_session_destroy(TlsSession *session);

typedef enum TlsState {
    TLS_SHAKING_HANDS,
    TLS_READY,
    TLS_UNTRUSTED,
    TLS_BROKEN,
} TlsState;

/* Takes what the peer sent, which is nothing at the start, and appends what that decrypts to. */
TlsState tls_receive(TlsSession *session, Span received, Buffer *plain, Problem *problem);

/* Needs TLS_READY. */
bool tls_send(TlsSession *session, Span plain);

/* Appends what the two above have left for the peer. */
void tls_take_output(TlsSession *session, Buffer *out);

#endif
