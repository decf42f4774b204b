/* Writes an optimized module, and its debug twin if it was split. */

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/symbols/twins.h"
#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

static const char missing_twin[] = "missing-twin";

/* A shader that is edited and compiled with less debug info rightly ends its old twin. But a module with nothing except
 * names was split before, and the old twin is where its debug info went. */
static bool would_lose_debug_info(const TwinSummary *old, const TwinSummary *fresh)
{
    bool is_of_other_code = *old->code_hash && strcmp(old->code_hash, fresh->code_hash) != 0;
    return old->content > fresh->content && (fresh->content == TWIN_NAMES || !is_of_other_code);
}

static void add_missing_twin(const Options *options, Answer *answer)
{
    static const char message[] = "no debug twin is written, since it would replace one with more debug info";
    Diagnostic warning = {.severity = SEVERITY_WARNING, .code = missing_twin, .message = message};
    if (!optimizer_apply_level(options, &warning))
        return;
    if (warning.severity == SEVERITY_ERROR) {
        answer_free(answer);
        *answer = (Answer){.code = RPC_MODULE_REJECTED, .message = message};
    }
    Annotation headline = {.message = warning.message, .word_offset = NO_WORD_OFFSET};
    diagnostics_add(&answer->diagnostics, (OwnedDiagnostic){warning.severity, missing_twin, .headline = headline});
}

static void note_misfit(DiagnosticList *list, const char *path, const char *misfit)
{
    char *message = format_string("%s is left as it was, and %s", path, misfit);
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].code, missing_twin) == 0)
            diagnostics_add_note(list, &list->items[i], diagnostics_annotation(list, span_of(message)));
    }
    free(message);
}

/* Why the twin that stays may mislead whoever debugs the new module, or NULL. */
static const char *misfit_of(const TwinSummary *old, const TwinSummary *fresh, const Answer *answer, bool keeps_names)
{
    if (!*old->code_hash || !answer->code_hash || strcmp(old->code_hash, answer->code_hash) != 0)
        return "is not this module's twin";
    if (old->ships_names != keeps_names)
        return "has other names, so give symbolize this module and not its hash";
    return fresh->content == TWIN_LINES ? "has variables, but may have older lines; remove it to get the new ones"
                                        : NULL;
}

static void spare_old_twin(const char *path, const Options *options, Answer *answer)
{
    if (!path_exists(path) || path_is_special(path) || path_is_folder(path))
        return;
    bool has_twin = answer->debug_module.size > 0;
    TwinSummary fresh = optimizer_summarize_twin(answer->debug_module);
    if (fresh.content == TWIN_VARIABLES)
        return;
    Buffer contents = {0};
    TwinSummary old = {.content = TWIN_VARIABLES}; /* what cannot be read may hold anything */
    if (read_file(path, &contents) == 0)
        old = optimizer_summarize_twin(buffer_span(&contents));
    buffer_free(&contents);
    if (has_twin && !would_lose_debug_info(&old, &fresh))
        return;

    answer->debug_module = (Span){0};
    answer->debug_hash = NULL;
    const char *misfit = misfit_of(&old, &fresh, answer, options->keep_names);
    if (misfit && has_twin)
        add_missing_twin(options, answer);
    if (misfit && answer->code == RPC_OK)
        note_misfit(&answer->diagnostics, path, misfit);
    *answer = answer_seal(*answer);
}

static bool write_output(const char *path, bool makes_folders, Span module, Audience audience, Problem *problem)
{
    int status = (makes_folders ? write_file_and_folders : write_file_for)(path, module, audience);
    return status >= 0 ||
           refuse(problem, "cannot write %s: %s", path_is_stdout(path) ? "to stdout" : path, uv_strerror(status));
}

static bool write_twin(const Destination *destination, Answer *answer, const char **twin_path, Problem *problem)
{
    /* The hash becomes part of a path, and may have come from a daemon. */
    const char *hash = answer->code_hash;
    if (!hash || hash[strspn(hash, "0123456789abcdef")])
        return refuse(problem, "cannot write the debug twin: it came without a codeHash");
    char *path = destination->symbols ? twin_path_in_symbols(destination->symbols, hash, answer->debug_module)
                                      : twin_path_beside(destination->module);
    *twin_path = require_memory(region_adopt(&answer->memory, path));
    return write_output(*twin_path, destination->makes_folders || destination->symbols, answer->debug_module,
                        destination->audience, problem);
}

bool store_module(const Destination *destination, const Options *options, Answer *answer, const char **twin_path,
                  Problem *problem)
{
    bool is_split = options->debug_info == DEBUG_INFO_SPLIT;
    if (is_split && !destination->symbols) {
        char *path = twin_path_beside(destination->module);
        spare_old_twin(path, options, answer);
        free(path);
    }
    if (answer->code != RPC_OK)
        return true;

    /* The twin goes first, so that no module is ever shipped whose twin was lost. */
    return (!is_split || !answer->debug_module.data || write_twin(destination, answer, twin_path, problem)) &&
           write_output(destination->module, destination->makes_folders, answer->module, destination->audience,
                        problem);
}
