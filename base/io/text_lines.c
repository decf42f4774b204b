#include "base/io/text_lines.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/utf8.h"

#include <string.h>

enum {
    MOST_BYTES = 1 << 20,
};

static StringList paths_read;

/* `status` is that of reading it. */
static bool check_text(const char *path, const char *role, int status, Span contents, Problem *problem)
{
    if (status < 0)
        return refuse(problem, "cannot read the %s %s: %s", role, path, uv_strerror(status));
    if (span_starts_with(contents, "\xFF\xFE") || span_starts_with(contents, "\xFE\xFF") ||
        memchr(contents.data, 0, contents.size))
        return refuse(problem, "%s is UTF-16 or binary; save it as UTF-8", path);
    return true;
}

bool text_lines_load(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    int status = read_file_within(path, MOST_BYTES, contents);
    return check_text(path, role, status, buffer_span(contents), problem);
}

bool text_lines_read(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    if (string_list_find(&paths_read, path) == paths_read.count)
        string_list_add(&paths_read, copy_string(path));
    int status = read_file(path, contents);
    return check_text(path, role, status, buffer_span(contents), problem);
}

const StringList *text_lines_paths(void)
{
    return &paths_read;
}

Span text_take_line(Span *text)
{
    Span line = {text->data, 0};
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *text = span_after(*text, line.size);
    if (text->size > 0)
        *text = span_after(*text, span_starts_with(*text, "\r\n") ? 2 : 1);
    /* Files that were joined end to end have a mark at the start of each. */
    return span_starts_with(line, UTF8_BYTE_ORDER_MARK) ? span_after(line, strlen(UTF8_BYTE_ORDER_MARK)) : line;
}
