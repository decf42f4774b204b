/* The text files that people write for the command, as their editors save them. */
#ifndef CLIENTS_CLI_TEXT_FILE_H
#define CLIENTS_CLI_TEXT_FILE_H

#include "protocol/optimize_params.h"
#include "protocol/text_lines.h"

/* Reads a file that must be UTF-8. `role` is what messages call it. */
bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem);

/* The paths of all that this process has read so, which no output may replace. */
const StringPool *text_files_read(void);

#endif
