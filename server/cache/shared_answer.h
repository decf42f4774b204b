/* What a job came to, printed once and then shared by its requests, the cache and the subscribers. */
#ifndef SERVER_CACHE_SHARED_ANSWER_H
#define SERVER_CACHE_SHARED_ANSWER_H

#include "base/digest.h"
#include "protocol/rpc.h"

enum {
    ROOM_AFTER_ANSWER = 32, /* for what ends a reply, which would otherwise move it */
};

/* It never changes while it is shared. Only the loop's thread retains and releases it. */
typedef struct SharedAnswer {
    size_t references;
    Buffer printed;       /* as by answer_print; a result of `optimize` lacks "cached" */
    Digest module_digest; /* of the module in a result of `optimize` with reflection, for subscribers */
} SharedAnswer;

/* Both give an answer with one reference, and consume their argument. */
SharedAnswer *shared_answer_create(Buffer *printed, const Digest *module_digest);
SharedAnswer *shared_answer_print(Answer answer);

SharedAnswer *shared_answer_retain(SharedAnswer *answer);

/* Takes NULL too. */
void shared_answer_release(SharedAnswer *answer);

bool shared_answer_is_error(const SharedAnswer *answer);

/* The result or the error object. */
Span shared_answer_body(const SharedAnswer *answer);

size_t shared_answer_cost(const SharedAnswer *answer);

#endif
