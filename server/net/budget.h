/* The memory that all clients together can make the daemon hold: messages that are still arriving, and what clients are
 * owed, which is their open requests and unread replies. When it is short, the daemon stops reading. */
#ifndef SERVER_NET_BUDGET_H
#define SERVER_NET_BUDGET_H

#include "base/linked_list.h"

#include <uv.h>

typedef struct Peer Peer;
typedef struct Server Server;

typedef struct Budget {
    size_t capacity;
    size_t arriving_bytes;
    size_t owed_bytes;
    /* The peers that wait for memory, oldest first. */
    LinkedList unowed_readers;
    LinkedList owed_readers;
    LinkedList senders;
    uv_timer_t stall_check; /* runs while any of them waits */
} Budget;

/* One peer's part of the budget. All zeroes is none. */
typedef struct Account {
    size_t arriving_bytes;
    size_t backlog_bytes;
    ListNode in_readers;
    ListNode in_senders;
    bool was_holding_up; /* these two are as of the last stall check */
    uint64_t moved_bytes;
} Account;

/* The loop must run after the second. */
void budget_init(Server *server);
void budget_close(Budget *budget);

/* For what open calls hold. They can outlast their peer. */
void budget_charge(Budget *budget, size_t count);
void budget_refund(Budget *budget, size_t count);

/* Brings the peer's account up to date with its buffers. */
void budget_recount(Peer *peer);
void budget_close_account(Peer *peer);

/* After either has said no, the peer is woken when it should ask again. */
bool budget_lets_read(Peer *peer, bool wants_to);
bool budget_lets_send(Peer *peer, size_t size);
/* Whether a reply of this size may be made for a call that has been charged `charged`. It cannot wait. */
bool budget_lets_reply(const Budget *budget, size_t size, size_t charged);

#endif
