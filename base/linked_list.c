#include "base/linked_list.h"

void linked_list_append(LinkedList *list, ListNode *node, void *item)
{
    linked_list_remove(node);
    *node = (ListNode){.previous = list->last, .list = list, .item = item};
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
    list->length++;
}

void linked_list_remove(ListNode *node)
{
    LinkedList *list = node->list;
    if (!list)
        return;
    *(node->previous ? &node->previous->next : &list->first) = node->next;
    *(node->next ? &node->next->previous : &list->last) = node->previous;
    list->length--;
    *node = (ListNode){0};
}
