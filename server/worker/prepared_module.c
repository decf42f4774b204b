#include "server/worker/prepared_module.h"

static void swap(Buffer *a, Buffer *b)
{
    Buffer spare = *a;
    *a = *b;
    *b = spare;
}

void prepared_module_keep(PreparedModule *prepared, Buffer *spec, Buffer *module)
{
    JobSpec first = job_spec_read(buffer_span(spec));
    if (first.kind != JOB_OPTIMIZE || !first.options.spec_constants) {
        prepared_module_free(prepared);
        return;
    }
    swap(&prepared->spec, spec);
    swap(&prepared->module, module);
    prepared->is_prepared = false;
}

const Result *prepared_module_run(PreparedModule *prepared, Optimizer *optimizer, const JobSpec *spec)
{
    if (!prepared->spec.size || spec->kind != JOB_OPTIMIZE)
        return NULL;
    JobSpec first = job_spec_read(buffer_span(&prepared->spec));
    if (!options_match_but_for_constants(&first.options, &spec->options) || !spans_equal(first.json, spec->json))
        return NULL;
    if (!prepared->is_prepared)
        optimizer_prepare(optimizer, buffer_span(&prepared->module), &first.options);
    prepared->is_prepared = true;
    return optimizer_run_variant(optimizer, spec->options.spec_constants);
}

void prepared_module_free(PreparedModule *prepared)
{
    buffer_free(&prepared->spec);
    buffer_free(&prepared->module);
}
