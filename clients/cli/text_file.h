/* The text files that people write for the command, as their editors save them. */
#ifndef CLIENTS_CLI_TEXT_FILE_H
#define CLIENTS_CLI_TEXT_FILE_H

#include "protocol/text_lines.h"

/* Reads a file that must be UTF-8. `role` is what messages call it. */
bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem);

#endif
