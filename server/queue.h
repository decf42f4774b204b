/* The order in which requests get a worker. Interactive ones go first. Within a priority, connections take turns, and
 * each connection's requests keep their order. */
#ifndef SERVER_QUEUE_H
#define SERVER_QUEUE_H

#include "protocol/optimize_params.h"
#include "server/chain.h"

/* One connection's requests of one priority. All zeroes is empty. */
typedef struct Lane {
    Chain places;
    Link turn;
} Lane;

typedef struct QueuePlace {
    Link link;  /* first, so that it leads to the place */
    Lane *lane; /* NULL while it is not in the queue */
} QueuePlace;

/* All zeroes is empty. */
typedef struct Queue {
    Chain lanes[PRIORITY_COUNT]; /* those that are not empty */
} Queue;

void queue_push(Queue *queue, Priority priority, Lane *lane, QueuePlace *place, void *item);
bool queue_is_empty(const Queue *queue);

/* The item whose turn it is, or NULL. */
void *queue_pop(Queue *queue);

/* Does nothing to a place that is not in the queue. */
void queue_leave(QueuePlace *place);

#endif
