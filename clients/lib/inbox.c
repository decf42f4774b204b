#include "clients/lib/inbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct InboxSlot {
    InboxSlot *next;
    ListNode turn;
    spvopt_result *unread; /* or NULL */
    Buffer code;           /* the last good module, which the daemon does not send twice */
    bool code_was_taken;
    /* The daemon's own codeChanged knows neither of skipped updates nor of earlier connections. */
    char taken_hash[HASH_TEXT_SIZE];
    char name[];
};

static InboxSlot *slot_for(Inbox *inbox, const char *name)
{
    InboxSlot *slot = inbox->slots;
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

/* A good result always has its module, and a failed one has it if it is news. Returns false without memory. */
static bool settle_answer(InboxSlot *slot, spvopt_result *result)
{
    Answer *answer = &result->answer;
    bool is_news = answer->module.size > 0 && !spans_equal(answer->module, buffer_span(&slot->code));
    if (is_news) {
        buffer_clear(&slot->code);
        buffer_append(&slot->code, answer->module);
        slot->code_was_taken = false;
    } else if (slot->code.size == 0 || (result->status != SPVOPT_OK && slot->code_was_taken)) {
        answer->module = (Span){0};
    } else if (answer->module.size == 0) {
        answer->module = region_copy(&answer->memory, buffer_span(&slot->code));
    }
    if (slot->unread && !answer->code_hash)
        answer->code_hash = region_copy_text(&answer->memory, slot->unread->answer.code_hash);
    return !answer->memory.failed && !(is_news && slot->code.failed);
}

bool inbox_put(Inbox *inbox, spvopt_result *result)
{
    InboxSlot *slot = slot_for(inbox, result->name);
    if (!slot || !settle_answer(slot, result)) {
        result_free(result);
        return false;
    }
    if (!slot->unread)
        linked_list_append(&inbox->unread, &slot->turn, slot);
    result_free(slot->unread);
    slot->unread = result;
    return true;
}

spvopt_result *inbox_take(Inbox *inbox)
{
    InboxSlot *slot = linked_list_first(&inbox->unread);
    if (!slot)
        return NULL;
    linked_list_remove(&slot->turn);
    spvopt_result *result = slot->unread;
    slot->unread = NULL;
    if (result->answer.module.data) {
        const char *hash = result->answer.code_hash;
        result->code_changed = !hash || strcmp(hash, slot->taken_hash) != 0;
        (void)snprintf(slot->taken_hash, sizeof slot->taken_hash, "%s", hash ? hash : "");
        slot->code_was_taken = true;
    }
    return result;
}

void inbox_free(Inbox *inbox)
{
    for (InboxSlot *slot = inbox->slots, *next; slot; slot = next) {
        next = slot->next;
        result_free(slot->unread);
        buffer_free(&slot->code);
        free(slot);
    }
    *inbox = (Inbox){0};
}
