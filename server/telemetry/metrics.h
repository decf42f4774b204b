/* The daemon's counters as users see them. One table gives each its name in both forms. */
#ifndef SERVER_TELEMETRY_METRICS_H
#define SERVER_TELEMETRY_METRICS_H

#include "base/buffer.h"
#include "server/telemetry/counters.h"

/* In Prometheus's text format. */
void metrics_print(Buffer *out, const Counters *counters);

/* As members of the result of `status`. `worker_pids` is the text of further members of `workers`. */
void metrics_write_status(Buffer *out, const Counters *counters, Span worker_pids);

void histogram_add(Histogram *histogram, uint64_t microseconds);

#endif
