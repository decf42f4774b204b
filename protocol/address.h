/* Where a daemon listens. */
#ifndef PROTOCOL_ADDRESS_H
#define PROTOCOL_ADDRESS_H

#include "protocol/problem.h"

/* Both point into the text that was parsed. */
typedef struct Address {
    const char *text; /* "unix:PATH" */
    const char *path;
} Address;

bool address_parse(const char *text, Address *address, Problem *problem);

#endif
