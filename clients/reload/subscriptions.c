#include "clients/reload/subscriptions.h"

#include "base/allocate.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_WAIT_MS = 250, /* then builds go on in the order of the last answer */
    FRESH_MS = 250,
};

static size_t pattern_count(const Subscriptions *subscriptions)
{
    return subscriptions->patterns.size / sizeof(NamePattern *);
}

static NamePattern *pattern_at(const Subscriptions *subscriptions, size_t index)
{
    return ((NamePattern *const *)subscriptions->patterns.data)[index];
}

void subscriptions_free(Subscriptions *subscriptions)
{
    for (size_t i = 0; i < pattern_count(subscriptions); i++)
        free(pattern_at(subscriptions, i));
    buffer_free(&subscriptions->patterns);
    string_list_free(&subscriptions->names);
    free(subscriptions->answer);
    subscriptions->answer = NULL;
}

static void take_answer(Subscriptions *subscriptions, Span result)
{
    subscriptions_free(subscriptions);
    subscriptions->answer = copy_span(result);
    subscriptions->generation++;
    MemoryRegion memory = {0};
    Span value;
    for (JsonCursor items = json_enter(json_member(result, "patterns")); json_next_element(&items, &value);) {
        const char *text = json_text(value, &memory);
        if (text && !strchr(text, '*')) {
            string_list_add(&subscriptions->names, copy_string(text));
        } else if (text && strlen(text) <= MAX_NAME_BYTES) {
            NamePattern *pattern = name_pattern_compile(text);
            buffer_append(&subscriptions->patterns, (Span){(const char *)&pattern, sizeof(NamePattern *)});
        }
    }
    region_free(&memory);
    string_list_sort(&subscriptions->names);
}

/* After an error, as from a daemon that lacks the method, the last answer stands. */
static void on_answered(void *context, Answer answer)
{
    Subscriptions *subscriptions = context;
    subscriptions->is_asking = false;
    if (answer.code == RPC_OK && answer.json.data &&
        !(subscriptions->answer && span_equals(answer.json, subscriptions->answer)))
        take_answer(subscriptions, answer.json);
    answer_free(&answer);
    if (subscriptions->builder->compilers) /* or it is being closed */
        subscriptions->answered(subscriptions->context);
}

static void print_params(void *context, Buffer *out)
{
    const Subscriptions *subscriptions = context;
    json_open_object(out, NULL);
    json_write_text(out, "channel", subscriptions->builder->settings->channel);
    json_close_object(out);
}

void subscriptions_ask(Subscriptions *subscriptions)
{
    Builder *builder = subscriptions->builder;
    if (!builder->client || builder->daemon_fault != RPC_OK || subscriptions->is_asking)
        return;
    subscriptions->is_asking = true;
    subscriptions->asked_at = uv_now(builder->loop);
    subscriptions->call = (RpcCall){"subscriptions", print_params, on_answered, .context = subscriptions};
    rpc_client_call(builder->client, &subscriptions->call);
}

void subscriptions_refresh(Subscriptions *subscriptions)
{
    if (uv_now(subscriptions->builder->loop) - subscriptions->asked_at >= FRESH_MS)
        subscriptions_ask(subscriptions);
}

uint64_t subscriptions_delay(const Subscriptions *subscriptions)
{
    uint64_t waited = uv_now(subscriptions->builder->loop) - subscriptions->asked_at;
    return subscriptions->is_asking && waited < LONGEST_WAIT_MS ? LONGEST_WAIT_MS - waited : 0;
}

Urgency urgency_of(const Subscriptions *subscriptions, const char *name)
{
    if (sorted_list_has(&subscriptions->names, name))
        return URGENCY_NAMED;
    for (size_t i = 0; i < pattern_count(subscriptions); i++) {
        if (name_pattern_matches(pattern_at(subscriptions, i), name))
            return URGENCY_MATCHED;
    }
    return URGENCY_NONE;
}
