#include "server/jobs/queue.h"

void queue_push(Queue *queue, Priority priority, ClientQueue *client, ListNode *node, void *item)
{
    if (client->requests.length == 0)
        linked_list_append(&queue->clients[priority], &client->turn, client);
    linked_list_append(&client->requests, node, item);
}

static ClientQueue *next_client(const Queue *queue)
{
    ClientQueue *client = linked_list_first(&queue->clients[PRIORITY_INTERACTIVE]);
    return client ? client : linked_list_first(&queue->clients[PRIORITY_BATCH]);
}

void *queue_peek(const Queue *queue)
{
    const ClientQueue *client = next_client(queue);
    return client ? linked_list_first(&client->requests) : NULL;
}

void *queue_pop(Queue *queue)
{
    ClientQueue *client = next_client(queue);
    if (!client)
        return NULL;
    linked_list_append(client->turn.list, &client->turn, client);
    void *item = linked_list_first(&client->requests);
    queue_leave(client->requests.first);
    return item;
}

void queue_leave(ListNode *node)
{
    ClientQueue *client = (ClientQueue *)node->list;
    linked_list_remove(node);
    if (client && client->requests.length == 0)
        linked_list_remove(&client->turn);
}
