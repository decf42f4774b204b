/* Takes whole messages to a daemon and back: as frames on one stream, or as POSTs on several. */
#ifndef CLIENTS_LINK_CARRIER_H
#define CLIENTS_LINK_CARRIER_H

#include "clients/link/wire.h"

enum {
    NO_REQUEST = 0, /* ids start at 1 */
    LARGEST_REPLY = 1 << 30,
};

/* `id` is the request that the event belongs to, where the carrier can tell. These come only from the loop. */
typedef struct CarrierEvents {
    void *context;
    void (*received)(void *context, size_t id, Span message);
    void (*failed)(void *context, size_t id, Answer error); /* for NO_REQUEST, the carrier is of no more use */
    void (*sent)(void *context);
} CarrierEvents;

typedef struct Carrier Carrier;

struct Carrier {
    bool (*send)(Carrier *carrier, size_t id, Buffer *message); /* empties `message`, unless it lacks memory */
    void (*cancel)(Carrier *carrier, size_t id);                /* NULL if it cannot */
    size_t (*unsent_bytes)(const Carrier *carrier);
    void (*close)(Carrier *carrier); /* may be called from an event; none follows */
};

/* NULL if there is no memory. */
Carrier *stream_carrier_open(uv_loop_t *loop, const Endpoint *endpoint, CarrierEvents events);
Carrier *http_carrier_open(uv_loop_t *loop, const Endpoint *endpoint, CarrierEvents events);

#endif
