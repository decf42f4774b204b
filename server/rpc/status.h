/* What the daemon says about itself. */
#ifndef SERVER_RPC_STATUS_H
#define SERVER_RPC_STATUS_H

#include "server/worker/pool.h"

Answer initialize_answer(const Config *config);
Answer status_answer(const Counters *counters, const Pool *pool);

#endif
