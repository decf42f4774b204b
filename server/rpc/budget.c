#include "server/rpc/budget.h"

enum {
    /* A peer may always hold this much, so `status`, a cancellation and a small shader get through. */
    ALLOWANCE_BYTES = 64 << 10,
};

/* Peers that are owed something stop at half, so that a farm leaves room for an editor. If half-read messages fill the
 * budget, none would ever be finished, so the peer that has waited longest may finish its own. */
static bool has_room_to_read(const Budget *budget, const Account *account)
{
    uint64_t total = budget->counters->buffered_bytes;
    if (account->in_readers.list == &budget->owed_readers)
        return total < budget->capacity / 2;
    return total < budget->capacity ||
           (account == linked_list_first(&budget->unowed_readers) && budget->owed_bytes < budget->capacity / 2);
}

static bool has_room_to_send(const Budget *budget)
{
    return budget->owed_bytes < budget->capacity;
}

/* The one that is finishing its message is in line too, and may be slow to leave. */
static Account *first_paused(const LinkedList *readers)
{
    for_each_listed(Account, account, readers, in_readers) {
        if (!account->reading)
            return account;
    }
    return NULL;
}

static void wake_first_reader(const Budget *budget, const LinkedList *readers)
{
    Account *account = first_paused(readers);
    if (account && has_room_to_read(budget, account))
        account->events->wake(account->owner);
}

/* A peer that leaves a line comes here again, and so wakes the next. */
static void wake_waiters(const Budget *budget)
{
    wake_first_reader(budget, &budget->unowed_readers);
    wake_first_reader(budget, &budget->owed_readers);
    if (!has_room_to_send(budget))
        return;
    for_each_listed(Account, account, &budget->senders, in_senders) {
        linked_list_remove(&account->in_senders);
        account->events->wake(account->owner);
    }
}

/* Whether it holds memory that only it can give back, by reading its replies or by finishing its message. */
static bool is_holding_up(const Account *account)
{
    return account->backlog_bytes >= ALLOWANCE_BYTES ||
           (account->reading && account->arriving_bytes >= ALLOWANCE_BYTES);
}

static size_t places_in_line(const Budget *budget)
{
    return budget->unowed_readers.length + budget->owed_readers.length + budget->senders.length;
}

/* A peer is dropped only for the sake of another, so a lone engine can sit in a debugger for ever. */
static bool another_waits(const Budget *budget, const Account *account)
{
    const Account *first = linked_list_first(&budget->unowed_readers);
    size_t reading = first && first != account && first->reading;
    size_t own = (account->in_readers.list != NULL) + (size_t)(account->in_senders.list != NULL);
    return places_in_line(budget) > own + reading;
}

static void check_for_stalls(uv_timer_t *timer)
{
    const Budget *budget = timer->data;
    for_each_listed(Account, account, &budget->accounts, in_accounts) {
        uint64_t moved = account->events->moved_bytes(account->owner);
        bool holds_up = is_holding_up(account) && another_waits(budget, account);
        if (holds_up && account->was_holding_up && moved - account->moved_bytes < ALLOWANCE_BYTES)
            account->events->stalled(account->owner);
        account->was_holding_up = holds_up;
        account->moved_bytes = moved;
    }
    if (places_in_line(budget) == 0)
        uv_timer_stop(timer);
}

static void watch_for_stalls(Budget *budget)
{
    if (!uv_is_active((uv_handle_t *)&budget->stall_check))
        uv_timer_start(&budget->stall_check, check_for_stalls, budget->stall_ms, budget->stall_ms);
}

void budget_start(Budget *budget, uv_loop_t *loop)
{
    uv_timer_init(loop, &budget->stall_check);
    budget->stall_check.data = budget;
    uv_unref((uv_handle_t *)&budget->stall_check);
}

void budget_charge(Budget *budget, size_t count)
{
    budget->owed_bytes += count;
    budget->counters->buffered_bytes += count;
}

void budget_refund(Budget *budget, size_t count)
{
    budget->owed_bytes -= count;
    budget->counters->buffered_bytes -= count;
    wake_waiters(budget);
}

void account_open(Account *account, Budget *budget, const AccountEvents *events, void *owner)
{
    *account = (Account){.budget = budget, .events = events, .owner = owner};
    linked_list_append(&budget->accounts, &account->in_accounts, account);
}

void account_update(Account *account, size_t arriving_bytes, size_t backlog_bytes)
{
    Budget *budget = account->budget;
    budget->counters->buffered_bytes += (uint64_t)arriving_bytes - account->arriving_bytes;
    budget_charge(budget, backlog_bytes);
    budget_refund(budget, account->backlog_bytes);
    account->arriving_bytes = arriving_bytes;
    account->backlog_bytes = backlog_bytes;
}

void account_close(Account *account)
{
    linked_list_remove(&account->in_accounts);
    linked_list_remove(&account->in_readers);
    linked_list_remove(&account->in_senders);
    account_update(account, 0, 0);
}

/* A peer keeps its place until its message is whole, whatever it is sent meanwhile. */
static void stand_in_line(Budget *budget, Account *account, size_t owed)
{
    ListNode *place = &account->in_readers;
    bool is_mid_message = place->list == &budget->unowed_readers && account->arriving_bytes >= ALLOWANCE_BYTES;
    LinkedList *line = is_mid_message || owed == 0 ? &budget->unowed_readers : &budget->owed_readers;
    if (place->list != line)
        linked_list_append(line, place, account);
}

bool account_may_read(Account *account, bool wants_to, size_t held_bytes)
{
    Budget *budget = account->budget;
    size_t owed = account->backlog_bytes + held_bytes;
    bool needs_room = wants_to && account->arriving_bytes + owed >= ALLOWANCE_BYTES;
    if (needs_room)
        stand_in_line(budget, account, owed);
    bool waits = needs_room && !has_room_to_read(budget, account);
    bool reads_past_capacity = needs_room && budget->counters->buffered_bytes >= budget->capacity;
    if (waits)
        watch_for_stalls(budget);
    else if (!reads_past_capacity)
        linked_list_remove(&account->in_readers);
    account->reading = wants_to && !waits;
    wake_waiters(budget);
    return account->reading;
}

bool account_may_send(Account *account, size_t size)
{
    Budget *budget = account->budget;
    if (size < ALLOWANCE_BYTES || has_room_to_send(budget))
        return true;
    linked_list_append(&budget->senders, &account->in_senders, account);
    watch_for_stalls(budget);
    return false;
}

/* Most replies just take their request's place. Inlining can make one far larger, and many requests can share it. */
bool budget_lets_reply(const Budget *budget, size_t size, size_t charged)
{
    return size < 2 * charged + ALLOWANCE_BYTES || budget->owed_bytes - charged < budget->capacity;
}
