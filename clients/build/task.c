#include "clients/build/task.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/compile/places.h"
#include "clients/symbols/twins.h"
#include "protocol/answer/operations.h"
#include "protocol/answer_json.h"
#include "protocol/reflection_json.h"

#include <stdlib.h>
#include <string.h>

/* The parts of the cache's entry for a text key. */
enum {
    COMPILED_MODULE,
    COMPILED_DIAGNOSTICS,
    COMPILED_FOLDER, /* the manifest's, which the module's paths start with */
    COMPILED_PREFIX_MAP,
    COMPILED_IS_UNLEGALIZED, /* empty if not */
    COMPILED_PART_COUNT,
};

/* And for a result key. */
enum {
    RESULT_MODULE_BYTES,
    RESULT_TWIN,
    RESULT_LAYOUT,
    RESULT_CODE_HASH,
    RESULT_LAYOUT_HASH,
    RESULT_INSTRUCTIONS,
    RESULT_DIAGNOSTICS,
    RESULT_PART_COUNT,
};

/* Appends nothing for none. */
static void encode_diagnostics(Buffer *out, const DiagnosticList *list)
{
    if (list->count == 0)
        return;
    json_open_object(out, NULL);
    json_write_diagnostics(out, list);
    json_close_object(out);
}

static void decode_diagnostics(Span json, DiagnosticList *list)
{
    JsonFault fault;
    Problem problem;
    Answer answer;
    if (json.size > 0 && json_check(json, &fault) && answer_read_members(json, &answer, &problem)) {
        diagnostics_merge(list, &answer.diagnostics);
        answer_free(&answer);
    }
}

bool fetch_warnings(BuildCache *cache, const char *key, DiagnosticList *list)
{
    Digest digest = {0};
    if (!is_hash(span_of(key)))
        return false;
    memcpy(digest.hex, key, DIGEST_LENGTH);
    Buffer storage = {0};
    Span json;
    bool is_found = build_cache_get(cache, &digest, &storage, &json, 1);
    if (is_found)
        decode_diagnostics(json, list);
    buffer_free(&storage);
    return is_found;
}

static const char *keep(BuildTask *task, char *text)
{
    return require_memory(region_adopt(&task->memory, text));
}

static const char *keep_hash(BuildTask *task, Span hash)
{
    return hash.size > 0 ? keep(task, copy_span(hash)) : NULL;
}

static void put(BuildTask *task, const Digest *key, const Span *parts, size_t count)
{
    if (task->is_cacheable)
        build_cache_put(task->project->cache, key, parts, count, task->audience);
}

static bool get(const BuildTask *task, const Digest *key, Buffer *storage, Span *parts, size_t count)
{
    return task->is_cacheable && build_cache_get(task->project->cache, key, storage, parts, count);
}

/* The index names them by their hash, so that a build with nothing to do can repeat them without holding any source. */
static const char *store_warnings(BuildTask *task, Span json)
{
    if (json.size == 0)
        return NULL;
    Digest key = digest_of(json);
    Buffer storage = {0};
    Span stored;
    if (!get(task, &key, &storage, &stored, 1))
        put(task, &key, &json, 1);
    buffer_free(&storage);
    return keep_hash(task, span_of(key.hex));
}

static bool write_output(BuildTask *task, const char *path, Span contents, const Digest *hash, Problem *problem)
{
    return output_folder_put(task->project->outputs, path, contents, hash, task->audience, problem);
}

/* A stripped module is named by its hash, so that equal ones are one file. The twin goes first, so that no module is
 * ever shipped whose twin was lost. */
static bool write_outputs(BuildTask *task, const Span *parts, VariantRecord *record, Problem *problem)
{
    Span twin = parts[RESULT_TWIN];
    Span layout = parts[RESULT_LAYOUT];
    Span module = parts[RESULT_MODULE_BYTES];
    if (twin.size > 0) {
        Digest hash = digest_of(twin);
        record->twin = keep(task, twin_path_in_symbols(TWIN_FOLDER_NAME, record->code_hash, twin));
        if (!write_output(task, record->twin, twin, &hash, problem))
            return false;
    }
    if (layout.size > 0) {
        Digest hash = digest_of(layout);
        record->layout = keep(task, format_string("layouts/%s.json", hash.hex));
        if (!write_output(task, record->layout, layout, &hash, problem))
            return false;
    }
    DebugInfoMode mode = record->variant->shader->options.debug_info;
    Digest hash = digest_of(module);
    record->module =
        keep(task, mode == DEBUG_INFO_STRIP || mode == DEBUG_INFO_SPLIT ? format_string("modules/%s.spv", hash.hex)
                                                                        : format_string("%s.spv", record->name));
    return write_output(task, record->module, module, &hash, problem);
}

