/* A doubly linked list whose nodes sit inside its items, so that adding and removing cannot fail. */
#ifndef BASE_LINKED_LIST_H
#define BASE_LINKED_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct LinkedList LinkedList;

/* All zeroes is in no list. */
typedef struct ListNode {
    struct ListNode *next;
    struct ListNode *previous;
    LinkedList *list;
    void *item;
} ListNode;

/* All zeroes is empty. */
struct LinkedList {
    ListNode *first;
    ListNode *last;
    size_t length;
};

/* These take the node out of the list that it is in, if there is one. */
void linked_list_append(LinkedList *list, ListNode *node, void *item);
void linked_list_prepend(LinkedList *list, ListNode *node, void *item);
void linked_list_remove(ListNode *node);

/* The first item whose `char *` at `offset` equals `text`, or NULL. */
void *linked_list_find(const LinkedList *list, size_t offset, const char *text);

static inline void *list_node_item(const ListNode *node)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the analyzer does not see a node leave before its item is freed */
    return node ? node->item : NULL;
}

/* NULL if it is empty. */
static inline void *linked_list_first(const LinkedList *list)
{
    return list_node_item(list->first);
}

/* The body may remove the item in hand, and no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and names
#define for_each_listed(Type, item, list, member)                                                                      \
    for (Type *item = linked_list_first(list), *item##_next = NULL;                                                    \
         item && (item##_next = list_node_item(item->member.next), true); item = item##_next)
// NOLINTEND(bugprone-macro-parentheses)

#endif
