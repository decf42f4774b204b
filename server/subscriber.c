#include "server/subscriber.h"

#include "protocol/memory.h"
#include "server/connection.h"
#include "server/name_pattern.h"

#include <stdlib.h>
#include <string.h>

typedef struct Subscription {
    Link link;
    char *channel;
    char *text;
    NamePattern *pattern;
} Subscription;

/* Between one topic and one subscriber. */
typedef struct Delivery {
    Topic *topic;
    Subscriber *subscriber;
    Link in_topic;
    Link in_subscriber;
    Link in_due;
    size_t matches;  /* of the subscriber's subscriptions */
    Digest module;   /* the last one sent, or all zeroes */
    Digest its_code; /* the digest of that one's codeHash */
} Delivery;

static bool covers(const Subscription *subscription, const Topic *topic)
{
    return strcmp(subscription->channel, topic->channel) == 0 &&
           name_pattern_matches(subscription->pattern, topic->name);
}

static void mark_due(Delivery *delivery)
{
    if (delivery->topic->newest_arrival > 0 && !delivery->in_due.chain)
        chain_append(&delivery->subscriber->due, &delivery->in_due, delivery);
}

static void add_match(Subscriber *subscriber, Topic *topic)
{
    for_each_in_chain(Delivery, delivery, &topic->deliveries, in_topic) {
        if (delivery->subscriber == subscriber) {
            delivery->matches++;
            return;
        }
    }
    Delivery *delivery = allocate(sizeof *delivery);
    *delivery = (Delivery){.topic = topic, .subscriber = subscriber, .matches = 1};
    chain_append(&topic->deliveries, &delivery->in_topic, delivery);
    chain_append(&subscriber->deliveries, &delivery->in_subscriber, delivery);
    subscriber->board->counters->published_bytes += sizeof *delivery;
    mark_due(delivery);
}

static void free_delivery(Delivery *delivery)
{
    delivery->subscriber->board->counters->published_bytes -= sizeof *delivery;
    chain_leave(&delivery->in_topic);
    chain_leave(&delivery->in_subscriber);
    chain_leave(&delivery->in_due);
    free(delivery);
}

static Subscription *find_subscription(const Subscriber *subscriber, const char *channel, const char *text)
{
    for_each_in_chain(Subscription, subscription, &subscriber->subscriptions, link) {
        if (strcmp(subscription->channel, channel) == 0 && strcmp(subscription->text, text) == 0)
            return subscription;
    }
    return NULL;
}

static Subscription *add_subscription(Subscriber *subscriber, const char *channel, const char *text)
{
    Subscription *subscription = allocate(sizeof *subscription);
    *subscription = (Subscription){
        .channel = copy_string(channel),
        .text = copy_string(text),
        .pattern = name_pattern_compile(text),
    };
    chain_append(&subscriber->subscriptions, &subscription->link, subscription);
    chain_append(&subscriber->board->subscribers, &subscriber->in_board, subscriber);
    subscriber->board->counters->subscriptions++;
    subscriber->connection->subscribed = true;
    return subscription;
}

static void free_subscription(Subscriber *subscriber, Subscription *subscription)
{
    chain_leave(&subscription->link);
    free(subscription->channel);
    free(subscription->text);
    free(subscription->pattern);
    free(subscription);
    subscriber->board->counters->subscriptions--;
    if (subscriber->subscriptions.length == 0) {
        chain_leave(&subscriber->in_board);
        subscriber->connection->subscribed = false;
    }
}

bool subscriber_add(Subscriber *subscriber, const char *channel, const char *pattern, size_t *matched)
{
    const Subscription *subscription = find_subscription(subscriber, channel, pattern);
    bool is_new = !subscription;
    if (is_new && subscriber->subscriptions.length == MAX_SUBSCRIPTIONS)
        return false;
    if (is_new)
        subscription = add_subscription(subscriber, channel, pattern);
    *matched = 0;
    for_each_in_chain(Topic, topic, &subscriber->board->topics, in_board) {
        if (!covers(subscription, topic))
            continue;
        *matched += topic->newest_arrival > 0;
        if (is_new)
            add_match(subscriber, topic);
    }
    return true;
}

