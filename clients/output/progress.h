/* A progress bar on stderr, if that is a terminal. */
#ifndef CLIENTS_OUTPUT_PROGRESS_H
#define CLIENTS_OUTPUT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ProgressBar {
    size_t total;
    size_t width; /* of the terminal; 0 if there is to be no bar */
    bool visible;
    uint64_t drawn_at;
} ProgressBar;

void progress_init(ProgressBar *progress, size_t total);
void progress_show(ProgressBar *progress, size_t done, size_t failed);

/* Clears the line for other text. */
void progress_hide(ProgressBar *progress);

#endif
