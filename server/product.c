#include "server/product.h"

#include "base/allocate.h"

#include <stdlib.h>

Product *product_create(Buffer *printed, const Digest *module_digest)
{
    Product *product = allocate(sizeof *product);
    *product = (Product){.holders = 1, .printed = buffer_take(printed), .module_digest = *module_digest};
    return product;
}

Product *product_of_answer(Answer answer)
{
    Buffer printed = {0};
    answer_print(&printed, &answer);
    answer_free(&answer);
    if (printed.failed)
        abort(); /* a few hundred bytes, as in memory.h */
    return product_create(&printed, &(Digest){0});
}

Product *product_hold(Product *product)
{
    product->holders++;
    return product;
}

void product_release(Product *product)
{
    if (product && --product->holders == 0) {
        buffer_free(&product->printed);
        free(product);
    }
}

bool product_is_error(const Product *product)
{
    return printed_answer_is_error(buffer_span(&product->printed));
}

Span product_body(const Product *product)
{
    return printed_answer_body(buffer_span(&product->printed));
}

size_t product_cost(const Product *product)
{
    return sizeof *product + product->printed.capacity;
}
