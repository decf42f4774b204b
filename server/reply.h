/* Answers a call with a product. Its text is copied only if somebody else holds it too, and a large one on a thread. */
#ifndef SERVER_REPLY_H
#define SERVER_REPLY_H

#include "server/call.h"
#include "server/product.h"

/* Takes over a hold on the product. `last_member` is constant JSON text to add to its body, or NULL. */
void reply_with_product(Call *call, Product *product, const char *last_member);

#endif