bool subscriber_remove(Subscriber *subscriber, const char *channel, const char *pattern)
{
    Subscription *subscription = find_subscription(subscriber, channel, pattern);
    if (!subscription)
        return false;
    for_each_in_chain(Delivery, delivery, &subscriber->deliveries, in_subscriber) {
        if (covers(subscription, delivery->topic) && --delivery->matches == 0)
            free_delivery(delivery);
    }
    free_subscription(subscriber, subscription);
    return true;
}

void subscriber_clear(Subscriber *subscriber)
{
    for_each_in_chain(Delivery, delivery, &subscriber->deliveries, in_subscriber)
        free_delivery(delivery);
    for_each_in_chain(Subscription, subscription, &subscriber->subscriptions, link)
        free_subscription(subscriber, subscription);
}

static void print_head(Buffer *out, const Topic *topic, bool code_changed)
{
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "name", topic->name);
    if (*topic->channel)
        json_add_text(params, "channel", topic->channel);
    cJSON_AddNumberToObject(params, "revision", (double)topic->revision);
    cJSON_AddBoolToObject(params, "ok", topic->ok);
    cJSON_AddBoolToObject(params, "codeChanged", code_changed);
    buffer_append_text(out, "{\"jsonrpc\":\"2.0\",\"method\":\"moduleChanged\",\"params\":");
    json_print(out, params);
    out->size -= !out->failed; /* reopens the object */
    cJSON_Delete(params);
}

static void append_member(Buffer *out, const char *name, Span value)
{
    buffer_reserve(out, value.size + strlen(name) + ROOM_AFTER_ANSWER);
    buffer_printf(out, ",\"%s\":", name);
    buffer_append(out, value);
}

static void deliver(Delivery *delivery)
{
    const Topic *topic = delivery->topic;
    Digest code = topic->good ? digest_of(topic->code_hash) : delivery->its_code;
    Buffer head = {0};
    Buffer body = {0};
    print_head(&head, topic, !digests_equal(&code, &delivery->its_code));
    append_member(&head, "diagnostics", topic->diagnostics.failed ? span_of("[]") : buffer_span(&topic->diagnostics));
    if (topic->good) {
        append_member(&head, "codeHash", topic->code_hash);
        if (!digests_equal(&topic->good->module_digest, &delivery->module))
            append_member(&body, "module", topic->module);
        delivery->module = topic->good->module_digest;
        delivery->its_code = code;
    }
    buffer_append_text(&body, "}}");
    delivery->subscriber->board->counters->notifications++;
    connection_send(delivery->subscriber->connection, &head, &body);
}

void subscriber_flush(Subscriber *subscriber)
{
    for_each_in_chain(Delivery, delivery, &subscriber->due, in_due) {
        if (!connection_has_room(subscriber->connection, delivery->topic->cost))
            return;
        chain_leave(&delivery->in_due);
        deliver(delivery);
    }
}

void subscribers_meet(Board *board, Topic *topic)
{
    for_each_in_chain(Subscriber, subscriber, &board->subscribers, in_board) {
        for_each_in_chain(Subscription, subscription, &subscriber->subscriptions, link) {
            if (covers(subscription, topic))
                add_match(subscriber, topic);
        }
    }
}

void subscribers_notify(Topic *topic)
{
    for_each_in_chain(Delivery, delivery, &topic->deliveries, in_topic) {
        mark_due(delivery);
        subscriber_flush(delivery->subscriber);
    }
}

void subscribers_forget(Topic *topic)
{
    for_each_in_chain(Delivery, delivery, &topic->deliveries, in_topic)
        free_delivery(delivery);
}
