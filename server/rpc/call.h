/* A request, from its arrival to its reply. Batches and notifications are dealt with here, so a method answers every
 * call in the same way: exactly once, at once or later. */
#ifndef SERVER_RPC_CALL_H
#define SERVER_RPC_CALL_H

#include "server/rpc/connection.h"

typedef struct Call Call;
typedef struct Batch Batch;

/* A batch's replies go out together, once it is closed and its calls are answered. */
Batch *batch_open(Connection *connection);
void batch_close(Batch *batch);

/* Empties `reply_head`, which is from rpc_begin_reply(), or empty for a notification. `batch` may be NULL. */
Call *call_open(Connection *connection, Batch *batch, Buffer *reply_head);

/* Answers a message in which no request could be found. It frees the error. */
void calls_refuse(Connection *connection, Answer error);

Connection *call_connection(const Call *call);
const Service *call_service(const Call *call);
bool call_has_id(const Call *call, Span id);

/* Counts memory that is kept for the call against its connection, until it is answered. */
void call_hold_bytes(Call *call, size_t count);
size_t call_held_bytes(const Call *call);

/* Both free the call and the answer. The second takes what answer_print wrote. */
void call_answer(Call *call, Answer answer);
void call_answer_printed(Call *call, Buffer *printed);

#endif
