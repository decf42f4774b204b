/* Text that people write, as their editors save it. */
#ifndef BASE_IO_TEXT_LINES_H
#define BASE_IO_TEXT_LINES_H

#include "base/buffer.h"
#include "base/problem.h"
#include "base/string_list.h"

/* Reads a small file of settings or secrets, which must be UTF-8. `role` is what messages call it. */
bool text_lines_load(const char *path, const char *role, Buffer *contents, Problem *problem);

/* The same for a list of jobs or flags, which may be of any size, and is stdin for "-". */
bool text_lines_read(const char *path, const char *role, Buffer *contents, Problem *problem);

/* The paths that text_lines_read() was given in this process, which no output may replace. */
const StringList *text_lines_paths(void);

/* Takes the next line off `text`, without its byte-order mark and its LF, CRLF or CR. */
Span text_take_line(Span *text);

#endif
