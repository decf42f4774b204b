/* What has been published: for each name in each channel, its last good module and how its newest build went. */
#ifndef SERVER_PUBLISH_BROKER_H
#define SERVER_PUBLISH_BROKER_H

#include "base/linked_list.h"
#include "server/cache/shared_answer.h"
#include "server/publish/layout.h"
#include "server/publish/name_filter.h"
#include "server/telemetry/counters.h"

#include <uv.h>

typedef struct Topic {
    IndexEntry entry;
    size_t listing; /* its index in the broker's */
    ListNode in_forgettable;
    char *channel;
    char *name;
    size_t open_tickets;
    size_t cost;
    LinkedList deliveries; /* one for each subscriber that it matches */

    uint64_t revision;
    uint64_t newest_arrival; /* of the request that the next three come from; 0 until something is published */
    bool ok;
    bool is_deleted;
    Buffer diagnostics; /* JSON */

    uint64_t good_arrival;
    SharedAnswer *good; /* or NULL */
    Span module;        /* these four are JSON inside it, and the last two may be absent */
    Span code_hash;
    Span layout_hash;
    Span reflection;
    PublishedLayout *layout;
} Topic;

/* These lie side by side, so that a new pattern passes over the names that it cannot match without visiting them. */
typedef struct Listing {
    NameFilter filter;
    Topic *topic; /* NULL once it is forgotten, and then the filter is empty */
} Listing;

/* Set the first three, and zero the rest. */
typedef struct Broker {
    uv_loop_t *loop;
    size_t capacity; /* in bytes, bookkeeping included */
    Counters *counters;
    DigestIndex index;
    Listing *listings; /* oldest first */
    size_t listing_count;
    size_t listing_capacity;
    LinkedList forgettable;          /* those without an open ticket, oldest first */
    DigestIndex exact_subscriptions; /* by the key of the one name that they match */
    LinkedList pattern_subscriptions;
    LinkedList subscriptions;        /* of both kinds */
    struct LargeNotification *large; /* the one that a thread is making, or NULL */
    LinkedList awaiting_large;       /* the subscribers that wait for that to be done */
    uint64_t arrivals;
    uint64_t highest_forgotten_revision; /* where new topics start, so that no name's revision ever falls */
} Broker;

static inline bool topic_is_published(const Topic *topic)
{
    return topic->newest_arrival > 0 && !topic->is_deleted;
}

/* Of a name or a pattern. */
Digest broker_key(const char *channel, const char *text);

/* A place in the order of publication, taken when the request arrives. */
typedef struct Ticket {
    Topic *topic;
    uint64_t arrival;
} Ticket;

Ticket broker_take_ticket(Broker *broker, const char *channel, const char *name);

/* Each ticket goes to one of these four. The answer is a result of `optimize`, or an error. `diagnostics` is a JSON
 * array on one line, and is emptied. */
void broker_publish(Broker *broker, Ticket ticket, SharedAnswer *answer);
void broker_publish_failure(Broker *broker, Ticket ticket, Buffer *diagnostics);
void broker_publish_deletion(Broker *broker, Ticket ticket);
void broker_return_ticket(Broker *broker, Ticket ticket);

/* Forgets the oldest names until the rest fit. The newest always stays. */
void broker_trim(Broker *broker);

/* The broker's end, for when no ticket is open. */
void broker_clear(Broker *broker);

#endif
