/* The daemon's counters, in Prometheus's text format. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include "server/server.h"

void metrics_print(Buffer *out, const Server *server);

#endif
