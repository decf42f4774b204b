#include "clients/cli/text_file.h"

#include "clients/cli/files.h"
#include "protocol/memory.h"

#include <uv.h>

static StringPool paths_read;

const StringPool *text_files_read(void)
{
    return &paths_read;
}

bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    string_pool_keep(&paths_read, copy_string(path));
    int status = read_file(path, contents);
    if (status < 0)
        return refuse(problem, "cannot read the %s %s: %s", role, path, uv_strerror(status));
    return text_lines_check(path, buffer_span(contents), problem);
}
