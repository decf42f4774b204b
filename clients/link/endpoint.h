/* A daemon to talk to, and what it takes to be let in. */
#ifndef CLIENTS_LINK_ENDPOINT_H
#define CLIENTS_LINK_ENDPOINT_H

#include "protocol/address.h"
#include "protocol/tls.h"

/* As the user gave them. Any but `build_id` may be NULL. */
typedef struct EndpointSettings {
    const char *address;  /* "auto" or an address; NULL asks $SPVOPT_SERVER, and "" means no daemon */
    const char *token;    /* NULL asks $SPVOPT_TOKEN */
    const char *tls_ca;   /* a PEM file; NULL asks $SPVOPT_TLS_CA, and then trusts what the system does */
    const char *build_id; /* the caller's own, which is what "auto" looks for */
} EndpointSettings;

/* Owns all that it points to. */
typedef struct Endpoint {
    char *text; /* of `address`; NULL if no daemon is named */
    Address address;
    char *token;         /* or NULL */
    TlsContext *tls;     /* NULL unless the address uses TLS */
    char *auto_build_id; /* for "auto", the build of the daemon that is started if none listens; otherwise NULL */
} Endpoint;

/* Call endpoint_free whether or not this succeeds. */
bool endpoint_make(Endpoint *endpoint, const EndpointSettings *settings, Problem *problem);
void endpoint_free(Endpoint *endpoint);

#endif
