#include "server/publish/broker.h"

#include "base/allocate.h"
#include "server/publish/subscriber.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TOPICS = 1 << 16, /* a new pattern may have to be matched against them all */
    FEWEST_LISTINGS = 64,
};

static void set_cost(Broker *broker, Topic *topic, size_t cost)
{
    broker->counters->published_bytes -= topic->cost;
    broker->counters->published_bytes += cost;
    topic->cost = cost;
}

static void recount(Broker *broker, Topic *topic)
{
    set_cost(broker, topic,
             sizeof *topic + sizeof(Listing) + strlen(topic->channel) + strlen(topic->name) +
                 topic->diagnostics.capacity + (topic->good ? shared_answer_cost(topic->good) : 0));
}

/* Closes the gaps that forgotten topics left, and makes room for as many topics again. */
static void repack_listings(Broker *broker)
{
    size_t count = 0;
    for (size_t i = 0; i < broker->listing_count; i++) {
        if (broker->listings[i].topic) {
            broker->listings[i].topic->listing = count;
            broker->listings[count++] = broker->listings[i];
        }
    }
    broker->listing_count = count;
    broker->listing_capacity = 2 * count + FEWEST_LISTINGS;
    broker->listings = reallocate(broker->listings, broker->listing_capacity * sizeof *broker->listings);
}

static void add_listing(Broker *broker, Topic *topic)
{
    if (broker->listing_count == broker->listing_capacity)
        repack_listings(broker);
    topic->listing = broker->listing_count++;
    broker->listings[topic->listing] = (Listing){name_filter_of(topic->channel, topic->name), topic};
}

static Topic *add_topic(Broker *broker, const Digest *key, const char *channel, const char *name)
{
    Topic *topic = allocate(sizeof *topic);
    *topic = (Topic){
        .entry.key = *key,
        .channel = copy_string(channel),
        .name = copy_string(name),
        .revision = broker->highest_forgotten_revision,
    };
    index_add(&broker->index, &topic->entry, topic);
    add_listing(broker, topic);
    broker->counters->published_names++;
    recount(broker, topic);
    subscribers_meet(broker, topic);
    return topic;
}

static void forget(Broker *broker, Topic *topic)
{
    if (topic->revision > broker->highest_forgotten_revision)
        broker->highest_forgotten_revision = topic->revision;
    subscribers_forget(topic);
    broker->counters->published_names--;
    set_cost(broker, topic, 0);
    index_remove(&broker->index, &topic->entry);
    broker->listings[topic->listing] = (Listing){0};
    linked_list_remove(&topic->in_forgettable);
    shared_answer_release(topic->good);
    published_layout_release(topic->layout);
    buffer_free(&topic->diagnostics);
    free(topic->channel);
    free(topic->name);
    free(topic);
}

void broker_trim(Broker *broker)
{
    while (broker->forgettable.length > 1 &&
           (broker->counters->published_bytes > broker->capacity || broker->index.count > MOST_TOPICS))
        forget(broker, linked_list_first(&broker->forgettable));
}

void broker_clear(Broker *broker)
{
    for (size_t i = 0; i < broker->listing_count; i++) {
        if (broker->listings[i].topic)
            forget(broker, broker->listings[i].topic);
    }
    free(broker->listings);
}

Digest broker_key(const char *channel, const char *text)
{
    char *both = format_string("%zu %s%s", strlen(channel), channel, text);
    Digest key = digest_of(span_of(both));
    free(both);
    return key;
}

Ticket broker_take_ticket(Broker *broker, const char *channel, const char *name)
{
    Digest key = broker_key(channel, name);
    Topic *topic = index_find(&broker->index, &key);
    if (!topic)
        topic = add_topic(broker, &key, channel, name);
    topic->open_tickets++;
    linked_list_remove(&topic->in_forgettable);
    return (Ticket){topic, ++broker->arrivals};
}

void broker_return_ticket(Broker *broker, Ticket ticket)
{
    Topic *topic = ticket.topic;
    topic->open_tickets--;
    if (topic->open_tickets == 0 && topic->newest_arrival == 0)
        forget(broker, topic);
    else if (topic->open_tickets == 0)
        linked_list_append(&broker->forgettable, &topic->in_forgettable, topic);
    broker_trim(broker);
}

