/* What a job came to, printed once and then shared by its requests, the cache and the subscribers. */
#ifndef SERVER_PRODUCT_H
#define SERVER_PRODUCT_H

#include "protocol/rpc.h"
#include "server/digest.h"

enum {
    ROOM_AFTER_ANSWER = 32, /* for what ends a reply, which would otherwise move it */
};

/* It never changes while it is shared. Only the loop's thread takes and drops holds. */
typedef struct Product {
    size_t holders;
    Buffer printed;       /* as by answer_print; a result of `optimize` lacks "cached" */
    Digest module_digest; /* of the module in a result of `optimize` */
} Product;

/* Both give a product with one hold, and consume their argument. */
Product *product_create(Buffer *printed, const Digest *module_digest);
Product *product_of_answer(Answer answer);

Product *product_hold(Product *product);

/* Takes NULL too. */
void product_release(Product *product);

bool product_is_error(const Product *product);

/* The result or the error object. */
Span product_body(const Product *product);

size_t product_cost(const Product *product);

#endif
