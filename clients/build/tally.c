#include "clients/build/tally.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/output/messages.h"
#include "protocol/answer_json.h"

#include <stdlib.h>
#include <string.h>

/* The cache has paths relative to the manifest, and the user needs them relative to the current folder. */
static void place_for_user(void *manifest_path, Annotation *place, MemoryRegion *memory)
{
    const char *manifest = manifest_path;
    if (place->file && !os_is_absolute(place->file))
        place->file = require_memory(region_adopt(
            memory, format_string("%.*s%s", (int)(path_last_part(manifest) - manifest), manifest, place->file)));
}

static void write_path(Buffer *out, const char *name, const Tally *tally, const char *file)
{
    char *path = file ? path_join(tally->project->outputs->path, file) : NULL;
    json_write_text(out, name, path);
    free(path);
}

static void append_json(Buffer *out, const Tally *tally, const VariantOutcome *outcome, bool is_cached)
{
    const VariantRecord *record = &outcome->record;
    Buffer line = {0};
    json_open_object(&line, NULL);
    json_write_variant_members(&line, record->variant);
    json_write_bool(&line, "ok", record->is_ok);
    write_path(&line, "output", tally, record->module);
    write_path(&line, "twin", tally, record->twin);
    write_path(&line, "layout", tally, record->layout);
    json_write_text(&line, "codeHash", record->code_hash);
    json_write_text(&line, "layoutHash", record->layout_hash);
    json_write_bool(&line, "cached", is_cached);
    json_write_diagnostics(&line, &outcome->diagnostics);
    json_close_object(&line);
    append_json_line(out, &line);
}

/* A variant that fails has not gone, so it keeps the files of its last good build. */
static VariantRecord record_of_failure(OutputFolder *outputs, VariantRecord failed)
{
    const VariantRecord *previous = index_record(&outputs->previous, failed.name);
    if (!previous || !output_folder_keep(outputs, previous))
        return failed;
    VariantRecord record = *previous;
    record.variant = failed.variant;
    record.is_ok = false;
    record.key = record.warnings = NULL;
    return record;
}

bool tally_add(void *context, BuildTask *task)
{
    Tally *tally = context;
    Buffer lines = {0};
    tally->audience = audience_in_common(tally->audience, task->audience);
    for (VariantOutcome *outcome = task->outcomes; outcome < task->outcomes + task->count; outcome++) {
        VariantRecord record = outcome->record;
        bool is_cached = record.is_ok && outcome->origin != ORIGIN_BUILT;
        if (outcome->origin != ORIGIN_INDEX)
            record_keep(&record, &tally->memory);
        tally->records[tally->count++] = record.is_ok ? record : record_of_failure(tally->project->outputs, record);
        tally->failed_count += !record.is_ok;
        tally->cached_count += is_cached;
        tally->has_unwritten |= outcome->is_unwritten;
        diagnostics_visit_places(&outcome->diagnostics, place_for_user, (void *)tally->manifest_path);
        faults_add(&tally->faults, record.variant, &outcome->diagnostics);
        if (tally->prints_json)
            append_json(&lines, tally, outcome, is_cached);
    }
    for (size_t i = 0; i < task->unlisted_sources.count; i++)
        dependencies_add(&tally->dependencies, task->unlisted_sources.strings[i]);
    if (tally->prints_json)
        progress_hide(tally->progress);
    return !tally->prints_json || print_output(&lines);
}

void tally_log_faults(Tally *tally, DiagnosticLog *log)
{
    Faults *faults = &tally->faults;
    for (size_t i = 0; i < faults_count(faults); i++) {
        const Fault *fault = fault_at(faults, i);
        OwnedDiagnostic *diagnostic = &faults->diagnostics.items[fault->number];
        char *description = describe_fault(faults, fault);
        if (description) {
            Annotation note = diagnostics_annotation(&faults->diagnostics, span_of(description));
            note.file = diagnostic->headline.file;
            note.line = diagnostic->headline.line;
            diagnostics_add_note(&faults->diagnostics, diagnostic, note);
        }
        log_add(log, fault->first->name, &(DiagnosticList){.items = diagnostic, .count = 1});
        free(description);
    }
}

static size_t count_distinct_code(const Tally *tally)
{
    const char **hashes = allocate((tally->count + 1) * sizeof *hashes);
    size_t count = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->records[i].is_ok)
            hashes[count++] = tally->records[i].code_hash;
    }
    qsort(hashes, count, sizeof *hashes, compare_strings);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || strcmp(hashes[i - 1], hashes[i]) != 0;
    free(hashes);
    return distinct;
}

static void append_count(Buffer *out, size_t count, const char *noun)
{
    buffer_printf(out, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void append_bytes(Buffer *out, uint64_t bytes)
{
    if (bytes < 10000)
        append_count(out, (size_t)bytes, "byte");
    else if (bytes < 1000000)
        buffer_printf(out, "%.0f kB", (double)bytes / 1e3);
    else
        buffer_printf(out, "%.1f MB", (double)bytes / 1e6);
}

void tally_print_summary(const Tally *tally, size_t compilation_count, double seconds)
{
    const OutputFolder *outputs = tally->project->outputs;
    Buffer text = {0};
    append_count(&text, tally->count, "variant");
    if (tally->failed_count > 0)
        buffer_printf(&text, " (%zu failed)", tally->failed_count);
    buffer_append_text(&text, ", ");
    append_count(&text, count_distinct_code(tally), "distinct module");
    buffer_append_text(&text, ", ");
    append_count(&text, tally->cached_count, "cache hit");
    buffer_printf(&text, ", %zu compiled, %.2f s; ", compilation_count, seconds);
    append_bytes(&text, outputs->wanted_bytes);
    buffer_append_text(&text, " in ");
    append_count(&text, outputs->files.length, "file");
    buffer_printf(&text, ", %zu written, %zu removed", outputs->written_count, outputs->removed_count);
    print_line("%s", (const char *)require_memory(text.failed ? NULL : text.data));
    buffer_free(&text);
}

void tally_free(Tally *tally)
{
    faults_free(&tally->faults);
    dependencies_free(&tally->dependencies);
    region_free(&tally->memory);
    free(tally->records);
}
