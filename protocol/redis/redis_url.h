/* Where Redis is: redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], the same with valkey://, or unix:PATH. */
#ifndef PROTOCOL_REDIS_REDIS_URL_H
#define PROTOCOL_REDIS_REDIS_URL_H

#include "base/problem.h"

/* A text that was not given is NULL. */
typedef struct RedisUrl {
    char *host;
    int port;
    char *path; /* instead of those two */
    char *user;
    char *password;
    char *database;
} RedisUrl;

/* Call redis_url_free whether or not this succeeds. A problem quotes nothing, since the text may hold a password. */
bool redis_url_parse(const char *text, RedisUrl *url, Problem *problem);
void redis_url_free(RedisUrl *url);

#endif
