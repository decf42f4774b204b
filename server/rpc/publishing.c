/* The methods of hot reload. */
#include "server/rpc/methods.h"

#include "base/allocate.h"
#include "base/name_pattern.h"

#include <stdlib.h>
#include <string.h>

/* A name or a pattern, in its channel. */
typedef struct TopicName {
    char *channel;
    char *text;
} TopicName;

bool accepts_names(const char *channel, const char *name, Answer *refusal)
{
    if (strlen(channel) <= MAX_NAME_BYTES && strlen(name) <= MAX_NAME_BYTES)
        return true;
    *refusal = answer_limit_passed("a name, a pattern or a channel is too long", "maxNameBytes", MAX_NAME_BYTES);
    return false;
}

static void free_topic_name(TopicName *topic)
{
    free(topic->channel);
    free(topic->text);
}

/* NULL on failure. The caller frees it. */
static char *read_channel(const Params *params, Problem *problem)
{
    Span channel = param(params, "channel");
    bool has_channel = json_type(channel) != JSON_ABSENT && json_type(channel) != JSON_NULL;
    return has_channel ? json_read_string(channel, "channel", problem) : copy_string("");
}

/* On failure it answers the call. Call free_topic_name either way. */
static bool read_topic_name(Call *call, const Params *params, const char *member, TopicName *topic)
{
    Problem problem;
    topic->channel = read_channel(params, &problem);
    topic->text = json_read_string(param(params, member), member, &problem);

    Answer refusal;
    if (!topic->channel || !topic->text)
        refusal = answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    else if (!*topic->text)
        refusal = answer_error(RPC_INVALID_PARAMS, "\"%s\" is empty", member);
    else if (accepts_names(topic->channel, topic->text, &refusal))
        return true;
    call_answer(call, refusal);
    return false;
}

static void answer_with_count(Call *call, const char *name, uint64_t count)
{
    Buffer result = {0};
    json_open_object(&result, NULL);
    json_write_count(&result, name, count);
    json_close_object(&result);
    call_answer(call, answer_of_json(&result));
}

void handle_subscribe(Call *call, const Params *params)
{
    Subscriber *subscriber = &call_connection(call)->subscriber;
    TopicName topic;
    size_t matched = 0;
    if (read_topic_name(call, params, "pattern", &topic)) {
        if (subscriber_add(subscriber, topic.channel, topic.text, &matched))
            answer_with_count(call, "matched", matched);
        else
            call_answer(call, answer_limit_passed("the connection has too many subscriptions", "maxSubscriptions",
                                                  MAX_SUBSCRIPTIONS));
        subscriber_flush(subscriber);
        broker_trim(subscriber->broker);
    }
    free_topic_name(&topic);
}

static void answer_if_removed(Call *call, bool is_removed)
{
    call_answer(call, (Answer){.json = span_of(is_removed ? "{\"removed\":true}" : "{\"removed\":false}")});
}

void handle_unsubscribe(Call *call, const Params *params)
{
    Subscriber *subscriber = &call_connection(call)->subscriber;
    TopicName topic;
    if (read_topic_name(call, params, "pattern", &topic))
        answer_if_removed(call, subscriber_remove(subscriber, topic.channel, topic.text));
    free_topic_name(&topic);
}

void handle_subscriptions(Call *call, const Params *params)
{
    Problem problem;
    char *channel = read_channel(params, &problem);
    if (!channel) {
        call_answer(call, answer_error(RPC_INVALID_PARAMS, "%s", problem.text));
        return;
    }
    Buffer result = {0};
    json_open_object(&result, NULL);
    json_write_subscriptions(&result, call_service(call)->broker, channel);
    json_close_object(&result);
    call_answer(call, answer_of_json(&result));
    free(channel);
}

static bool is_severity(Span value)
{
    return json_string_equals(value, "error") || json_string_equals(value, "warning") ||
           json_string_equals(value, "remark");
}

static bool copy_diagnostic(Buffer *out, Span diagnostic)
{
    Span severity = json_member(diagnostic, "severity");
    Span code = json_member(diagnostic, "code");
    if (json_type(json_member(diagnostic, "message")) != JSON_STRING || (severity.data && !is_severity(severity)) ||
        (code.data && json_type(code) != JSON_STRING))
        return false;
    buffer_append_text(out, out->size > 1 ? ",{" : "{");
    buffer_append_text(out, severity.data ? "" : "\"severity\":\"error\",");
    buffer_append_text(out, code.data ? "" : "\"code\":\"compile-error\",");
    buffer_append(out, span_after(diagnostic, 1));
    return true;
}

static bool copy_diagnostics(Buffer *out, Span array)
{
    buffer_append_text(out, "[");
    Span diagnostic;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &diagnostic);) {
        if (!copy_diagnostic(out, diagnostic))
            return false;
    }
    buffer_append_text(out, "]");
    /* A subscriber may be framed by lines where the publisher was not. In JSON a raw line end can only be space. */
    for (size_t i = 0; i < out->size; i++) {
        if (out->data[i] == '\n' || out->data[i] == '\r')
            out->data[i] = ' ';
    }
    return json_type(array) == JSON_ARRAY;
}

static void publish_failure(Broker *broker, Call *call, const TopicName *topic, Span given)
{
    Buffer diagnostics = {0};
    if (given.size > MAX_DIAGNOSTICS_BYTES) {
        call_answer(call,
                    answer_limit_passed("the diagnostics are too long", "maxDiagnosticsBytes", MAX_DIAGNOSTICS_BYTES));
    } else if (!copy_diagnostics(&diagnostics, given)) {
        call_answer(call, answer_error(RPC_INVALID_PARAMS,
                                       "\"diagnostics\" must be an array of objects, each with a \"message\"; a "
                                       "\"severity\" is error, warning or remark, and a \"code\" is a string"));
    } else {
        Ticket ticket = broker_take_ticket(broker, topic->channel, topic->text);
        uint64_t revision = ticket.topic->revision + 1;
        broker_publish_failure(broker, ticket, &diagnostics);
        answer_with_count(call, "revision", revision);
    }
    buffer_free(&diagnostics);
}

void handle_publish_failure(Call *call, const Params *params)
{
    TopicName topic;
    if (read_topic_name(call, params, "name", &topic))
        publish_failure(call_service(call)->broker, call, &topic, param(params, "diagnostics"));
    free_topic_name(&topic);
}

void handle_unpublish(Call *call, const Params *params)
{
    Broker *broker = call_service(call)->broker;
    TopicName topic;
    if (read_topic_name(call, params, "name", &topic)) {
        Ticket ticket = broker_take_ticket(broker, topic.channel, topic.text);
        bool is_removed = topic_is_published(ticket.topic);
        if (is_removed || ticket.topic->open_tickets > 1)
            broker_publish_deletion(broker, ticket);
        else
            broker_return_ticket(broker, ticket);
        answer_if_removed(call, is_removed);
    }
    free_topic_name(&topic);
}