static void deliver(BuildTask *task, VariantOutcome *outcome, const Span *parts, VariantOrigin origin)
{
    VariantRecord record = outcome->record;
    size_t instructions = 0;
    span_to_size(parts[RESULT_INSTRUCTIONS], &instructions);
    record.is_ok = true;
    record.code_hash = keep_hash(task, parts[RESULT_CODE_HASH]);
    record.layout_hash = keep_hash(task, parts[RESULT_LAYOUT_HASH]);
    record.warnings = store_warnings(task, parts[RESULT_DIAGNOSTICS]);
    record.instructions = (uint32_t)instructions;
    record.bytes = (uint32_t)parts[RESULT_MODULE_BYTES].size;
    if (task->is_cacheable && !task->set->sources.may_be_incomplete)
        record.key = keep_hash(task, span_of(result_key(&task->keys, &task->compile_key, record.variant).hex));
    decode_diagnostics(parts[RESULT_DIAGNOSTICS], &outcome->diagnostics);
    outcome->origin = origin;

    Problem problem;
    outcome->is_unwritten = !write_outputs(task, parts, &record, &problem);
    if (outcome->is_unwritten)
        diagnostics_add_error(&outcome->diagnostics, "io-error", "%s", problem.text);
    else
        outcome->record = record;
}

/* Returns how many are left to do. */
static size_t deliver_cached(BuildTask *task)
{
    size_t left = 0;
    Buffer storage = {0};
    for (VariantOutcome *outcome = task->outcomes; outcome < task->outcomes + task->count; outcome++) {
        if (outcome->origin != ORIGIN_NONE)
            continue;
        Digest key = result_key(&task->keys, &task->text_key, outcome->record.variant);
        Span parts[RESULT_PART_COUNT];
        if (get(task, &key, &storage, parts, RESULT_PART_COUNT) && is_hash(parts[RESULT_CODE_HASH]))
            deliver(task, outcome, parts, ORIGIN_CACHE);
        else
            left++;
    }
    buffer_free(&storage);
    return left;
}

typedef struct Relocation {
    const BuildTask *task;
    const char *folder; /* of the checkout in which the module was compiled */
} Relocation;

static void relocate_place(void *context, Annotation *place, MemoryRegion *memory)
{
    const Relocation *relocation = context;
    const BuildTask *task = relocation->task;
    const char *folder = task->project->manifest->folder;
    const char *relative = place->file ? path_within(place->file, relocation->folder) : NULL;
    if (relative)
        place->file = require_memory(region_adopt(memory, path_join(folder, relative)));
    if (!path_ends_with(task->variants->shader->path, ".spv")) {
        resolve_place(place, &task->set->sources, &task->compiled, memory);
        place->word_offset = NO_WORD_OFFSET; /* in a module that nobody sees */
    }
    if (place->file && sources_find(&task->set->sources, place->file))
        place->file = require_memory(region_adopt(memory, path_relative(folder, place->file)));
}

static void relocate(const BuildTask *task, const char *folder, DiagnosticList *list)
{
    diagnostics_visit_places(list, relocate_place, &(Relocation){task, folder});
    diagnostics_drop_silenced(list);
}

