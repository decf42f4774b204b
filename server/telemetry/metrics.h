/* The daemon's counters, in Prometheus's text format. */
#ifndef SERVER_TELEMETRY_METRICS_H
#define SERVER_TELEMETRY_METRICS_H

#include "server/server.h"

void metrics_print(Buffer *out, const Server *server);

#endif
