/* Text that people write, as their editors save it. */
#ifndef BASE_IO_TEXT_LINES_H
#define BASE_IO_TEXT_LINES_H

#include "base/buffer.h"
#include "base/problem.h"

/* Reads a small file of settings or secrets, which must be UTF-8. `role` is what messages call it. */
bool text_lines_load(const char *path, const char *role, Buffer *contents, Problem *problem);

/* Refuses UTF-16 and binary contents. */
bool text_lines_check(const char *path, Span contents, Problem *problem);

/* Takes the next line off `text`, without its byte-order mark and its LF, CRLF or CR. */
Span text_take_line(Span *text);

#endif
