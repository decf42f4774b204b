/* A doubly linked list whose links sit inside its items, so that adding and removing cannot fail. */
#ifndef SERVER_CHAIN_H
#define SERVER_CHAIN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Chain Chain;

/* All zeroes is in no chain. */
typedef struct Link {
    struct Link *next;
    struct Link *previous;
    Chain *chain;
    void *item;
} Link;

/* All zeroes is empty. */
struct Chain {
    Link *first;
    Link *last;
    size_t length;
};

/* Both take the link out of the chain that it is in, if there is one. */
void chain_append(Chain *chain, Link *link, void *item);
void chain_leave(Link *link);

static inline void *link_item(const Link *link)
{
    return link ? link->item : NULL;
}

/* NULL if it is empty. */
static inline void *chain_first(const Chain *chain)
{
    return link_item(chain->first);
}

/* The body may remove the item in hand, and no other. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and names
#define for_each_in_chain(Type, item, chain, member)                                                                   \
    for (Type *item = chain_first(chain), *item##_next = NULL;                                                         \
         item && (item##_next = link_item(item->member.next), true); item = item##_next)
// NOLINTEND(bugprone-macro-parentheses)

#endif
