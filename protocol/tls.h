/* TLS for both ends, through OpenSSL. It turns bytes into bytes, and never touches a socket. */
#ifndef PROTOCOL_TLS_H
#define PROTOCOL_TLS_H

#include "base/buffer.h"
#include "base/problem.h"

/* A server's certificate and key, or the authorities that a client trusts. */
typedef struct ssl_ctx_st TlsContext;
typedef struct Tls Tls;

/* NULL on failure. With a NULL `ca_file`, the authorities are the system's. */
TlsContext *tls_server_context(const char *certificate_path, const char *key_path, Problem *problem);
TlsContext *tls_client_context(const char *ca_file, Problem *problem);

/* Sessions that use it keep it alive. */
void tls_context_free(TlsContext *context);

/* NULL if there is no memory. The server must have a certificate for `host`, a name or a numeric address. */
Tls *tls_accept(TlsContext *context);
Tls *tls_connect(TlsContext *context, const char *host);
void tls_free(Tls *tls);

typedef enum TlsStatus {
    TLS_DATA,
    TLS_NEEDS_INPUT,
    TLS_ENDED,
    TLS_UNTRUSTED, /* only for a client */
    TLS_FAILED,
} TlsStatus;

/* Takes bytes from the socket. A failure shows in the next tls_read, which also carries on the handshake. */
void tls_feed(Tls *tls, Span encrypted);
TlsStatus tls_read(Tls *tls, char *room, size_t size, size_t *count);

bool tls_awaits_first_bytes(const Tls *tls);
bool tls_is_established(const Tls *tls);

/* Why the session failed, or NULL if it has not. */
const char *tls_fault(const Tls *tls);

/* Each gives bytes for the socket: the parts encrypted, which it empties; what tls_read wants said (the handshake, an
 * alert); and the notice that nothing more will be written. A failure sets the buffer's `failed`. */
Buffer tls_write(Tls *tls, Buffer *parts, size_t count);
Buffer tls_take_output(Tls *tls);
Buffer tls_end_writing(Tls *tls);

#endif
