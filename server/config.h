/* The daemon's settings, and the flags that give them. */
#ifndef SERVER_CONFIG_H
#define SERVER_CONFIG_H

#include "protocol/address.h"

#include <stddef.h>

enum {
    MAX_BATCH_LENGTH = 1024,
};

typedef enum Role {
    ROLE_DAEMON,
    ROLE_WORKER,
    ROLE_SHOW_HELP,
    ROLE_SHOW_VERSION,
} Role;

typedef struct Config {
    Role role;
    Address *addresses;
    size_t address_count;
    char *default_address; /* the text of the one address, if no flag gave any */
    bool stdio;
    size_t workers;
    size_t max_message_bytes;
    size_t drain_seconds;
} Config;

/* Call config_free whether or not this succeeds. */
bool config_read(Config *config, int argc, char **argv, Problem *problem);
void config_free(Config *config);
void config_print_help(void);

#endif
