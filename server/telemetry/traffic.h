/* What the daemon counts about its peers. */
#ifndef SERVER_TELEMETRY_TRAFFIC_H
#define SERVER_TELEMETRY_TRAFFIC_H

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

typedef struct Traffic {
    uint64_t connections;
    uint64_t received_bytes;
    uint64_t sent_bytes;
    uint64_t refusals[REFUSAL_COUNT];

    uint64_t minute_began_at;
    size_t logged_in_minute;
} Traffic;

/* Counts every refusal, but logs only so many a minute, or anyone who can connect could fill the disk. */
void traffic_note_refusal(Traffic *traffic, Refusal refusal, const char *peer, const char *cause, uint64_t now_ms);

#endif
