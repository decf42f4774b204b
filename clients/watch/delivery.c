#include "clients/watch/delivery.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "clients/manifest/variant.h"
#include "clients/output/diagnostic_text.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"

#include <stdlib.h>

static bool store(const char *output, const Options *options, const Sources *sources, Answer *answer)
{
    Destination destination = {.module = output, .makes_folders = true, .audience = sources_audience(sources)};
    const char *twin_path = NULL;
    Problem problem;
    bool is_written = store_module(&destination, options, answer, &twin_path, &problem);
    if (!is_written)
        diagnostics_add_error(&answer->diagnostics, "io-error", "%s", problem.text);
    *answer = answer_seal(*answer);
    return is_written && answer->code == RPC_OK;
}

static void print_diagnostics(const char *input, const DiagnosticList *list)
{
    Style style = style_choose(COLOR_AUTO, true);
    Buffer text = {0};
    for (size_t i = 0; i < list->count; i++) {
        OwnedDiagnostic shown = list->items[i];
        if (!path_ends_with(input, ".spv")) /* an offset in a module that nobody sees */
            shown.headline.word_offset = NO_WORD_OFFSET;
        append_diagnostic(&text, &style, input, &shown);
    }
    file_write_all(STANDARD_ERROR, buffer_span(&text));
    buffer_free(&text);
}

/* `output` is NULL if none was written. */
static bool print_json(const char *input, const Variant *variant, const char *output, const BuildResult *built,
                       bool succeeded)
{
    Buffer line = {0};
    json_open_object(&line, NULL);
    json_write_text(&line, "input", input);
    if (variant->shader->path)
        json_write_variant_members(&line, variant);
    else
        json_write_text(&line, "name", variant->name);
    json_write_bool(&line, "ok", succeeded);
    json_write_text(&line, "output", output);
    if (built->answer->code == RPC_OK)
        json_write_result_members(&line, built->answer);
    else
        json_write_diagnostics(&line, &built->answer->diagnostics);
    json_write_number(&line, "compilerMs", built->compiler_ms);
    json_write_number(&line, "optimizerMs", built->optimizer_ms);
    json_close_object(&line);
    Buffer text = {0};
    append_json_line(&text, &line);
    return print_output(&text);
}

static void print_outcome(const char *name, const BuildResult *built, bool succeeded)
{
    if (!succeeded) {
        print_line("failed %s", name);
        return;
    }
    uint32_t instructions = built->answer->stats.after.instructions;
    if (built->compiler_ms > 0)
        print_line("built %s: %u instructions (compiler %.0f ms, optimizer %.1f ms)", name, instructions,
                   built->compiler_ms, built->optimizer_ms);
    else
        print_line("built %s: %u instructions (optimizer %.1f ms)", name, instructions, built->optimizer_ms);
}

bool deliver(const WatchArguments *arguments, Sweep *sweep, const Variant *variant, const BuildResult *built,
             bool is_named)
{
    const ManifestShader *shader = variant->shader;
    const char *name = variant->name;
    char *input =
        os_is_absolute(shader->source) ? copy_string(shader->source) : path_join(arguments->folder, shader->source);
    char *file = format_string("%s%s", name, path_ends_with(name, ".spv") && !shader->path ? "" : ".spv");
    char *output = arguments->output ? path_join(arguments->output, file) : NULL;
    bool was_built = built->answer->code == RPC_OK;
    bool succeeded = was_built && (!output || store(output, &shader->options, sweep->sources, built->answer));
    sweep->failed_count += was_built && !succeeded;
    if (shader->variant_count == 1) {
        print_diagnostics(input, &built->answer->diagnostics);
    } else {
        size_t count = faults_add(&sweep->faults, variant, &built->answer->diagnostics);
        const DiagnosticList *all = &sweep->faults.diagnostics;
        print_diagnostics(name, &(DiagnosticList){.items = all->items + all->count - count, .count = count});
    }
    if (shader->variant_count == 1 || is_named)
        print_outcome(name, built, succeeded);
    bool is_heard = !arguments->json || print_json(input, variant, succeeded ? output : NULL, built, succeeded);
    free(output);
    free(file);
    free(input);
    return is_heard;
}

void print_sweep_summary(const ManifestShader *shader, const Sweep *sweep, double seconds)
{
    if (shader->variant_count == 1)
        return;
    for (size_t i = 0; i < faults_count(&sweep->faults); i++) {
        const OwnedDiagnostic *diagnostic = &sweep->faults.diagnostics.items[i];
        const Annotation *place = &diagnostic->headline;
        char *description = describe_fault(&sweep->faults, fault_at(&sweep->faults, i));
        if (place->file)
            print_line("%s:%u: note: %s [%s]", place->file, place->line, description, diagnostic->code);
        else
            print_line("%s: note: %s [%s]", shader->source, description, diagnostic->code);
        free(description);
    }
    const char *entry = shader->compile.entry_point;
    char *name = entry ? format_string("%s (%s)", shader->name, entry) : copy_string(shader->name);
    if (sweep->failed_count > 0)
        print_line("failed %s: %zu of %zu variants (%.2f s)", name, sweep->failed_count, sweep->count, seconds);
    else
        print_line("built %s: %zu variants (%.2f s)", name, sweep->count, seconds);
    free(name);
}
