#include "clients/lib/inbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Slot {
    Slot *next;
    Slot *next_unread;
    spvopt_result *unread; /* or NULL */
    Words code;            /* the last good module, which the daemon does not send twice */
    bool code_was_taken;
    /* The daemon's own codeChanged knows neither of skipped updates nor of earlier connections. */
    char taken_hash[HASH_TEXT_SIZE];
    char name[];
};

static Slot *slot_for(Inbox *inbox, const char *name)
{
    Slot *slot = inbox->slots;
    while (slot && strcmp(slot->name, name) != 0)
        slot = slot->next;
    size_t name_size = strlen(name) + 1;
    if (!slot && (slot = calloc(1, sizeof *slot + name_size))) {
        memcpy(slot->name, name, name_size);
        slot->next = inbox->slots;
        inbox->slots = slot;
    }
    return slot;
}

static bool words_equal(Words a, Words b)
{
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* A good result always has its module, and a failed one has it if it is news. */
static void settle_code(Slot *slot, spvopt_result *result)
{
    if (result->code.data && !words_equal(result->code, slot->code)) {
        free(slot->code.data);
        slot->code = result->code;
        slot->code_was_taken = false;
    } else {
        free(result->code.data);
    }
    result->code = (Words){0};
    if (slot->code.data && (result->status == SPVOPT_OK || !slot->code_was_taken))
        result->code = result_copy_words(result, (Span){(const char *)slot->code.data, slot->code.size});
}

bool inbox_put(Inbox *inbox, spvopt_result *result)
{
    Slot *slot = slot_for(inbox, result->name);
    if (slot)
        settle_code(slot, result);
    if (!slot || result->lacked_memory) {
        result_free(result);
        return false;
    }
    if (!slot->unread) {
        slot->next_unread = NULL;
        *(inbox->first_unread ? &inbox->last_unread->next_unread : &inbox->first_unread) = slot;
        inbox->last_unread = slot;
    } else if (!result->code_hash) {
        result->code_hash = slot->unread->code_hash;
        slot->unread->code_hash = NULL;
    }
    result_free(slot->unread);
    slot->unread = result;
    return true;
}

spvopt_result *inbox_take(Inbox *inbox)
{
    Slot *slot = inbox->first_unread;
    if (!slot)
        return NULL;
    inbox->first_unread = slot->next_unread;
    spvopt_result *result = slot->unread;
    slot->unread = NULL;
    if (result->code.data) {
        const char *hash = result->code_hash;
        result->code_changed = !hash || strcmp(hash, slot->taken_hash) != 0;
        (void)snprintf(slot->taken_hash, sizeof slot->taken_hash, "%s", hash ? hash : "");
        slot->code_was_taken = true;
    }
    return result;
}

void inbox_free(Inbox *inbox)
{
    for (Slot *slot = inbox->slots, *next; slot; slot = next) {
        next = slot->next;
        result_free(slot->unread);
        free(slot->code.data);
        free(slot);
    }
    *inbox = (Inbox){0};
}