static void announce(Broker *broker, Topic *topic)
{
    topic->revision++;
    broker->counters->publications++;
    recount(broker, topic);
    subscribers_notify(topic);
}

static void set_outcome(Ticket ticket, bool ok, Buffer *diagnostics)
{
    Topic *topic = ticket.topic;
    topic->newest_arrival = ticket.arrival;
    topic->ok = ok;
    topic->is_deleted = false;
    buffer_free(&topic->diagnostics);
    topic->diagnostics = buffer_take(diagnostics);
}

void broker_publish_failure(Broker *broker, Ticket ticket, Buffer *diagnostics)
{
    if (ticket.arrival > ticket.topic->newest_arrival) {
        set_outcome(ticket, false, diagnostics);
        announce(broker, ticket.topic);
    }
    buffer_free(diagnostics);
    broker_return_ticket(broker, ticket);
}

/* The topic stays, so that a build which was under way cannot bring the module back. */
void broker_publish_deletion(Broker *broker, Ticket ticket)
{
    Topic *topic = ticket.topic;
    bool is_news = topic_is_published(topic);
    Buffer diagnostics = {0};
    buffer_append_text(&diagnostics,
                       "[{\"severity\":\"error\",\"code\":\"deleted\",\"message\":\"the shader was deleted\"}]");
    set_outcome(ticket, false, &diagnostics);
    shared_answer_release(topic->good);
    published_layout_release(topic->layout);
    topic->good = NULL;
    topic->layout = NULL;
    topic->good_arrival = ticket.arrival;
    topic->is_deleted = true;
    recount(broker, topic);
    if (is_news)
        announce(broker, topic);
    broker_return_ticket(broker, ticket);
}

static void publish_error(Broker *broker, Ticket ticket, Span error)
{
    Buffer diagnostics = {0};
    Span given = json_member(json_member(error, "data"), "diagnostics");
    Span message = json_member(error, "message");
    if (json_type(given) == JSON_ARRAY) {
        buffer_append(&diagnostics, given);
    } else {
        buffer_append_text(&diagnostics, "[{\"severity\":\"error\",\"code\":\"job-failed\",\"message\":");
        buffer_append(&diagnostics, message.data ? message : span_of("\"the worker's answer makes no sense\""));
        buffer_append_text(&diagnostics, "}]");
    }
    broker_publish_failure(broker, ticket, &diagnostics);
}

/* A build that was overtaken by a failure still gives the last good module, though the failure stands. */
static void publish_result(Broker *broker, Ticket ticket, SharedAnswer *answer)
{
    Topic *topic = ticket.topic;
    Span result = shared_answer_body(answer);
    if (ticket.arrival > topic->newest_arrival) {
        Buffer diagnostics = {0};
        buffer_append(&diagnostics, json_member(result, "diagnostics"));
        set_outcome(ticket, true, &diagnostics);
    }
    if (ticket.arrival > topic->good_arrival) {
        shared_answer_release(topic->good);
        topic->good = shared_answer_retain(answer);
        topic->good_arrival = ticket.arrival;
        topic->module = json_member(result, "module");
        topic->code_hash = json_member(result, "codeHash");
        topic->layout_hash = json_member(result, "layoutHash");
        topic->reflection = json_member(result, "reflection");
        PublishedLayout *last = topic->layout;
        topic->layout = published_layout_of(result, last, broker->counters);
        published_layout_release(last);
        announce(broker, topic);
    }
    broker_return_ticket(broker, ticket);
}

void broker_publish(Broker *broker, Ticket ticket, SharedAnswer *answer)
{
    /* This is the one place where the daemon looks into a worker's answer, and it trusts no worker. */
    JsonFault fault;
    if (!json_check(shared_answer_body(answer), &fault))
        publish_error(broker, ticket, (Span){0});
    else if (shared_answer_is_error(answer))
        publish_error(broker, ticket, shared_answer_body(answer));
    else
        publish_result(broker, ticket, answer);
}
