#include "server/variants.h"

static void swap(Buffer *a, Buffer *b)
{
    Buffer spare = *a;
    *a = *b;
    *b = spare;
}

void variants_begin(Variants *variants, Buffer *order, Buffer *module)
{
    Order first = order_read(buffer_span(order));
    if (first.task != TASK_OPTIMIZE || !first.options.spec_constants) {
        variants_end(variants);
        return;
    }
    swap(&variants->order, order);
    swap(&variants->module, module);
    variants->is_prepared = false;
}

const Result *variants_continue(Variants *variants, Optimizer *optimizer, const Order *order)
{
    if (!variants->order.size || order->task != TASK_OPTIMIZE)
        return NULL;
    Order first = order_read(buffer_span(&variants->order));
    if (!options_match_but_for_constants(&first.options, &order->options) || !spans_equal(first.json, order->json))
        return NULL;
    if (!variants->is_prepared)
        optimizer_prepare(optimizer, buffer_span(&variants->module), &first.options);
    variants->is_prepared = true;
    return optimizer_run_variant(optimizer, order->options.spec_constants);
}

void variants_end(Variants *variants)
{
    buffer_free(&variants->order);
    buffer_free(&variants->module);
}
