#include "server/jobs/queue.h"

void queue_push(Queue *queue, Priority priority, ClientQueue *client, ListNode *node, void *item)
{
    if (client->requests.length == 0)
        linked_list_append(&queue->clients[priority], &client->turn, client);
    linked_list_append(&client->requests, node, item);
}

bool queue_is_empty(const Queue *queue)
{
    return queue->clients[PRIORITY_INTERACTIVE].length == 0 && queue->clients[PRIORITY_BATCH].length == 0;
}

void *queue_pop(Queue *queue)
{
    bool has_interactive = queue->clients[PRIORITY_INTERACTIVE].length > 0;
    LinkedList *clients = &queue->clients[has_interactive ? PRIORITY_INTERACTIVE : PRIORITY_BATCH];
    ClientQueue *client = linked_list_first(clients);
    if (!client)
        return NULL;
    linked_list_append(clients, &client->turn, client);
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
