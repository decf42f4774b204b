/* Answers a call with a shared answer. Its text is copied only if somebody else holds it too, and a large one on a
 * thread. */
#ifndef SERVER_RPC_REPLY_H
#define SERVER_RPC_REPLY_H

#include "server/cache/shared_answer.h"
#include "server/rpc/call.h"

/* Takes over a reference to the answer. `last_member` is constant JSON text to add to its body, or NULL. */
void reply_with_answer(Call *call, SharedAnswer *answer, const char *last_member);

#endif
