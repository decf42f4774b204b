#include "protocol/redis/redis_url.h"

#include "base/allocate.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_PORT = 6379,
};

static bool skip(const char **text, const char *prefix)
{
    bool is_there = has_prefix(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

/* Decodes %XX, and gives NULL for no text. */
static char *decode(const char *start, const char *end)
{
    if (start >= end)
        return NULL;
    char *text = allocate((size_t)(end - start) + 1);
    for (char *out = text; start < end; out++) {
        bool is_escape =
            *start == '%' && end - start >= 3 && isxdigit((uint8_t)start[1]) && isxdigit((uint8_t)start[2]);
        *out = *start;
        if (is_escape)
            *out = (char)strtol((char[]){start[1], start[2], '\0'}, NULL, 16);
        start += is_escape ? 3 : 1;
    }
    return text;
}

static void read_credentials(const char **text, RedisUrl *url)
{
    const char *end = strrchr(*text, '@');
    if (!end)
        return;
    const char *colon = memchr(*text, ':', (size_t)(end - *text));
    url->user = colon ? decode(*text, colon) : NULL;
    url->password = decode(colon ? colon + 1 : *text, end);
    *text = end + 1;
}

static bool read_place(const char *text, RedisUrl *url, Problem *problem)
{
    bool is_bracketed = skip(&text, "[");
    const char *end = text + strcspn(text, is_bracketed ? "]" : ":/");
    url->host = decode(text, end);
    if (!url->host || (is_bracketed && !skip(&end, "]")))
        return refuse(problem, "the Redis URL has no host");

    size_t number = USUAL_PORT;
    if (skip(&end, ":") &&
        (!span_to_size((Span){end, strcspn(end, "/")}, &number) || number == 0 || number > UINT16_MAX))
        return refuse(problem, "the Redis URL's port must be a number from 1 to 65535");
    url->port = (int)number;

    end += strcspn(end, "/");
    if (!skip(&end, "/") || !*end)
        return true;
    url->database = copy_string(end);
    return span_to_size(span_of(end), &number) || refuse(problem, "the Redis URL's database must be a number");
}

bool redis_url_parse(const char *text, RedisUrl *url, Problem *problem)
{
    *url = (RedisUrl){0};
    if (skip(&text, "unix://") || skip(&text, "unix:")) {
        url->path = copy_string(text);
        return *text || refuse(problem, "the Redis URL has no path");
    }
    if (skip(&text, "rediss://") || skip(&text, "valkeys://"))
        return refuse(problem, "Redis over TLS is not supported; reach it through a local tunnel, with redis://");
    if (!skip(&text, "redis://") && !skip(&text, "valkey://"))
        return refuse(problem, "the Redis URL must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE] or unix:PATH");
    read_credentials(&text, url);
    return read_place(text, url, problem);
}

void redis_url_free(RedisUrl *url)
{
    free(url->host);
    free(url->path);
    free(url->user);
    free(url->password);
    free(url->database);
}
