#include "server/queue.h"

void queue_push(Queue *queue, Priority priority, Lane *lane, QueuePlace *place, void *item)
{
    if (lane->places.length == 0)
        chain_append(&queue->lanes[priority], &lane->turn, lane);
    chain_append(&lane->places, &place->link, item);
    place->lane = lane;
}

bool queue_is_empty(const Queue *queue)
{
    return queue->lanes[PRIORITY_INTERACTIVE].length == 0 && queue->lanes[PRIORITY_BATCH].length == 0;
}

void *queue_pop(Queue *queue)
{
    bool has_interactive = queue->lanes[PRIORITY_INTERACTIVE].length > 0;
    Chain *lanes = &queue->lanes[has_interactive ? PRIORITY_INTERACTIVE : PRIORITY_BATCH];
    Lane *lane = chain_first(lanes);
    if (!lane)
        return NULL;
    chain_append(lanes, &lane->turn, lane);
    void *item = chain_first(&lane->places);
    queue_leave((QueuePlace *)lane->places.first);
    return item;
}

void queue_leave(QueuePlace *place)
{
    chain_leave(&place->link);
    if (place->lane && place->lane->places.length == 0)
        chain_leave(&place->lane->turn);
    place->lane = NULL;
}
