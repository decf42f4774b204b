/* --connect, --token-file and --tls-ca, for each command that can use a daemon. */
#ifndef CLIENTS_FLAGS_CONNECT_FLAGS_H
#define CLIENTS_FLAGS_CONNECT_FLAGS_H

#include "base/flags/flag.h"
#include "clients/link/endpoint.h"

/* Each is NULL if it is not given. */
typedef struct ConnectFlags {
    const char *address; /* "" means no daemon, whatever the environment says */
    const char *token_file;
    const char *tls_ca;
} ConnectFlags;

extern const Flag connect_flags[];

/* Fills in from the environment. `endpoint->text` is NULL if no daemon is named. Call endpoint_free either way. */
bool connect_flags_resolve(const ConnectFlags *flags, Endpoint *endpoint, Problem *problem);

#endif
