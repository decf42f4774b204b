#include "clients/output/repeats.h"

#include "clients/output/diagnostic_text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool is_repeated(SeenWarnings *seen, const char *input, const OwnedDiagnostic *warning)
{
    Buffer text = {0};
    append_diagnostic(&text, &(Style){0}, input, warning);
    buffer_printf(&text, "%s", input);
    char **found = text.failed ? NULL : tsearch(text.data, &seen->tree, compare_texts);
    if (found && *found == text.data)
        return false;
    buffer_free(&text);
    return found != NULL;
}

void drop_repeated_warnings(SeenWarnings *seen, const char *input, DiagnosticList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].severity != SEVERITY_WARNING || !is_repeated(seen, input, &list->items[i]))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void seen_warnings_free(SeenWarnings *seen)
{
    while (seen->tree) {
        char *text = *(char **)seen->tree;
        tdelete(text, &seen->tree, compare_texts);
        free(text);
    }
}
