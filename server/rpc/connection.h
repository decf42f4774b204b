/* One client, as calls see it: where its replies go, and how much it makes the daemon hold. A stream has one for as
 * long as it lasts. HTTP has one for each POST, because a proxy sends many clients' requests down one socket. */
#ifndef SERVER_RPC_CONNECTION_H
#define SERVER_RPC_CONNECTION_H

#include "server/jobs/jobs.h"
#include "server/publish/broker.h"
#include "server/publish/subscriber.h"
#include "server/rpc/budget.h"

/* What the methods work with. The server owns it all. */
typedef struct Service {
    uv_loop_t *loop;
    const Config *config;
    Counters *counters;
    Jobs *jobs;
    Broker *broker;
    Budget *budget;
    void (*shut_down)(void *owner);
    void *owner;
} Service;

typedef enum ConnectionKind {
    CONNECTION_LOCAL,   /* on a Unix socket or stdio: trusted with everything, `shutdown` included */
    CONNECTION_NETWORK, /* on TCP or TLS, and has shown the token */
    CONNECTION_POST,    /* one HTTP POST with the token. It gets one message at most, and cannot subscribe */
} ConnectionKind;

typedef struct Connection {
    const Service *service;
    ConnectionKind kind;
    Sender sender; /* its owner is NULL once the client has gone */
    void (*call_closed)(void *owner);
    size_t open_calls; /* a batch, and a message that is being parsed, count as one more each */
    size_t held_bytes; /* by those */
    bool is_parsing;   /* a large message, on a thread */
    LinkedList requests;
    ClientQueue queues[PRIORITY_COUNT];
    Subscriber subscriber;
} Connection;

Connection *connection_open(const Service *service, ConnectionKind kind, Sender sender,
                            void (*call_closed)(void *owner));

/* Nothing more is sent. It stays in memory until its last call is over. */
void connection_close(Connection *connection);

bool connection_is_open(const Connection *connection);

/* Empties the two, which make one message. */
void connection_send(Connection *connection, Buffer *head, Buffer *body);

/* Count memory that is kept for calls, against the connection and against the daemon's budget. */
void connection_hold_bytes(Connection *connection, size_t count);
void connection_release_bytes(Connection *connection, size_t count);

/* Ends a call that was counted in `open_calls`. It may free the connection. */
void connection_end_call(Connection *connection);

#endif
