#include "clients/symbols/old_twin.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/output/diagnostics.h"
#include "opt/optimize.h"
#include "protocol/diagnostics.h"
#include "protocol/members.h"
#include "protocol/optimize_answer.h"

#include <stdlib.h>
#include <string.h>

static const char missing_twin[] = "missing-twin";

static TwinSummary summarize(Span twin)
{
    return optimizer_summarize_twin(twin);
}

/* A shader that is edited and compiled without lines rightly ends its old twin. But a module with nothing except names
 * was split before, and the old twin is where its debug info went. */
static bool would_lose_debug_info(const TwinSummary *old, const TwinSummary *fresh)
{
    bool is_of_other_code = *old->code_hash && strcmp(old->code_hash, fresh->code_hash) != 0;
    return old->content > fresh->content && (fresh->content == TWIN_NAMES || !is_of_other_code);
}

static void add_missing_twin(const Options *options, Answer *answer)
{
    Diagnostic diagnostic = {.severity = SEVERITY_WARNING,
                             .code = missing_twin,
                             .word_offset = NO_WORD_OFFSET,
                             .message = "no debug twin is written, since it would replace one with more debug info"};
    if (!optimizer_apply_level(options, &diagnostic))
        return;
    Result result = {.outcome = OUTCOME_REJECTED, .diagnostics = &diagnostic, .diagnostic_count = 1};
    if (diagnostic.severity == SEVERITY_ERROR) {
        answer_free(answer);
        *answer = failure_to_answer(&result);
        return;
    }
    cJSON *holder = cJSON_CreateObject();
    json_add_diagnostics(holder, &result);
    cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(answer->body, "diagnostics"),
                         cJSON_DetachItemFromArray(holder->child, 0));
    cJSON_Delete(holder);
}

static void note_misfit(const char *path, bool has_same_code, const Answer *answer)
{
    char *message = format_string("%s is left as it was, and %s", path,
                                  has_same_code ? "has other names, so give symbolize this module and not its hash"
                                                : "is not this module's twin");
    for (cJSON *warning = (cJSON *)first_element(answer->body, "diagnostics"); warning; warning = warning->next) {
        if (strcmp(text_member(warning, "code", ""), missing_twin) == 0)
            add_note(warning, message);
    }
    free(message);
}

void spare_old_twin(const char *path, const Options *options, Answer *answer)
{
    if (!path_exists(path) || path_is_special(path) || path_is_folder(path))
        return;
    bool has_twin = answer->debug_module.size > 0;
    TwinSummary fresh = summarize(answer->debug_module);
    if (fresh.content == TWIN_LINES)
        return;
    Buffer contents = {0};
    TwinSummary old = {.content = TWIN_LINES}; /* what cannot be read may hold anything */
    if (read_file(path, &contents) == 0)
        old = summarize(buffer_span(&contents));
    buffer_free(&contents);
    if (has_twin && !would_lose_debug_info(&old, &fresh))
        return;

    answer->debug_module = (Span){0};
    cJSON_DeleteItemFromObjectCaseSensitive(answer->body, "debugHash");
    bool has_same_code = *old.code_hash && strcmp(old.code_hash, text_member(answer->body, "codeHash", "")) == 0;
    if (has_same_code && old.ships_names == options->keep_names)
        return;
    if (has_twin)
        add_missing_twin(options, answer);
    note_misfit(path, has_same_code, answer);
}
