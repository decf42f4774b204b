#include "opt/lints/silence.h"

#include "base/span.h"

#include <string.h>

static const char SPACES[] = " \t";
static const char CODE_LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789-";

/* Moves past the word and the spaces before it, if it comes next. */
static bool take(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, SPACES);
    bool is_there = has_prefix(start, word);
    if (is_there)
        *text = start + strlen(word);
    return is_there;
}

/* Whatever follows the last code is the author's reason. */
static bool lists_code(const char *list, const char *code)
{
    do {
        list += strspn(list, SPACES);
        Span listed = {list, strspn(list, CODE_LETTERS)};
        if (span_equals(listed, code))
            return true;
        list += listed.size;
    } while (take(&list, ","));
    return false;
}

bool is_silenced(Severity severity, const char *code, const char *source_line)
{
    for (const char *slash = source_line; severity != SEVERITY_ERROR && slash && (slash = strchr(slash, '/'));) {
        const char *rest = slash++;
        if ((take(&rest, "//") || take(&rest, "/*")) && take(&rest, "spvopt:") && take(&rest, "ignore") &&
            lists_code(rest, code))
            return true;
    }
    return false;
}
