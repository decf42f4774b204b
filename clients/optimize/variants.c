#include "clients/optimize/variants.h"

#include <string.h>

static bool are_variants(const Job *a, const Job *b)
{
    return a && b && strcmp(a->input, b->input) == 0 && options_match_but_for_constants(&a->options, &b->options);
}

const Result *variants_run(Variants *variants, Optimizer *optimizer, const Job *job, const Job *next, Buffer *input)
{
    if (are_variants(variants->first, job) && spans_equal(buffer_span(&variants->input), buffer_span(input)))
        return optimizer_run_variant(optimizer, job->options.spec_constants);
    variants->first = NULL;
    if (!are_variants(job, next))
        return optimizer_run(optimizer, buffer_span(input), &job->options);

    Buffer spare = variants->input;
    *variants = (Variants){job, *input};
    *input = spare;
    optimizer_prepare(optimizer, buffer_span(&variants->input), &job->options);
    return optimizer_run_variant(optimizer, job->options.spec_constants);
}

void variants_free(Variants *variants)
{
    buffer_free(&variants->input);
}
