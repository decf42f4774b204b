/* The text files that people write for the command, as their editors save them. */
#ifndef BASE_IO_TEXT_FILE_H
#define BASE_IO_TEXT_FILE_H

#include "base/io/text_lines.h"
#include "base/string_list.h"

/* Reads a file that must be UTF-8. `role` is what messages call it. */
bool text_file_read(const char *path, const char *role, Buffer *contents, Problem *problem);

/* The paths of all that this process has read so, which no output may replace. */
const StringList *text_files_read(void);

#endif
