/* Where a daemon listens: unix:PATH or on Windows pipe:NAME, or tcp://, tls://, http:// or https:// with HOST:PORT. */
#ifndef PROTOCOL_ADDRESS_H
#define PROTOCOL_ADDRESS_H

#include "base/buffer.h"
#include "base/problem.h"

#include <stdint.h>

enum {
    MAX_HOST_LENGTH = 253, /* DNS's limit */
};

typedef enum Scheme {
    SCHEME_LOCAL,
    SCHEME_TCP,
    SCHEME_TLS,
    SCHEME_HTTP,
    SCHEME_HTTPS,
} Scheme;

/* `text` and `path` point into what was parsed. */
typedef struct Address {
    const char *text;
    Scheme scheme;
    const char *path;               /* of a socket, or a pipe's name; otherwise NULL */
    char host[MAX_HOST_LENGTH + 1]; /* a name or a numeric address, without IPv6's brackets */
    uint16_t port;                  /* 0 asks a listener for a free one */
} Address;

/* An HTTP address may leave out its usual port, and may end with "/" or "/rpc". */
bool address_parse(const char *text, Address *address, Problem *problem);

bool address_is_network(const Address *address);
bool address_uses_tls(const Address *address);
bool address_uses_http(const Address *address);

/* Appends "HOST:PORT", as in a Host header. */
void address_print_authority(Buffer *out, const Address *address);

/* The whole address. The caller frees it. */
char *address_format(const Address *address);

#endif
