#include "base/linked_list.h"

#include <string.h>

void linked_list_append(LinkedList *list, ListNode *node, void *item)
{
    linked_list_remove(node);
    *node = (ListNode){.previous = list->last, .list = list, .item = item};
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
    list->length++;
}

void linked_list_prepend(LinkedList *list, ListNode *node, void *item)
{
    linked_list_remove(node);
    *node = (ListNode){.next = list->first, .list = list, .item = item};
    *(list->first ? &list->first->previous : &list->last) = node;
    list->first = node;
    list->length++;
}

void *linked_list_find(const LinkedList *list, size_t offset, const char *text)
{
    const ListNode *node = list->first;
    while (node && strcmp(*(char *const *)((const char *)node->item + offset), text) != 0)
        node = node->next;
    return list_node_item(node);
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
