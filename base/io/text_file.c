#include "base/io/text_file.h"

#include "base/allocate.h"
#include "base/io/files.h"

#include <uv.h>

static StringList paths_read;

const StringList *text_files_read(void)
{
    return &paths_read;
}

bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    string_list_add(&paths_read, copy_string(path));
    int status = read_file(path, contents);
    if (status < 0)
        return refuse(problem, "cannot read the %s %s: %s", role, path, uv_strerror(status));
    return text_lines_check(path, buffer_span(contents), problem);
}
