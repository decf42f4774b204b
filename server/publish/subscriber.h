/* One connection's subscriptions, and what it has been sent.
 *
 * No notification is ever queued. A name is marked as due, and its notification is made from the broker when the
 * connection has room, so a slow reader gets the newest state and costs no more than a fast one. */
#ifndef SERVER_PUBLISH_SUBSCRIBER_H
#define SERVER_PUBLISH_SUBSCRIBER_H

#include "server/publish/broker.h"

enum {
    MAX_SUBSCRIPTIONS = 1024, /* of one connection */
    MAX_LISTED_SUBSCRIPTION_BYTES = 1 << 20,
};

/* The way to one client. */
typedef struct Sender {
    /* Whether a notification of this size may be made now. If not, the owner flushes when it is worth asking again. */
    bool (*has_room)(void *owner, size_t size);
    /* Empties the two, which make one message. They are apart so that a module is not copied. */
    void (*send)(void *owner, Buffer *head, Buffer *body);
    void *owner;
} Sender;

/* Set the first two, and zero the rest. */
typedef struct Subscriber {
    Broker *broker;
    const Sender *sender;
    DigestIndex by_text;
    LinkedList subscriptions;
    LinkedList deliveries;
    LinkedList due;
    ListNode in_awaiting_large;
} Subscriber;

/* Returns false if it has too many. Otherwise `matched` counts the published names that the pattern matches, and those
 * that are new to the subscriber are due. */
bool subscriber_add(Subscriber *subscriber, const char *channel, const char *pattern, size_t *matched);

/* Returns whether it had that subscription. */
bool subscriber_remove(Subscriber *subscriber, const char *channel, const char *pattern);
void subscriber_clear(Subscriber *subscriber);

/* The member "patterns": what all connections have subscribed to in the channel, oldest first. */
void json_write_subscriptions(Buffer *out, const Broker *broker, const char *channel);

/* Sends what is due, for as long as the connection has room. */
void subscriber_flush(Subscriber *subscriber);

/* Whether a notification for it is being made on a thread, or waits for one that is. */
bool subscriber_awaits_large(const Subscriber *subscriber);

/* The broker tells all subscribers that a topic is new, has changed, or is about to be freed. */
void subscribers_meet(Broker *broker, Topic *topic);
void subscribers_notify(Topic *topic);
void subscribers_forget(Topic *topic);

#endif