static void deliver_answer(BuildTask *task, VariantOutcome *outcome, const Answer *answer)
{
    Buffer layout = {0};
    Buffer diagnostics = {0};
    if (answer->reflection) {
        json_write_reflection(&layout, NULL, answer->reflection);
        buffer_append_text(&layout, "\n");
    }
    encode_diagnostics(&diagnostics, &outcome->diagnostics);
    diagnostics_free(&outcome->diagnostics);
    if (layout.failed || diagnostics.failed)
        out_of_memory();
    char *instructions = format_string("%u", answer->stats.after.instructions);
    Span parts[RESULT_PART_COUNT] = {
        [RESULT_MODULE_BYTES] = answer->module,
        [RESULT_TWIN] = answer->debug_module,
        [RESULT_LAYOUT] = buffer_span(&layout),
        [RESULT_CODE_HASH] = span_of(answer->code_hash),
        [RESULT_LAYOUT_HASH] = span_of(answer->layout_hash ? answer->layout_hash : ""),
        [RESULT_INSTRUCTIONS] = span_of(instructions),
        [RESULT_DIAGNOSTICS] = buffer_span(&diagnostics),
    };
    Digest key = result_key(&task->keys, &task->text_key, outcome->record.variant);
    put(task, &key, parts, RESULT_PART_COUNT);
    deliver(task, outcome, parts, ORIGIN_BUILT);
    free(instructions);
    buffer_free(&diagnostics);
    buffer_free(&layout);
}

static const char *join_lines(BuildTask *task, Span first, const char *second)
{
    if (first.size == 0)
        return second;
    bool has_both = second && *second;
    return keep(task,
                format_string("%.*s%s%s", (int)first.size, first.data, has_both ? "\n" : "", has_both ? second : ""));
}

static void optimize_variants(BuildTask *task, const Span *compiled, size_t left)
{
    Options options = task->variants->shader->options;
    options.reflection = true;
    options.is_unlegalized |= compiled[COMPILED_IS_UNLEGALIZED].size > 0;
    options.source_prefix_map = join_lines(task, compiled[COMPILED_PREFIX_MAP], options.source_prefix_map);
    const char *folder = keep(task, copy_span(compiled[COMPILED_FOLDER]));
    Optimizer *optimizer = require_memory(optimizer_create(0));
    bool is_prepared = false;
    for (VariantOutcome *outcome = task->outcomes; outcome < task->outcomes + task->count; outcome++) {
        if (outcome->origin != ORIGIN_NONE)
            continue;
        outcome->origin = ORIGIN_BUILT;
        decode_diagnostics(compiled[COMPILED_DIAGNOSTICS], &outcome->diagnostics);
        if (!apply_warning_level(&outcome->diagnostics, &options))
            continue;
        char *spec_constants = variant_spec_constants(outcome->record.variant);
        options.spec_constants = spec_constants ? keep(task, spec_constants) : NULL;
        if (left > 1 && !is_prepared)
            is_prepared = optimizer_prepare(optimizer, compiled[COMPILED_MODULE], &options) != NULL;
        const Result *result = is_prepared ? optimizer_run_variant(optimizer, options.spec_constants)
                                           : optimizer_run(optimizer, compiled[COMPILED_MODULE], &options);
        Answer answer = result_to_answer(optimizer, result, &options, WITH_CODE_HASH | WITH_BORROWED_MODULES);
        DiagnosticList own = {0};
        answer_take_diagnostics(&answer, &own);
        relocate(task, folder, &own);
        diagnostics_merge(&outcome->diagnostics, &own);
        if (answer.code == RPC_OK)
            deliver_answer(task, outcome, &answer);
        answer_free(&answer);
    }
    optimizer_destroy(optimizer);
}

/* A failure is not cached, since its cause may be the machine's. */
static void fail_variants(BuildTask *task, Span diagnostics)
{
    for (VariantOutcome *outcome = task->outcomes; outcome < task->outcomes + task->count; outcome++) {
        if (outcome->origin == ORIGIN_NONE) {
            outcome->origin = ORIGIN_BUILT;
            decode_diagnostics(diagnostics, &outcome->diagnostics);
            apply_warning_level(&outcome->diagnostics, &task->variants->shader->options);
        }
    }
}

/* A source or the compiler may have been replaced since the keys were made. */
static bool are_keys_current(const BuildTask *task)
{
    return source_set_is_current(task->set) && compiler_identity_is_current(task->identity);
}

