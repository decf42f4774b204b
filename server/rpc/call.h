/* A request, from its arrival to its reply. Batches and notifications are dealt with here, so a method answers every
 * call in the same way: exactly once, at once or later. */
#ifndef SERVER_RPC_CALL_H
#define SERVER_RPC_CALL_H

#include "server/rpc/connection.h"

enum {
    MAX_BATCH_LENGTH = 1024,
};

/* Starts a call for each request in the message. `storage` is empty, or is the memory that holds the message, which a
 * call may then take instead of making a copy. */
void calls_start(Connection *connection, Span message, Buffer *storage);

/* Answers a message in which no request could be found. It frees the error. */
void calls_refuse(Connection *connection, Answer error);

Connection *call_connection(const Call *call);
const Service *call_service(const Call *call);
bool call_has_id(const Call *call, Span id);

/* The memory that holds the request, or an empty buffer. Only for the method's handler, before it returns. */
Buffer call_take_storage(Call *call);

/* Counts memory that is kept for the call against its connection, until it is answered. */
void call_hold_bytes(Call *call, size_t count);
size_t call_held_bytes(const Call *call);

/* Both free the call and the answer. The second takes what answer_print wrote. */
void call_answer(Call *call, Answer answer);
void call_answer_printed(Call *call, Buffer *printed);

#endif
