#include "clients/lib/inbox.h"

#include "opt/reflection/changes.h"
#include "protocol/answer/reflection_copy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct KeptReflection {
    const Reflection *reflection; /* NULL if the module had none */
    MemoryRegion memory;
} KeptReflection;

struct InboxSlot {
    InboxSlot *next;
    ListNode turn;
    spvopt_result *unread; /* or NULL */
    Buffer code;           /* the last good module, which the daemon does not send twice */
    bool code_was_taken;
    /* The daemon's own comparisons know neither of skipped updates nor of earlier connections. */
    char taken_hash[HASH_TEXT_SIZE];
    KeptReflection taken;
    KeptReflection pending; /* of `code`, until that is taken */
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

static void drop_reflection(KeptReflection *kept)
{
    region_free(&kept->memory);
    *kept = (KeptReflection){0};
}

static void forget_modules(InboxSlot *slot)
{
    buffer_free(&slot->code);
    slot->taken_hash[0] = '\0';
    drop_reflection(&slot->taken);
    drop_reflection(&slot->pending);
}

/* If memory runs out, it may be. */
static bool has_other_reflection(const InboxSlot *slot, const Answer *answer)
{
    const Reflection *latest = slot->code_was_taken ? slot->taken.reflection : slot->pending.reflection;
    if (!latest || !answer->reflection)
        return latest != answer->reflection;
    Buffer words = {0};
    reflection_describe_changes(&words, latest, answer->reflection);
    bool differs = words.size > 0 || words.failed;
    buffer_free(&words);
    return differs;
}

/* Gives the result its module's reflection, and compares that with the last one taken. Nothing can be taken between
 * this and the result itself. */
static void settle_reflection(const InboxSlot *slot, spvopt_result *result)
{
    Answer *answer = &result->answer;
    const Reflection *old = slot->taken.reflection, *new = slot->code_was_taken ? old : slot->pending.reflection;
    if (new && !answer->reflection) {
        answer->reflection = reflection_copy(&answer->memory, new);
        if (!answer->memory.failed)
            result->view = view_of_reflection(&answer->memory, answer->reflection);
    }
    if (slot->code_was_taken)
        return;
    Buffer words = {0};
    if (old && new)
        reflection_describe_changes(&words, old, new);
    result->layout_changed = !old || !new || strcmp(old->layout_hash, new->layout_hash) != 0;
    result->reflection_changed = result->layout_changed || words.size > 0;
    result->layout_changes = region_take(&answer->memory, &words).data;
}

/* A good result always has its module, and a failed one has it if it is news. Returns false without memory. */
static bool settle_answer(InboxSlot *slot, spvopt_result *result)
{
    Answer *answer = &result->answer;
    if (result->is_deleted)
        forget_modules(slot);
    /* A stripped module may stay the same while its names change. */
    if (answer->module.size == 0 && answer->reflection)
        answer->module = region_copy(&answer->memory, buffer_span(&slot->code));
    bool is_news = answer->module.size > 0 &&
                   (!spans_equal(answer->module, buffer_span(&slot->code)) || has_other_reflection(slot, answer));
    if (is_news) {
        buffer_clear(&slot->code);
        buffer_append(&slot->code, answer->module);
        drop_reflection(&slot->pending);
        if (answer->reflection)
            slot->pending.reflection = reflection_copy(&slot->pending.memory, answer->reflection);
        slot->code_was_taken = false;
    } else if (slot->code.size == 0 || (result->status != SPVOPT_OK && slot->code_was_taken)) {
        answer->module = (Span){0};
    } else if (answer->module.size == 0) {
        answer->module = region_copy(&answer->memory, buffer_span(&slot->code));
    }
    /* What is sent again after a failure must count as news. */
    if (slot->code.failed || slot->pending.memory.failed) {
        buffer_free(&slot->code);
        drop_reflection(&slot->pending);
        return false;
    }
    if (answer->module.data)
        settle_reflection(slot, result);
    if (slot->unread && !answer->code_hash && slot->code.size > 0)
        answer->code_hash = region_copy_text(&answer->memory, slot->unread->answer.code_hash);
    return !answer->memory.failed;
}

/* It was compared with what the slot held before, and the daemon is about to send the newest again. */
static void drop_unread(InboxSlot *slot)
{
    linked_list_remove(&slot->turn);
    result_free(slot->unread);
    slot->unread = NULL;
}

bool inbox_put(Inbox *inbox, spvopt_result *result)
{
    InboxSlot *slot = slot_for(inbox, result->name);
    if (!slot || !settle_answer(slot, result)) {
        result_free(result);
        if (slot)
            drop_unread(slot);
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
        if (!slot->code_was_taken) {
            drop_reflection(&slot->taken);
            slot->taken = slot->pending;
            slot->pending = (KeptReflection){0};
        }
        slot->code_was_taken = true;
    }
    return result;
}

void inbox_free(Inbox *inbox)
{
    for (InboxSlot *slot = inbox->slots, *next; slot; slot = next) {
        next = slot->next;
        result_free(slot->unread);
        forget_modules(slot);
        free(slot);
    }
    *inbox = (Inbox){0};
}
