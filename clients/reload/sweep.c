#include "clients/reload/sweep.h"

#include "base/allocate.h"
#include "clients/manifest/variant.h"

#include <stdlib.h>

typedef struct VariantBuild {
    Sweep *sweep;
    ListNode link;
    const Variant *variant;
    CompileOptions compile;
    Build *build;
} VariantBuild;

void sweep_add(Sweep *sweep, const Variant *variants, size_t count)
{
    sweep->queue = reallocate(sweep->queue, (sweep->count + count + 1) * sizeof *sweep->queue);
    for (size_t i = 0; i < count; i++)
        sweep->queue[sweep->count++] = (QueuedVariant){&variants[i], URGENCY_NONE};
    sweep->ranked_generation = 0;
}

static int compare_urgency(const void *left, const void *right)
{
    const QueuedVariant *a = left;
    const QueuedVariant *b = right;
    if (a->urgency != b->urgency)
        return a->urgency < b->urgency ? -1 : 1;
    return (a->variant > b->variant) - (a->variant < b->variant);
}

Urgency sweep_rank(Sweep *sweep, const Subscriptions *subscriptions)
{
    QueuedVariant *rest = sweep->queue + sweep->started_count;
    size_t count = sweep->count - sweep->started_count;
    if (sweep->ranked_generation != subscriptions->generation) {
        sweep->ranked_generation = subscriptions->generation;
        for (size_t i = 0; i < count; i++)
            rest[i].urgency = urgency_of(subscriptions, rest[i].variant->name);
        qsort(rest, count, sizeof *rest, compare_urgency);
    }
    return rest->urgency;
}

static void free_variant_build(VariantBuild *running)
{
    linked_list_remove(&running->link);
    string_list_free(&running->compile.defines);
    free(running);
}

static void keep_compiled_if_useful(Sweep *sweep, const Variant *variant, const CompilerResult *compiled)
{
    bool is_kept = sweep->compiled_variant && variants_compile_alike(sweep->compiled_variant, variant);
    if (is_kept || !compiled->succeeded || !sweep_has_next(sweep) ||
        !variants_compile_alike(variant, sweep->queue[sweep->started_count].variant))
        return;
    compiler_result_free(&sweep->compiled);
    sweep->compiled = compiler_result_copy(compiled);
    sweep->compiled_variant = variant;
}

static void on_built(void *context, const BuildResult *result)
{
    VariantBuild *running = context;
    Sweep *sweep = running->sweep;
    const Variant *variant = running->variant;
    free_variant_build(running);
    keep_compiled_if_useful(sweep, variant, result->compiled);
    sweep->failed_count += result->answer->code != RPC_OK;
    sweep->built(sweep->context, variant, result);
}

void sweep_start_next(Sweep *sweep)
{
    const Variant *variant = sweep->queue[sweep->started_count++].variant;
    VariantBuild *running = allocate(sizeof *running);
    *running = (VariantBuild){.sweep = sweep, .variant = variant, .compile = variant_compile_options(variant)};
    linked_list_append(&sweep->running, &running->link, running);
    char *spec_constants = variant_spec_constants(variant);
    bool is_compiled = sweep->compiled_variant && variants_compile_alike(sweep->compiled_variant, variant);
    BuildRequest request = {.sources = sweep->sources,
                            .compile = running->compile,
                            .compiled = is_compiled ? &sweep->compiled : NULL,
                            .options = variant->shader->options,
                            .name = sweep->analyze_with ? NULL : variant->name,
                            .done = on_built,
                            .context = running};
    request.options.spec_constants = spec_constants;
    if (sweep->analyze_with)
        sweep->analyze_with(sweep->context, variant, &request.options);
    running->build = build_start(sweep->builder, &request);
    free(spec_constants);
}

void sweep_reset(Sweep *sweep)
{
    for_each_listed(VariantBuild, running, &sweep->running, link) {
        build_cancel(running->build);
        free_variant_build(running);
    }
    free(sweep->queue);
    faults_free(&sweep->faults);
    compiler_result_free(&sweep->compiled);
    *sweep = (Sweep){sweep->builder, sweep->sources, sweep->context, sweep->built, .analyze_with = sweep->analyze_with};
}

void lone_shader_init(LoneShader *lone, const char *name, const Options *options)
{
    lone->shader = (ManifestShader){
        .source = name, .name = name, .options = *options, .variants = &lone->variant, .variant_count = 1};
    lone->variant = (Variant){&lone->shader, .name = name};
}
