#include "clients/watch/delivery.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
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
static bool print_json(const char *input, const char *name, const char *output, const BuildResult *built,
                       bool succeeded)
{
    Buffer line = {0};
    json_open_object(&line, NULL);
    json_write_text(&line, "input", input);
    json_write_text(&line, "name", name);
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

bool deliver(const WatchArguments *arguments, const char *name, const Sources *sources, const BuildResult *built)
{
    char *input = path_join(arguments->folder, name);
    char *file = format_string("%s%s", name, path_ends_with(name, ".spv") ? "" : ".spv");
    char *output = arguments->output ? path_join(arguments->output, file) : NULL;
    bool succeeded =
        built->answer->code == RPC_OK && (!output || store(output, &arguments->build.options, sources, built->answer));
    print_diagnostics(input, &built->answer->diagnostics);
    print_outcome(name, built, succeeded);
    bool is_heard = !arguments->json || print_json(input, name, succeeded ? output : NULL, built, succeeded);
    free(output);
    free(file);
    free(input);
    return is_heard;
}
