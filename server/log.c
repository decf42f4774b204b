#include "server/log.h"

#include "protocol/file_io.h"
#include "protocol/text.h"

void log_line(const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);

    Buffer line = {0};
    buffer_append_text(&line, "spvoptd: ");
    append_printable(&line, buffer_span(&message));
    buffer_append_text(&line, "\n");
    file_write_all(STANDARD_ERROR, buffer_span(&line));
    buffer_free(&line);
    buffer_free(&message);
}
