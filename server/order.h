/* A job as a worker gets it: the build, the task, the options and the module, and nothing about who asked or how.
 *
 * Requests that mean the same give the same bytes, however their members are arranged. The cache's key is the digest
 * of those bytes, so whatever can change an answer is in the key. */
#ifndef SERVER_ORDER_H
#define SERVER_ORDER_H

#include "base/buffer.h"
#include "opt/context/options.h"

typedef enum Task {
    TASK_VALIDATE = OPERATION_VALIDATE,
    TASK_LINT = OPERATION_LINT,
    TASK_OPTIMIZE = OPERATION_OPTIMIZE,
    TASK_SYMBOLIZE,
} Task;

typedef struct Order {
    Task task;
    Options options;
    Span json; /* the module as a JSON string; for TASK_SYMBOLIZE, all the parameters */
} Order;

void order_write(Buffer *out, const Order *order);

/* The same, for a buffer that is empty or holds `order->json`. A large module is then not copied to fresh memory. */
void order_write_in_place(Buffer *storage, const Order *order);

/* Takes what order_write gave, and points into it. */
Order order_read(Span bytes);

#endif
