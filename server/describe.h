/* What the daemon says about itself. */
#ifndef SERVER_DESCRIBE_H
#define SERVER_DESCRIBE_H

#include "server/server.h"

#include <cJSON.h>

/* The results of `initialize` and `status`. */
cJSON *describe_abilities(const Config *config);
cJSON *describe_status(const Server *server);

#endif
