#include "server/publish/subscriber.h"

#include "base/allocate.h"
#include "base/name_pattern.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_COPIED_ON_LOOP = 4 << 20,
};

typedef struct Subscription {
    ListNode in_patterns;
    NameFilter filter;
    NamePattern *pattern; /* NULL if the text has no wildcard */
    char *channel;
    char *text;
    ListNode in_broker;
    Subscriber *subscriber;
    IndexEntry entry;
    IndexEntry in_exact; /* in place of `in_patterns`, if it has no pattern */
    ListNode in_subscriber;
} Subscription;

/* Between one topic and one subscriber. */
typedef struct Delivery {
    Topic *topic;
    Subscriber *subscriber;
    ListNode in_topic;
    ListNode in_subscriber;
    ListNode in_due;
    size_t matches;          /* of the subscriber's subscriptions */
    Digest module;           /* the last one sent, or all zeroes */
    Digest its_code;         /* the digest of that one's codeHash */
    PublishedLayout *layout; /* the last one sent, or NULL */
    bool knows_name;         /* it was sent something since the name was last deleted */
} Delivery;

/* Its module is copied on a thread. There is one at a time, since the budget counts none until it is sent. */
typedef struct LargeNotification {
    uv_work_t copying;
    Broker *broker;
    Delivery *delivery; /* NULL if that has ended meanwhile */
    SharedAnswer *answer;
    Span module;
    Buffer head;
    Buffer body;
} LargeNotification;

static bool pattern_covers(const Subscription *subscription, const Listing *listing)
{
    return name_filter_may_match(&subscription->filter, &listing->filter) &&
           strcmp(subscription->channel, listing->topic->channel) == 0 &&
           name_pattern_matches(subscription->pattern, listing->topic->name);
}

/* The next topic that the subscription matches, or NULL. `cursor` starts at 0. */
static Topic *next_match(const Subscription *subscription, size_t *cursor)
{
    const Broker *broker = subscription->subscriber->broker;
    if (!subscription->pattern)
        return (*cursor)++ == 0 ? index_find(&broker->index, &subscription->entry.key) : NULL;
    for (size_t i = *cursor; i < broker->listing_count; i++) {
        if (pattern_covers(subscription, &broker->listings[i])) {
            *cursor = i + 1;
            return broker->listings[i].topic;
        }
    }
    return NULL;
}

static Delivery *find_delivery(const Subscriber *subscriber, const Topic *topic)
{
    for_each_listed(Delivery, delivery, &topic->deliveries, in_topic) {
        if (delivery->subscriber == subscriber)
            return delivery;
    }
    return NULL;
}

static void mark_due(Delivery *delivery)
{
    if (!topic_is_published(delivery->topic) && !delivery->knows_name)
        linked_list_remove(&delivery->in_due);
    else if (!delivery->in_due.list)
        linked_list_append(&delivery->subscriber->due, &delivery->in_due, delivery);
}

static void add_match(Subscriber *subscriber, Topic *topic)
{
    Delivery *delivery = find_delivery(subscriber, topic);
    if (delivery) {
        delivery->matches++;
        return;
    }
    delivery = allocate(sizeof *delivery);
    *delivery = (Delivery){.topic = topic, .subscriber = subscriber, .matches = 1};
    linked_list_append(&topic->deliveries, &delivery->in_topic, delivery);
    linked_list_append(&subscriber->deliveries, &delivery->in_subscriber, delivery);
    subscriber->broker->counters->published_bytes += sizeof *delivery;
    mark_due(delivery);
}

static void free_delivery(Delivery *delivery)
{
    LargeNotification *large = delivery->subscriber->broker->large;
    if (large && large->delivery == delivery)
        large->delivery = NULL;
    delivery->subscriber->broker->counters->published_bytes -= sizeof *delivery;
    linked_list_remove(&delivery->in_topic);
    linked_list_remove(&delivery->in_subscriber);
    linked_list_remove(&delivery->in_due);
    published_layout_release(delivery->layout);
    free(delivery);
}

static Subscription *add_subscription(Subscriber *subscriber, const Digest *key, const char *channel, const char *text)
{
    Broker *broker = subscriber->broker;
    Subscription *subscription = allocate(sizeof *subscription);
    *subscription = (Subscription){
        .filter = name_filter_of(channel, text),
        .pattern = strchr(text, '*') ? name_pattern_compile(text) : NULL,
        .channel = copy_string(channel),
        .text = copy_string(text),
        .subscriber = subscriber,
        .entry.key = *key,
        .in_exact.key = *key,
    };
    index_add(&subscriber->by_text, &subscription->entry, subscription);
    linked_list_append(&subscriber->subscriptions, &subscription->in_subscriber, subscription);
    linked_list_append(&broker->subscriptions, &subscription->in_broker, subscription);
    if (subscription->pattern)
        linked_list_append(&broker->pattern_subscriptions, &subscription->in_patterns, subscription);
    else
        index_add(&broker->exact_subscriptions, &subscription->in_exact, subscription);
    broker->counters->subscriptions++;
    return subscription;
}

