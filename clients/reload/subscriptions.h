/* What engines have subscribed to on the daemon, so that a save can build those variants first. */
#ifndef CLIENTS_RELOAD_SUBSCRIPTIONS_H
#define CLIENTS_RELOAD_SUBSCRIPTIONS_H

#include "base/name_pattern.h"
#include "clients/compile/builder.h"

/* The lowest goes first. An engine that names a variant is using it, and one with a pattern only may be. */
typedef enum Urgency {
    URGENCY_NAMED,
    URGENCY_MATCHED,
    URGENCY_NONE,
} Urgency;

/* Set the first three, and zero the rest. It must outlast the builder's client. */
typedef struct Subscriptions {
    Builder *builder;
    void *context;
    void (*answered)(void *context);

    uint64_t generation; /* grows when they change */
    char *answer;        /* the last, to tell whether they have */
    StringList names;    /* sorted */
    Buffer patterns;     /* of NamePattern pointers */
    RpcCall call;
    bool is_asking;
    uint64_t asked_at; /* by the loop's clock */
} Subscriptions;

/* Asks the daemon, if there is one. The second does so only if the last answer is getting old. */
void subscriptions_ask(Subscriptions *subscriptions);
void subscriptions_refresh(Subscriptions *subscriptions);

/* The milliseconds for which builds should still wait for the answer. */
uint64_t subscriptions_delay(const Subscriptions *subscriptions);

Urgency urgency_of(const Subscriptions *subscriptions, const char *name);

void subscriptions_free(Subscriptions *subscriptions);

#endif
