#include "server/rpc/reply.h"

#include "base/allocate.h"

#include <stdlib.h>

enum {
    LARGEST_COPIED_ON_LOOP = 1 << 20,
    RETRY_AFTER_SHORTAGE_MS = 250,
};

typedef struct Reply {
    uv_work_t copying;
    Call *call;
    SharedAnswer *answer;
    const char *last_member;
    Buffer text;
} Reply;

static void copy_text(uv_work_t *copying)
{
    Reply *reply = copying->data;
    buffer_reserve(&reply->text, reply->answer->printed.size + ROOM_AFTER_ANSWER);
    buffer_append(&reply->text, buffer_span(&reply->answer->printed));
}

static void send_text(uv_work_t *copying, int status)
{
    (void)status;
    Reply *reply = copying->data;
    shared_answer_release(reply->answer);
    if (reply->text.failed) {
        call_answer(reply->call, answer_out_of_memory());
    } else {
        if (reply->last_member) {
            reply->text.size--; /* reopens the body */
            buffer_printf(&reply->text, ",%s}", reply->last_member);
        }
        call_answer_printed(reply->call, &reply->text);
    }
    free(reply);
}

void reply_with_answer(Call *call, SharedAnswer *answer, const char *last_member)
{
    const Service *service = call_service(call);
    if (answer->references > 1 && !budget_lets_reply(service->budget, answer->printed.size, call_held_bytes(call))) {
        shared_answer_release(answer);
        service->counters->requests_busy++;
        call_answer(
            call, answer_busy("the daemon is busy: unread replies fill its maxBufferedBytes", RETRY_AFTER_SHORTAGE_MS));
        return;
    }
    Reply *reply = allocate(sizeof *reply);
    *reply = (Reply){.copying.data = reply, .call = call, .answer = answer, .last_member = last_member};
    if (answer->references == 1) {
        reply->text = buffer_take(&answer->printed);
    } else if (answer->printed.size <= LARGEST_COPIED_ON_LOOP) {
        copy_text(&reply->copying);
    } else {
        call_hold_bytes(call, answer->printed.size);
        uv_queue_work(service->loop, &reply->copying, copy_text, send_text);
        return;
    }
    send_text(&reply->copying, 0);
}
