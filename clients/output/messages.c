#include "clients/output/messages.h"

#include "base/io/descriptors.h"
#include "base/utf8.h"

void append_json_line(Buffer *out, Buffer *json)
{
    append_printable_json(out, buffer_span(json));
    buffer_append_text(out, "\n");
    out->failed |= json->failed;
    buffer_free(json);
}

void append_line(Buffer *out, Buffer *line)
{
    append_printable(out, buffer_span(line));
    buffer_append_text(out, "\n");
    buffer_free(line);
}

bool print_output(Buffer *text)
{
    int status = text->failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(text));
    buffer_free(text);
    if (status < 0)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    return status >= 0;
}

void print_line(const char *format, ...)
{
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    Buffer out = {0};
    append_line(&out, &line);
    file_write_all(STANDARD_ERROR, buffer_span(&out));
    buffer_free(&out);
}
