#include "clients/compile/batch.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/paths.h"
#include "base/os/interruption.h"
#include "clients/compile/builder.h"
#include "clients/compile/places.h"
#include "clients/compile/stages.h"

#include <stdlib.h>

typedef struct BatchRun BatchRun;

typedef struct Slot {
    BatchRun *run;
    size_t index;
    Sources sources;
    Compilation *compilation; /* or NULL */
} Slot;

struct BatchRun {
    const Batch *batch;
    Builder builder; /* for its pool, its scratch folder and its signals */
    Slot *slots;
    size_t started_count;
    size_t done_count;
};

bool is_source_file(const char *path)
{
    bool is_named_so = stage_of(path) || path_ends_with(path, ".glsl") || path_ends_with(path, ".hlsl") ||
                       path_ends_with(path, ".slang");
    uv_file file = is_named_so && !path_is_special(path) ? file_open(path, UV_FS_O_RDONLY, 0) : UV_EINVAL;
    if (file < 0)
        return false;
    char start[sizeof(uint32_t)] = {0};
    int status = file_close(file, file_read_exactly(file, start, sizeof start));
    Span magic = {start, sizeof start};
    return (status == 0 || status == UV_EOF) && !span_equals(magic, "\x03\x02\x23\x07") &&
           !span_equals(magic, "\x07\x23\x02\x03");
}

static void start_next(Slot *slot);

static void adjust_options(const Batch *batch, const CompilerResult *compiled, Options *options)
{
    options->source_prefix_map =
        string_list_add(batch->strings, compiled_prefix_map(compiled, options->source_prefix_map));
    options->is_unlegalized |= compiled->is_unlegalized;
}

static void on_compiled(void *context, CompilerResult compiled)
{
    Slot *slot = context;
    const Batch *batch = slot->run->batch;
    slot->compilation = NULL;
    resolve_places(&compiled.diagnostics, &slot->sources, &compiled);
    diagnostics_drop_silenced(&compiled.diagnostics);
    compiled.succeeded &= apply_warning_level(&compiled.diagnostics, batch->shaders[slot->index].options);
    adjust_options(batch, &compiled, batch->shaders[slot->index].options);
    batch->done(batch->context, slot->index, &slot->sources, &compiled);
    compiler_result_free(&compiled);
    if (++slot->run->done_count == batch->count)
        builder_close(&slot->run->builder);
    else if (slot->run->started_count < batch->count)
        start_next(slot);
}

static void start_next(Slot *slot)
{
    const Batch *batch = slot->run->batch;
    slot->index = slot->run->started_count++;
    const BatchShader *shader = &batch->shaders[slot->index];
    char *path = path_absolute(shader->path);
    sources_collect(&slot->sources, path, &batch->compiler->include_folders, NULL);
    free(path);
    CompileRequest request = {batch->compiler, &slot->sources, .options.target_env = shader->options->target_env};
    slot->compilation = compilation_start(slot->run->builder.compilers, &request, on_compiled, slot);
}

static void on_interrupted(void *context)
{
    BatchRun *run = context;
    for (size_t i = 0; i < run->builder.parallelism; i++) {
        if (run->slots[i].compilation)
            compilation_cancel(run->slots[i].compilation);
    }
    builder_close(&run->builder);
}

bool batch_compile(const Batch *batch)
{
    if (batch->count == 0)
        return true;
    size_t parallelism = batch->parallelism ? batch->parallelism : uv_available_parallelism();
    parallelism = parallelism < batch->count ? parallelism : batch->count;
    uv_loop_t loop;
    BuildSettings without_daemon = {0};
    BatchRun run = {batch, .builder = {&loop, &without_daemon, &run, .interrupted = on_interrupted}};
    if (!builder_begin(&run.builder, "spvopt", parallelism))
        return false;
    run.slots = allocate(parallelism * sizeof *run.slots);
    for (size_t i = 0; i < parallelism; i++) {
        run.slots[i].run = &run;
        start_next(&run.slots[i]);
    }
    builder_run(&run.builder);
    for (size_t i = 0; i < parallelism; i++)
        sources_free(&run.slots[i].sources);
    free(run.slots);
    interruption_resume(run.builder.stop_signal);
    return run.done_count == batch->count;
}
