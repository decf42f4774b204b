#include "base/os/path_syntax.h"

#include "base/allocate.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

const char os_separators[] = "/\\";
const char os_list_separator[] = ";";
const char os_program_suffix[] = ".exe";

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

static bool has_drive(const char *path)
{
    return ((path[0] >= 'A' && path[0] <= 'Z') || (path[0] >= 'a' && path[0] <= 'z')) && path[1] == ':';
}

static bool has_server(const char *path)
{
    return is_separator(path[0]) && is_separator(path[1]) && path[2] && !is_separator(path[2]);
}

/* \\?\C:\ and \\.\pipe\ have the shape of \\server\share\, and \\?\UNC\ has one more of those after it. */
size_t os_root_length(const char *path)
{
    if (has_drive(path))
        return is_separator(path[2]) ? 3 : 2;
    if (!has_server(path))
        return is_separator(path[0]);
    bool is_extended_unc =
        path[2] == '?' && is_separator(path[3]) && _strnicmp(path + 4, "UNC", 3) == 0 && is_separator(path[7]);
    size_t length = 2;
    for (int parts = is_extended_unc ? 4 : 2; parts > 0; parts--) {
        length += strcspn(path + length, os_separators);
        length += path[length] != '\0';
    }
    return length;
}

bool os_is_absolute(const char *path)
{
    return has_server(path) || (has_drive(path) && is_separator(path[2]));
}

static char fold_ascii(char character)
{
    return (char)(character == '\\' ? '/' : character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character);
}

/* File systems compare in upper case, by a table that no language changes. */
char *os_fold_path(char *path)
{
    for (char *place = path; *place; place++)
        *place = fold_ascii(*place);
    wchar_t *wide = span_is_ascii(span_of(path)) ? NULL : widen(path);
    if (!wide)
        return path;
    int length = (int)wcslen(wide);
    LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide, length, wide, length, NULL, NULL, 0);
    char *folded = require_memory(narrow(wide, length));
    free(wide);
    free(path);
    return folded;
}

bool os_paths_equal(Span a, Span b)
{
    size_t same = 0;
    while (same < a.size && same < b.size && fold_ascii(a.data[same]) == fold_ascii(b.data[same]))
        same++;
    if (same == a.size || same == b.size)
        return a.size == b.size;
    if (!((a.data[same] | b.data[same]) & 0x80))
        return false;
    char *folded_a = os_fold_path(copy_span(a));
    char *folded_b = os_fold_path(copy_span(b));
    bool are_equal = strcmp(folded_a, folded_b) == 0;
    free(folded_a);
    free(folded_b);
    return are_equal;
}

char *os_path_in_mirror(const char *mirror, const char *path)
{
    if (has_drive(path))
        return format_string("%s/%c%s", mirror, path[0], path + 2);
    return has_server(path) ? format_string("%s/UNC%s", mirror, path + 1) : format_string("%s%s", mirror, path);
}

char *os_path_from_mirror(const char *rest)
{
    if (rest[0] && is_separator(rest[1]))
        return format_string("%c:%s", rest[0], rest + 1);
    bool is_on_server = has_prefix(rest, "UNC") && is_separator(rest[3]);
    return format_string("/%s", is_on_server ? rest + 3 : rest);
}
