#include "clients/cli/text_file.h"

#include "clients/cli/files.h"
#include "protocol/text.h"

#include <string.h>
#include <uv.h>

bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem)
{
    int status = read_file(path, contents);
    if (status < 0)
        return refuse(problem, "cannot read the %s %s: %s", role, path, uv_strerror(status));
    Span text = buffer_span(contents);
    if (span_starts_with(text, "\xFF\xFE") || span_starts_with(text, "\xFE\xFF") || memchr(text.data, 0, text.size))
        return refuse(problem, "%s is UTF-16 or binary; save it as UTF-8", path);
    return true;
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
