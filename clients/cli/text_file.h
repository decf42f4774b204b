/* The text files that people write for the command, as their editors save them. */
#ifndef CLIENTS_CLI_TEXT_FILE_H
#define CLIENTS_CLI_TEXT_FILE_H

#include "protocol/buffer.h"
#include "protocol/problem.h"

/* Reads a file that must be UTF-8. `role` is what messages call it. */
bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem);

/* Takes the next line off `text`, without its byte-order mark and its LF, CRLF or CR. */
Span text_take_line(Span *text);

#endif
