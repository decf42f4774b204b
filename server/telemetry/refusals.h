/* The peers that the daemon has turned away or cut off. */
#ifndef SERVER_TELEMETRY_REFUSALS_H
#define SERVER_TELEMETRY_REFUSALS_H

#include <stddef.h>
#include <stdint.h>

typedef enum Refusal {
    REFUSAL_TOKEN,
    REFUSAL_TOKEN_TIME,
    REFUSAL_FULL,
    REFUSAL_IDLE,
    REFUSAL_STALLED,
    REFUSAL_HTTP,
    REFUSAL_TLS,
    REFUSAL_IO,
    REFUSAL_COUNT,
} Refusal;

extern const char *const refusal_names[REFUSAL_COUNT];

typedef struct Refusals {
    uint64_t counts[REFUSAL_COUNT];
    uint64_t minute_began_at;
    size_t logged_in_minute;
} Refusals;

/* Counts every refusal, but logs only so many a minute, or anyone who can connect could fill the disk. */
void refusals_note(Refusals *refusals, Refusal refusal, const char *peer, const char *cause, uint64_t now_ms);

#endif
