#include "clients/cli/text_file.h"

#include "clients/cli/files.h"

#include <uv.h>

bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    int status = read_file(path, contents);
    if (status < 0)
        return refuse(problem, "cannot read the %s %s: %s", role, path, uv_strerror(status));
    return text_lines_check(path, buffer_span(contents), problem);
}
