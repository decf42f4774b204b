/* What the methods work with. The server owns it all. */
#ifndef SERVER_RPC_SERVICE_H
#define SERVER_RPC_SERVICE_H

#include "server/jobs/jobs.h"
#include "server/publish/broker.h"
#include "server/rpc/budget.h"

typedef struct Call Call;

typedef struct Service {
    uv_loop_t *loop;
    const Config *config;
    Counters *counters;
    Jobs *jobs;
    Broker *broker;
    Budget *budget;
    /* Sees to it that the call is answered. The request's text lasts only until this returns. */
    void (*dispatch)(Call *call, const RpcRequest *request);
    void (*shut_down)(void *owner);
    void *owner;
} Service;

#endif
