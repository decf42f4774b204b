/* The server's side of TLS, through OpenSSL. It turns bytes into bytes, and never touches a socket. */
#ifndef SERVER_NET_TLS_H
#define SERVER_NET_TLS_H

#include "base/buffer.h"
#include "base/problem.h"

typedef struct ssl_ctx_st TlsIdentity;
typedef struct Tls Tls;

/* NULL on failure. Sessions that use an identity keep it alive after it is freed. */
TlsIdentity *tls_identity_load(const char *certificate_path, const char *key_path, Problem *problem);
void tls_identity_free(TlsIdentity *identity);

/* NULL if there is no memory. */
Tls *tls_create(TlsIdentity *identity);
void tls_free(Tls *tls);

typedef enum TlsStatus {
    TLS_DATA,
    TLS_NEEDS_INPUT,
    TLS_ENDED,
    TLS_FAILED,
} TlsStatus;

/* Takes bytes from the wire. A failure shows in the next tls_read. */
void tls_feed(Tls *tls, Span encrypted);
TlsStatus tls_read(Tls *tls, char *room, size_t size, size_t *count);

/* Why the session failed, or NULL if it has not. */
const char *tls_fault(const Tls *tls);

/* Each appends bytes for the wire: the parts encrypted, what tls_read wants said (the handshake, an alert), and the
 * notice that nothing more will be written. A failure sets `wire->failed`. */
void tls_write(Tls *tls, const Buffer *parts, size_t count, Buffer *wire);
void tls_take_output(Tls *tls, Buffer *wire);
void tls_end_writing(Tls *tls, Buffer *wire);

#endif