static void free_subscription(Subscriber *subscriber, Subscription *subscription)
{
    linked_list_remove(&subscription->in_patterns);
    index_remove(&subscriber->broker->exact_subscriptions, &subscription->in_exact);
    linked_list_remove(&subscription->in_subscriber);
    index_remove(&subscriber->by_text, &subscription->entry);
    linked_list_remove(&subscription->in_broker);
    free(subscription->text);
    free(subscription->channel);
    free(subscription->pattern);
    free(subscription);
    subscriber->broker->counters->subscriptions--;
}

bool subscriber_add(Subscriber *subscriber, const char *channel, const char *pattern, size_t *matched)
{
    Digest key = broker_key(channel, pattern);
    const Subscription *subscription = index_find(&subscriber->by_text, &key);
    bool is_new = !subscription;
    if (is_new && subscriber->subscriptions.length == MAX_SUBSCRIPTIONS)
        return false;
    if (is_new)
        subscription = add_subscription(subscriber, &key, channel, pattern);
    *matched = 0;
    size_t cursor = 0;
    for (Topic *topic; (topic = next_match(subscription, &cursor));) {
        *matched += topic_is_published(topic);
        if (is_new)
            add_match(subscriber, topic);
    }
    return true;
}

bool subscriber_remove(Subscriber *subscriber, const char *channel, const char *pattern)
{
    Digest key = broker_key(channel, pattern);
    Subscription *subscription = index_find(&subscriber->by_text, &key);
    if (!subscription)
        return false;
    size_t cursor = 0;
    for (const Topic *topic; (topic = next_match(subscription, &cursor));) {
        Delivery *delivery = find_delivery(subscriber, topic);
        if (delivery && --delivery->matches == 0)
            free_delivery(delivery);
    }
    free_subscription(subscriber, subscription);
    return true;
}

void subscriber_clear(Subscriber *subscriber)
{
    linked_list_remove(&subscriber->in_awaiting_large);
    for_each_listed(Delivery, delivery, &subscriber->deliveries, in_subscriber)
        free_delivery(delivery);
    for_each_listed(Subscription, subscription, &subscriber->subscriptions, in_subscriber)
        free_subscription(subscriber, subscription);
}

void json_write_subscriptions(Buffer *out, const Broker *broker, const char *channel)
{
    json_open_array(out, "patterns");
    for_each_listed(const Subscription, subscription, &broker->subscriptions, in_broker) {
        if (out->size >= MAX_LISTED_SUBSCRIPTION_BYTES)
            break;
        if (strcmp(subscription->channel, channel) == 0)
            json_write_text(out, NULL, subscription->text);
    }
    json_close_array(out);
}

static void print_head(Buffer *out, const Topic *topic, bool code_changed)
{
    buffer_append_text(out, "{\"jsonrpc\":\"2.0\",\"method\":\"moduleChanged\",\"params\":{");
    json_write_text(out, "name", topic->name);
    json_write_text(out, "channel", *topic->channel ? topic->channel : NULL);
    json_write_count(out, "revision", topic->revision);
    json_write_bool(out, "ok", topic->ok);
    json_write_bool(out, "codeChanged", code_changed);
    if (topic->is_deleted)
        json_write_bool(out, "deleted", true);
}

/* Returns whether the reflection is news. */
static bool print_layout_changes(Buffer *out, const PublishedLayout *old, PublishedLayout *new)
{
    bool is_news = new && (!old || !digests_equal(&old->reflection, &new->reflection));
    json_write_bool(out, "layoutChanged", is_news && (!old || !digests_equal(&old->hash, &new->hash)));
    json_write_bool(out, "reflectionChanged", is_news);
    Span changes = is_news && old ? published_layout_changes(old, new) : (Span){0};
    if (changes.size > 0)
        json_write_span(out, "layoutChanges", changes);
    return is_news;
}

static void append_member(Buffer *out, const char *name, Span value)
{
    buffer_reserve(out, value.size + strlen(name) + ROOM_AFTER_ANSWER);
    buffer_printf(out, ",\"%s\":", name);
    buffer_append(out, value);
}

static Buffer print_body(Span module)
{
    Buffer body = {0};
    if (module.data)
        append_member(&body, "module", module);
    buffer_append_text(&body, "}}");
    return body;
}

static void send_notification(const Subscriber *subscriber, Buffer *head, Buffer *body)
{
    subscriber->broker->counters->notifications++;
    subscriber->sender->send(subscriber->sender->owner, head, body);
}

static void copy_large_module(uv_work_t *copying)
{
    LargeNotification *large = copying->data;
    large->body = print_body(large->module);
}

