#include "base/os/path_syntax.h"

#include "base/allocate.h"

const char os_separators[] = "/";
const char os_list_separator[] = ":";
const char os_program_suffix[] = "";

size_t os_root_length(const char *path)
{
    return path[0] == '/';
}

bool os_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool os_paths_equal(Span a, Span b)
{
    return spans_equal(a, b);
}

char *os_fold_path(char *path)
{
    return path;
}

char *os_path_in_mirror(const char *mirror, const char *path)
{
    return format_string("%s%s", mirror, path);
}

char *os_path_from_mirror(const char *rest)
{
    return format_string("/%s", rest);
}
