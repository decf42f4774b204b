#include "clients/watch/delivery.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/utf8.h"
#include "clients/compile/messages.h"
#include "clients/output/diagnostics.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"
#include "protocol/members.h"

#include <stdlib.h>

void print_progress(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

static bool write_module(const char *path, Span module, Audience audience, cJSON *diagnostics)
{
    int status = write_file_and_folders(path, module, audience);
    if (status < 0) {
        char *message = format_string("cannot write %s: %s", path, uv_strerror(status));
        add_error(diagnostics, "io-error", message);
        free(message);
    }
    return status == 0;
}

/* The twin goes first, so that no module is ever shipped whose twin was lost. */
static bool write_outputs(const char *path, const Built *built, Audience audience)
{
    char *twin = built->answer->debug_module.size > 0 ? twin_path_beside(path) : NULL;
    bool written = (!twin || write_module(twin, built->answer->debug_module, audience, built->diagnostics)) &&
                   write_module(path, built->answer->module, audience, built->diagnostics);
    free(twin);
    return written;
}

static void print_diagnostics(const char *input, const cJSON *diagnostics)
{
    cJSON *shown = cJSON_Duplicate(diagnostics, true);
    for (cJSON *diagnostic = shown->child; diagnostic; diagnostic = diagnostic->next) {
        cJSON_AddStringToObject(diagnostic, "input", input);
        if (!path_ends_with(input, ".spv")) /* an offset in a module that nobody sees */
            cJSON_DeleteItemFromObjectCaseSensitive(diagnostic, "wordOffset");
    }
    Style style = style_choose(COLOR_AUTO, true);
    Buffer text = {0};
    append_diagnostics(&text, &style, shown);
    file_write_all(STANDARD_ERROR, buffer_span(&text));
    buffer_free(&text);
    cJSON_Delete(shown);
}

/* Takes over `line`. */
static bool print_json(cJSON *line, const Built *built)
{
    for (cJSON *item = built->answer ? built->answer->body->child : NULL; item; item = item->next) {
        if (item != member(built->answer->body, "diagnostics"))
            cJSON_AddItemReferenceToObject(line, item->string, item);
    }
    cJSON_AddItemReferenceToObject(line, "diagnostics", built->diagnostics);
    cJSON_AddNumberToObject(line, "compilerMs", built->compiler_ms);
    cJSON_AddNumberToObject(line, "optimizerMs", built->optimizer_ms);
    Buffer json = {0};
    Buffer text = {0};
    append_json(&json, line);
    append_valid_utf8(&text, buffer_span(&json));
    buffer_append_text(&text, "\n");
    int status = file_write_all(STANDARD_OUTPUT, buffer_span(&text));
    if (status < 0)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    buffer_free(&text);
    buffer_free(&json);
    cJSON_Delete(line);
    return status == 0;
}

static void print_outcome(const char *name, const Built *built, bool succeeded)
{
    if (!succeeded) {
        print_progress("failed %s", name);
        return;
    }
    uint32_t instructions = number_member(member(member(built->answer->body, "stats"), "after"), "instructions");
    if (built->compiler_ms > 0)
        print_progress("built %s: %u instructions (compiler %.0f ms, optimizer %.1f ms)", name, instructions,
                       built->compiler_ms, built->optimizer_ms);
    else
        print_progress("built %s: %u instructions (optimizer %.1f ms)", name, instructions, built->optimizer_ms);
}

bool deliver(const WatchArguments *arguments, const char *name, const Built *built)
{
    char *input = path_join(arguments->folder, name);
    char *file = format_string("%s%s", name, path_ends_with(name, ".spv") ? "" : ".spv");
    char *output = arguments->output ? path_join(arguments->output, file) : NULL;
    bool succeeded = built->answer && (!output || write_outputs(output, built, audience_of(input)));
    print_diagnostics(input, built->diagnostics);
    print_outcome(name, built, succeeded);

    bool is_heard = true;
    if (arguments->json) {
        cJSON *line = cJSON_CreateObject();
        json_add_text(line, "input", input);
        json_add_text(line, "name", name);
        cJSON_AddBoolToObject(line, "ok", succeeded);
        if (succeeded && output)
            json_add_text(line, "output", output);
        is_heard = print_json(line, built);
    }
    free(output);
    free(file);
    free(input);
    return is_heard;
}