static void take_compiled(BuildTask *task)
{
    CompilerResult *compiled = &task->compiled;
    const char *folder = task->project->manifest->folder;
    task->is_cacheable = task->is_cacheable && are_keys_current(task);
    relocate(task, folder, &compiled->diagnostics);
    Buffer diagnostics = {0};
    encode_diagnostics(&diagnostics, &compiled->diagnostics);
    if (diagnostics.failed)
        out_of_memory();
    /* Debug info gets paths relative to the manifest, and so is the same in every checkout. */
    char *rule = format_string("%s=.", folder);
    char *prefix_map = compiled_prefix_map(compiled, rule);
    Span parts[COMPILED_PART_COUNT] = {
        [COMPILED_MODULE] = buffer_span(&compiled->module),
        [COMPILED_DIAGNOSTICS] = buffer_span(&diagnostics),
        [COMPILED_FOLDER] = span_of(folder),
        [COMPILED_PREFIX_MAP] = span_of(prefix_map),
        [COMPILED_IS_UNLEGALIZED] = span_of(compiled->is_unlegalized ? "yes" : ""),
    };
    if (compiled->succeeded) {
        put(task, &task->text_key, parts, COMPILED_PART_COUNT);
        optimize_variants(task, parts, task->count);
    } else {
        fail_variants(task, parts[COMPILED_DIAGNOSTICS]);
    }
    free(prefix_map);
    free(rule);
    buffer_free(&diagnostics);
}

/* A #warning leaves nothing in the text, and variants that share a compilation share its messages. */
static void append_messages(Buffer *text, const DiagnosticList *list)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(text, "\n#error %u %s", list->items[i].headline.line, list->items[i].headline.message);
    if (text->failed)
        out_of_memory();
}

static void take_text(BuildTask *task)
{
    bool is_complete = !task->set->sources.may_be_incomplete;
    Buffer *text = &task->compiled.module;
    if (task->compiled.succeeded) {
        append_messages(text, &task->compiled.diagnostics);
    } else {
        buffer_clear(text);
        append_used_macros(text, task->project->compiler, task->set, task->variants);
    }
    task->text_key =
        text_key(task->project->manifest, &task->keys, task->set, buffer_span(text), &task->unlisted_sources);
    task->is_cacheable = (is_complete || task->compiled.succeeded) && are_keys_current(task);
    if (is_complete && task->compiled.succeeded)
        put(task, &task->compile_key, &(Span){task->text_key.hex, DIGEST_LENGTH}, 1);
    compiler_result_free(&task->compiled);
}

static bool find_text_key(BuildTask *task)
{
    if (task->has_text) {
        take_text(task);
        return true;
    }
    Buffer storage = {0};
    Span key;
    bool is_found =
        !task->set->sources.may_be_incomplete && get(task, &task->compile_key, &storage, &key, 1) && is_hash(key);
    if (is_found)
        memcpy(task->text_key.hex, key.data, DIGEST_LENGTH);
    buffer_free(&storage);
    return is_found;
}

TaskNeed task_advance(BuildTask *task)
{
    if (task->has_compiled) {
        take_compiled(task);
        compiler_result_free(&task->compiled);
        return NEEDS_NOTHING;
    }
    const SourceFile *source = task->set->sources.files;
    bool is_module = path_ends_with(source->path, ".spv");
    if (is_module)
        task->text_key = task->compile_key;
    else if (task->is_cacheable && !task->has_text_key && !find_text_key(task))
        return NEEDS_TEXT;
    task->has_text_key = true;

    size_t left = deliver_cached(task);
    if (left == 0)
        return NEEDS_NOTHING;
    Buffer storage = {0};
    Span parts[COMPILED_PART_COUNT] = {
        [COMPILED_MODULE] = buffer_span(&source->text), [COMPILED_FOLDER] = span_of(task->project->manifest->folder)};
    bool has_module = is_module || get(task, &task->text_key, &storage, parts, COMPILED_PART_COUNT);
    if (has_module)
        optimize_variants(task, parts, left);
    buffer_free(&storage);
    return has_module ? NEEDS_NOTHING : NEEDS_MODULE;
}

void task_free(BuildTask *task)
{
    for (size_t i = 0; i < task->count; i++)
        diagnostics_free(&task->outcomes[i].diagnostics);
    free(task->outcomes);
    source_set_release(task->set);
    compiler_result_free(&task->compiled);
    string_list_free(&task->unlisted_sources);
    region_free(&task->memory);
}
