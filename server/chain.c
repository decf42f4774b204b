#include "server/chain.h"

void chain_append(Chain *chain, Link *link, void *item)
{
    chain_leave(link);
    *link = (Link){.previous = chain->last, .chain = chain, .item = item};
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
    chain->length++;
}

void chain_leave(Link *link)
{
    Chain *chain = link->chain;
    if (!chain)
        return;
    *(link->previous ? &link->previous->next : &chain->first) = link->next;
    *(link->next ? &link->next->previous : &chain->last) = link->previous;
    chain->length--;
    *link = (Link){0};
}
