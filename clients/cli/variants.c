#include "clients/cli/variants.h"

#include <string.h>

static bool spans_match(Span a, Span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static bool option_matches(const Options *a, const Options *b, const OptionInfo *option)
{
    if (option->kind == OPTION_BOOLEAN)
        return option_get_boolean(a, option) == option_get_boolean(b, option);
    if (option_is_set(a, option) != option_is_set(b, option))
        return false;
    if (option->kind == OPTION_LIMIT)
        return option_get_limit(a, option).value == option_get_limit(b, option).value;
    Span texts[2] = {0};
    texts[0].data = option_get_text(a, option, &texts[0].size);
    texts[1].data = option_get_text(b, option, &texts[1].size);
    return spans_match(texts[0], texts[1]);
}

static bool are_variants(const Job *a, const Job *b)
{
    if (!a || !b || strcmp(a->input, b->input) != 0)
        return false;
    for (size_t i = 0; option_at(i); i++) {
        if (option_at(i)->offset != offsetof(Options, spec_constants) &&
            !option_matches(&a->options, &b->options, option_at(i)))
            return false;
    }
    return true;
}

static Bytes bytes_of(const Buffer *buffer)
{
    return (Bytes){(const uint8_t *)buffer->data, buffer->size};
}

const Result *variants_run(Variants *variants, Optimizer *optimizer, const Job *job, const Job *next, Buffer *input)
{
    if (are_variants(variants->first, job) && spans_match(buffer_span(&variants->input), buffer_span(input)))
        return optimizer_run_variant(optimizer, job->options.spec_constants);
    variants->first = NULL;
    if (!are_variants(job, next))
        return optimizer_run(optimizer, bytes_of(input), &job->options);

    Buffer spare = variants->input;
    *variants = (Variants){job, *input};
    *input = spare;
    optimizer_prepare(optimizer, bytes_of(&variants->input), &job->options);
    return optimizer_run_variant(optimizer, job->options.spec_constants);
}

void variants_free(Variants *variants)
{
    buffer_free(&variants->input);
}
