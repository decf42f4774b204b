/* What the daemon says about itself. */
#ifndef SERVER_RPC_STATUS_H
#define SERVER_RPC_STATUS_H

#include "server/worker/pool.h"

#include <cJSON.h>

/* The results of `initialize` and `status`. */
cJSON *initialize_result(const Config *config);
cJSON *status_result(const Counters *counters, const Pool *pool);

#endif
