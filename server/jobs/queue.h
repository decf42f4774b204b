/* The order in which requests get a worker. Interactive ones go first. Within a priority, connections take turns, and
 * each connection's requests keep their order. */
#ifndef SERVER_JOBS_QUEUE_H
#define SERVER_JOBS_QUEUE_H

#include "base/linked_list.h"
#include "protocol/optimize_params.h"

/* One connection's requests of one priority. All zeroes is empty. */
typedef struct ClientQueue {
    LinkedList requests; /* first, so that a node leads to its client */
    ListNode turn;
} ClientQueue;

/* All zeroes is empty. */
typedef struct Queue {
    LinkedList clients[PRIORITY_COUNT]; /* those that are not empty */
} Queue;

void queue_push(Queue *queue, Priority priority, ClientQueue *client, ListNode *node, void *item);

/* The item whose turn it is, or NULL. The second also takes it out, and ends that turn. */
void *queue_peek(const Queue *queue);
void *queue_pop(Queue *queue);

/* Does nothing to a node that is not in the queue. */
void queue_leave(ListNode *node);

#endif