static void on_large_module_copied(uv_work_t *copying, int status)
{
    (void)status;
    LargeNotification *large = copying->data;
    Broker *broker = large->broker;
    broker->large = NULL;
    if (large->delivery)
        send_notification(large->delivery->subscriber, &large->head, &large->body);
    shared_answer_release(large->answer);
    buffer_free(&large->head);
    buffer_free(&large->body);
    free(large);
    for (size_t waiting = broker->awaiting_large.length; waiting > 0; waiting--) {
        Subscriber *subscriber = linked_list_first(&broker->awaiting_large);
        linked_list_remove(&subscriber->in_awaiting_large);
        subscriber_flush(subscriber);
    }
}

/* Takes over `head`. `module` is the topic's, or absent. */
static void send_with_module(Delivery *delivery, Buffer head, Span module)
{
    if (module.size <= LARGEST_COPIED_ON_LOOP) {
        Buffer body = print_body(module);
        send_notification(delivery->subscriber, &head, &body);
        return;
    }
    Broker *broker = delivery->subscriber->broker;
    LargeNotification *large = broker->large = allocate(sizeof *large);
    *large = (LargeNotification){{.data = large}, broker,      delivery, shared_answer_retain(delivery->topic->good),
                                 module,          .head = head};
    uv_queue_work(broker->loop, &large->copying, copy_large_module, on_large_module_copied);
}

static void deliver(Delivery *delivery)
{
    const Topic *topic = delivery->topic;
    Digest code = topic->good ? digest_of(topic->code_hash) : delivery->its_code;
    Buffer head = {0};
    Span module = {0};
    print_head(&head, topic, !digests_equal(&code, &delivery->its_code));
    bool has_new_reflection = print_layout_changes(&head, delivery->layout, topic->layout);
    append_member(&head, "diagnostics", topic->diagnostics.failed ? span_of("[]") : buffer_span(&topic->diagnostics));
    if (topic->good) {
        append_member(&head, "codeHash", topic->code_hash);
        bool has_new_module = !digests_equal(&topic->good->module_digest, &delivery->module);
        if (topic->layout_hash.data)
            append_member(&head, "layoutHash", topic->layout_hash);
        if (topic->reflection.data && (has_new_module || has_new_reflection))
            append_member(&head, "reflection", topic->reflection);
        if (has_new_module)
            module = topic->module;
        delivery->module = topic->good->module_digest;
        delivery->its_code = code;
    } else {
        delivery->module = delivery->its_code = (Digest){0};
    }
    PublishedLayout *last = delivery->layout;
    delivery->layout = published_layout_retain(topic->layout);
    published_layout_release(last);
    delivery->knows_name = !topic->is_deleted;
    send_with_module(delivery, head, module);
}

static bool is_being_copied_for(const Subscriber *subscriber)
{
    const LargeNotification *large = subscriber->broker->large;
    return large && large->delivery && large->delivery->subscriber == subscriber;
}

bool subscriber_awaits_large(const Subscriber *subscriber)
{
    return is_being_copied_for(subscriber) || subscriber->in_awaiting_large.list;
}

/* A subscriber's notifications keep their order, so none may pass its own large one. */
static bool must_await_large(const Delivery *delivery)
{
    const Topic *topic = delivery->topic;
    return is_being_copied_for(delivery->subscriber) ||
           (delivery->subscriber->broker->large && topic->good && topic->module.size > LARGEST_COPIED_ON_LOOP);
}

void subscriber_flush(Subscriber *subscriber)
{
    for_each_listed(Delivery, delivery, &subscriber->due, in_due) {
        if (must_await_large(delivery)) {
            if (!subscriber->in_awaiting_large.list)
                linked_list_append(&subscriber->broker->awaiting_large, &subscriber->in_awaiting_large, subscriber);
            return;
        }
        if (!subscriber->sender->has_room(subscriber->sender->owner, delivery->topic->cost))
            return;
        linked_list_remove(&delivery->in_due);
        deliver(delivery);
    }
}

void subscribers_meet(Broker *broker, Topic *topic)
{
    const Subscription *exact = index_find(&broker->exact_subscriptions, &topic->entry.key);
    for (; exact; exact = index_find_next(&exact->in_exact))
        add_match(exact->subscriber, topic);
    for_each_listed(Subscription, subscription, &broker->pattern_subscriptions, in_patterns) {
        if (pattern_covers(subscription, &broker->listings[topic->listing]))
            add_match(subscription->subscriber, topic);
    }
}

void subscribers_notify(Topic *topic)
{
    for_each_listed(Delivery, delivery, &topic->deliveries, in_topic) {
        mark_due(delivery);
        subscriber_flush(delivery->subscriber);
    }
}

void subscribers_forget(Topic *topic)
{
    for_each_listed(Delivery, delivery, &topic->deliveries, in_topic)
        free_delivery(delivery);
}
