#include "clients/lib/result.h"

#include <stdlib.h>
#include <string.h>

static void *copy(spvopt_result *draft, const void *data, size_t size)
{
    void *memory = malloc(size);
    draft->lacked_memory |= !memory;
    return memory ? memcpy(memory, data, size) : NULL;
}

char *result_copy_text(spvopt_result *draft, const char *text)
{
    return text ? copy(draft, text, strlen(text) + 1) : NULL;
}

Words result_copy_words(spvopt_result *draft, Span bytes)
{
    return (Words){bytes.size > 0 ? copy(draft, bytes.data, bytes.size) : NULL, bytes.size};
}

void result_add_diagnostic(spvopt_result *draft, spvopt_diagnostic diagnostic)
{
    if (draft->diagnostic_count == draft->diagnostic_capacity) {
        size_t capacity = 2 * draft->diagnostic_capacity + 4;
        spvopt_diagnostic *grown = realloc(draft->diagnostics, capacity * sizeof *grown);
        if (!grown) {
            draft->lacked_memory = true;
            return;
        }
        draft->diagnostics = grown;
        draft->diagnostic_capacity = capacity;
    }
    diagnostic.code = result_copy_text(draft, diagnostic.code);
    diagnostic.message = result_copy_text(draft, diagnostic.message);
    diagnostic.file = result_copy_text(draft, diagnostic.file);
    draft->diagnostics[draft->diagnostic_count++] = diagnostic;
    if (draft->status != SPVOPT_OK && !draft->error && diagnostic.severity == SPVOPT_ERROR)
        draft->error = result_copy_text(draft, diagnostic.message);
}

static void free_parts(spvopt_result *result)
{
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        free((char *)result->diagnostics[i].code);
        free((char *)result->diagnostics[i].message);
        free((char *)result->diagnostics[i].file);
    }
    free(result->diagnostics);
    free(result->error);
    free(result->name);
    free(result->code_hash);
    free(result->code.data);
    free(result->debug_twin.data);
}

spvopt_result *result_seal(spvopt_result *draft)
{
    spvopt_result *result = draft->lacked_memory ? NULL : copy(draft, draft, sizeof *draft);
    if (result)
        return result;
    free_parts(draft);
    return result_out_of_memory();
}

spvopt_result *result_of_failure(spvopt_status status, const char *error)
{
    spvopt_result draft = {.status = status};
    draft.error = result_copy_text(&draft, error);
    return result_seal(&draft);
}

spvopt_result *result_out_of_memory(void)
{
    static spvopt_result shared = {.status = SPVOPT_LIMIT_PASSED, .is_shared = true, .error = "out of memory"};
    return &shared;
}

void result_free(spvopt_result *result)
{
    if (!result || result->is_shared)
        return;
    free_parts(result);
    free(result);
}
