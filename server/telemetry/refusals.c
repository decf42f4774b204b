#include "server/telemetry/refusals.h"

#include "server/telemetry/log.h"

enum {
    MINUTE_MS = 60 * 1000,
    LINES_A_MINUTE = 60,
};

const char *const refusal_names[REFUSAL_COUNT] = {
    [REFUSAL_TOKEN] = "token", [REFUSAL_TOKEN_TIME] = "token-time",
    [REFUSAL_FULL] = "full",   [REFUSAL_IDLE] = "idle",
    [REFUSAL_HTTP] = "http",   [REFUSAL_TLS] = "tls",
    [REFUSAL_IO] = "io",       [REFUSAL_STALLED] = "stalled",
};

void refusals_note(Refusals *refusals, Refusal refusal, const char *peer, const char *cause, uint64_t now_ms)
{
    refusals->counts[refusal]++;
    if (refusals->logged_in_minute == 0 || now_ms - refusals->minute_began_at >= MINUTE_MS) {
        refusals->minute_began_at = now_ms;
        refusals->logged_in_minute = 0;
    }
    if (refusals->logged_in_minute == LINES_A_MINUTE)
        return;
    log_event(refusal == REFUSAL_IDLE ? LOG_INFO : LOG_WARNING, "refused",
              LOG_FIELDS(LOG_TEXT("peer", peer), LOG_TEXT("reason", refusal_names[refusal])), "dropping %s: %s", peer,
              cause);
    if (++refusals->logged_in_minute == LINES_A_MINUTE)
        log_event(LOG_WARNING, "refusals-muted", NULL, "further refusals in this minute are counted, but not logged");
}
