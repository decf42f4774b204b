#include "clients/lib/answers.h"

#include "clients/link/json_memory.h"
#include "clients/link/retry.h"
#include "protocol/members.h"

#include <string.h>

spvopt_status status_of_answer(const Answer *answer)
{
    if (error_is_passing(answer))
        return SPVOPT_UNAVAILABLE;
    switch (answer->code) {
    case RPC_OK:
        return SPVOPT_OK;
    case RPC_MODULE_REJECTED:
        return SPVOPT_REJECTED;
    case RPC_LIMIT_PASSED:
        return SPVOPT_LIMIT_PASSED;
    case RPC_INTERNAL_ERROR:
        return SPVOPT_INTERNAL_ERROR;
    case RPC_BAD_TOKEN:
    case RPC_DAEMON_UNTRUSTED:
        return SPVOPT_DENIED;
    default:
        return SPVOPT_BAD_ARGUMENT;
    }
}

static spvopt_severity severity_named(const char *name)
{
    if (strcmp(name, "error") == 0)
        return SPVOPT_ERROR;
    return strcmp(name, "warning") == 0 ? SPVOPT_WARNING : SPVOPT_REMARK;
}

static void add_diagnostics(spvopt_result *draft, const cJSON *owner)
{
    for (const cJSON *item = first_element(owner, "diagnostics"); item; item = item->next) {
        spvopt_diagnostic diagnostic = {
            .severity = severity_named(text_member(item, "severity", "error")),
            .code = text_member(item, "code", ""),
            .message = text_member(item, "message", ""),
            .file = text_member(item, "file", NULL),
            .line = number_member(item, "line"),
            .column = number_member(item, "column"),
        };
        result_add_diagnostic(draft, diagnostic);
    }
}

static void add_outcome(spvopt_result *draft, const Answer *answer)
{
    draft->code = result_copy_words(draft, answer->module);
    draft->debug_twin = result_copy_words(draft, answer->debug_module);
    draft->code_hash = result_copy_text(draft, text_member(answer->body, "codeHash", NULL));
    add_diagnostics(draft, answer->body);
}

spvopt_result *result_of_answer(const Answer *answer)
{
    spvopt_result draft = {.status = status_of_answer(answer)};
    if (answer->code != RPC_OK) {
        draft.error = result_copy_text(&draft, error_message(answer));
        add_diagnostics(&draft, member(answer->body, "data"));
    } else if (answer->module.size > 0) {
        add_outcome(&draft, answer);
    } else {
        return result_of_failure(SPVOPT_UNAVAILABLE, "the daemon's result has no module");
    }
    return result_seal(&draft);
}

static spvopt_result *result_of_publication(const Answer *change, const char *name)
{
    spvopt_result draft = {.status = cJSON_IsTrue(member(change->body, "ok")) ? SPVOPT_OK : SPVOPT_REJECTED};
    draft.name = result_copy_text(&draft, name);
    add_outcome(&draft, change);
    if (draft.status != SPVOPT_OK && !draft.error)
        draft.error = result_copy_text(&draft, "the build failed");
    return result_seal(&draft);
}

spvopt_result *result_of_change(Span params)
{
    Answer change = {0};
    Buffer module = {0};
    Buffer debug_module = {0};
    Problem problem;
    json_watch_memory();
    bool is_read = answer_read_result(params, &change, &module, &debug_module, &problem);
    const char *name = is_read ? text_member(change.body, "name", NULL) : NULL;
    spvopt_result *result = NULL;
    if (json_lacked_memory())
        result = result_out_of_memory();
    else if (name)
        result = result_of_publication(&change, name);
    answer_free(&change);
    buffer_free(&module);
    buffer_free(&debug_module);
    return result;
}
