/* The published modules that a program has yet to poll: only the newest of each name, so that it stays bounded. */
#ifndef CLIENTS_LIB_INBOX_H
#define CLIENTS_LIB_INBOX_H

#include "base/linked_list.h"
#include "clients/lib/result.h"

typedef struct InboxSlot InboxSlot;

/* All zeroes is empty. */
typedef struct Inbox {
    InboxSlot *slots; /* one for each name that was ever received */
    LinkedList unread;
} Inbox;

/* Takes over a result that has a name. Returns false, and drops it, if there is no memory. */
bool inbox_put(Inbox *inbox, spvopt_result *result);

/* The one that has waited longest, or NULL. */
spvopt_result *inbox_take(Inbox *inbox);

void inbox_free(Inbox *inbox);

#endif
