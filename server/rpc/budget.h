/* The memory that all clients together can make the daemon hold: messages that are still arriving, and what clients are
 * owed, which is their open requests and unread replies. When it is short, the daemon stops reading. */
#ifndef SERVER_RPC_BUDGET_H
#define SERVER_RPC_BUDGET_H

#include "base/linked_list.h"
#include "server/telemetry/counters.h"

#include <uv.h>

/* Set the first three, and zero the rest. */
typedef struct Budget {
    size_t capacity;
    uint64_t stall_ms;
    Counters *counters; /* whose `buffered_bytes` is what is arriving and what is owed */
    size_t owed_bytes;
    LinkedList accounts;
    /* The accounts that wait for memory, oldest first. */
    LinkedList unowed_readers;
    LinkedList owed_readers;
    LinkedList senders;
    uv_timer_t stall_check; /* runs while any of them waits */
} Budget;

typedef struct AccountEvents {
    void (*wake)(void *owner);            /* it was told no, and should ask again */
    uint64_t (*moved_bytes)(void *owner); /* read and written so far */
    void (*stalled)(void *owner);         /* it holds memory that others wait for, and should be dropped */
} AccountEvents;

/* One peer's part of the budget. */
typedef struct Account {
    Budget *budget;
    const AccountEvents *events;
    void *owner;
    size_t arriving_bytes;
    size_t backlog_bytes;
    bool reading;
    ListNode in_accounts;
    ListNode in_readers;
    ListNode in_senders;
    bool was_holding_up; /* these two are as of the last stall check */
    uint64_t moved_bytes;
} Account;

void budget_start(Budget *budget, uv_loop_t *loop);

/* For what open calls hold. They can outlast their peer. */
void budget_charge(Budget *budget, size_t count);
void budget_refund(Budget *budget, size_t count);

void account_open(Account *account, Budget *budget, const AccountEvents *events, void *owner);
void account_update(Account *account, size_t arriving_bytes, size_t backlog_bytes);
void account_close(Account *account);

/* `held_bytes` is what its open calls have been charged. */
bool account_may_read(Account *account, bool wants_to, size_t held_bytes);
bool account_may_send(Account *account, size_t size);

/* Whether a reply of this size may be made for a call that has been charged `charged`. It cannot wait. */
bool budget_lets_reply(const Budget *budget, size_t size, size_t charged);

#endif
