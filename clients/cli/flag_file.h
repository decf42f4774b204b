/* The file of -Oconfig, cut into arguments. */
#ifndef CLIENTS_CLI_FLAG_FILE_H
#define CLIENTS_CLI_FLAG_FILE_H

#include "protocol/optimize_params.h"

typedef struct FlagFile {
    char **words; /* ends with NULL, as argv does */
    size_t *line_numbers;
    size_t count;
    size_t capacity;
} FlagFile;

/* The words themselves go to `strings`. Call flag_file_free whether or not this succeeds. */
bool flag_file_read(FlagFile *file, const char *path, StringPool *strings, Problem *problem);
void flag_file_free(FlagFile *file);

#endif
