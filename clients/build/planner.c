#include "clients/build/planner.h"

#include "base/allocate.h"
#include "base/io/paths.h"

#include <string.h>

static size_t task_length(const Manifest *manifest, size_t first)
{
    size_t count = 1;
    while (count < MOST_VARIANTS_IN_TASK && first + count < manifest->variant_count &&
           variants_compile_alike(&manifest->variants[first], &manifest->variants[first + count]))
        count++;
    return count;
}

/* Neighbours cost about the same, so dealing them out in turn gives even shares. */
static bool falls_to(Shard shard, size_t task_number)
{
    return task_number % shard.count == shard.number - 1;
}

size_t planned_variant_count(const Manifest *manifest, Shard shard)
{
    size_t count = 0;
    for (size_t first = 0, number = 0; first < manifest->variant_count; number++) {
        size_t length = task_length(manifest, first);
        count += falls_to(shard, number) ? length : 0;
        first += length;
    }
    return count;
}

/* One that cannot be identified gets no cache, and compiling says what is wrong with it. */
static const KnownCompiler *identify_compiler(Planner *planner, const ManifestShader *shader)
{
    if (path_ends_with(shader->path, ".spv"))
        return NULL;
    const char *language = language_of(shader->compile.language, shader->path);
    KnownCompiler *known = planner->compilers;
    while (known->language && strcmp(known->language, language) != 0)
        known++;
    if (!known->language) {
        known->language = language;
        known->is_identified =
            compiler_identify(&known->identity, planner->project->compiler, language, planner->cache_folder);
    }
    return known;
}

static void turn_to(Planner *planner, const ManifestShader *shader)
{
    const Project *project = planner->project;
    const KnownCompiler *known = planner->compiler = identify_compiler(planner, shader);
    if (!planner->shader || !shaders_share_sources(planner->shader, shader)) {
        source_set_release(planner->set);
        planner->set =
            source_set_collect(project->manifest, project->compiler, shader, known && known->identity.is_opaque);
        dependencies_add_sources(planner->dependencies, &planner->set->sources);
    }
    planner->shader = shader;
    planner->keys =
        shader_keys(project->manifest, project->compiler, known ? known->identity.hash : "", shader, planner->set);
}

/* Many variants have the same warnings, so the cache is asked once for them all. */
static bool repeat_warnings(Planner *planner, const char *key, DiagnosticList *list)
{
    KnownWarnings *known = &planner->warnings[(unsigned char)(key[0] * 16 + (*key ? key[1] : 0)) % REMEMBERED_WARNINGS];
    if (!known->key || strcmp(known->key, key) != 0) {
        diagnostics_free(&known->diagnostics);
        known->key = fetch_warnings(planner->project->cache, key, &known->diagnostics) ? key : NULL;
    }
    *list = diagnostics_copy(&known->diagnostics);
    return known->key != NULL;
}

static void reuse_previous(Planner *planner, BuildTask *task, VariantOutcome *outcome)
{
    OutputFolder *outputs = planner->project->outputs;
    const Variant *variant = outcome->record.variant;
    const VariantRecord *previous = index_record(&outputs->previous, variant->name);
    if (!previous || !previous->is_ok || !previous->key ||
        strcmp(previous->key, result_key(&task->keys, &task->compile_key, variant).hex) != 0)
        return;
    if ((!previous->warnings || repeat_warnings(planner, previous->warnings, &outcome->diagnostics)) &&
        output_folder_keep(outputs, previous)) {
        outcome->origin = ORIGIN_INDEX;
        outcome->record = *previous;
        outcome->record.variant = variant;
    } else {
        diagnostics_free(&outcome->diagnostics);
    }
}

bool planner_next(Planner *planner, BuildTask *task)
{
    const Project *project = planner->project;
    const Manifest *manifest = project->manifest;
    *task = (BuildTask){.project = project};
    do {
        if (planner->next_variant == manifest->variant_count)
            return false;
        task->variants = &manifest->variants[planner->next_variant];
        task->count = task_length(manifest, planner->next_variant);
        planner->next_variant += task->count;
    } while (!falls_to(project->outputs->shard, planner->task_count++));

    if (task->variants->shader != planner->shader)
        turn_to(planner, task->variants->shader);
    task->set = source_set_share(planner->set);
    task->audience = task->set->audience;
    task->keys = planner->keys;
    task->compile_key = compile_key(&task->keys, task->variants);
    task->identity = planner->compiler ? &planner->compiler->identity : NULL;
    task->is_cacheable = !planner->compiler || planner->compiler->is_identified;
    task->outcomes = allocate(task->count * sizeof *task->outcomes);
    for (size_t i = 0; i < task->count; i++) {
        task->outcomes[i].record = (VariantRecord){.variant = &task->variants[i], .name = task->variants[i].name};
        if (task->is_cacheable && !task->set->sources.may_be_incomplete)
            reuse_previous(planner, task, &task->outcomes[i]);
    }
    return true;
}

void planner_free(Planner *planner)
{
    source_set_release(planner->set);
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        compiler_identity_free(&planner->compilers[i].identity);
    for (size_t i = 0; i < REMEMBERED_WARNINGS; i++)
        diagnostics_free(&planner->warnings[i].diagnostics);
}
