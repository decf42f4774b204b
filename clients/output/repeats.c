#include "clients/output/repeats.h"

#include "protocol/members.h"

#include <search.h>
#include <string.h>

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool is_repeated(SeenWarnings *seen, const cJSON *warning)
{
    char *text = cJSON_PrintUnformatted(warning);
    char **found = text ? tsearch(text, &seen->tree, compare_texts) : NULL;
    if (found && *found == text)
        return false;
    cJSON_free(text);
    return found != NULL;
}

void drop_repeated_warnings(SeenWarnings *seen, cJSON *diagnostics)
{
    for (cJSON *diagnostic = diagnostics->child, *next = NULL; diagnostic; diagnostic = next) {
        next = diagnostic->next;
        if (strcmp(text_member(diagnostic, "severity", ""), "warning") == 0 && is_repeated(seen, diagnostic))
            cJSON_Delete(cJSON_DetachItemViaPointer(diagnostics, diagnostic));
    }
}

void seen_warnings_free(SeenWarnings *seen)
{
    while (seen->tree) {
        char *text = *(char **)seen->tree;
        tdelete(text, &seen->tree, compare_texts);
        cJSON_free(text);
    }
}
