#ifndef CLIENTS_OUTPUT_EXIT_STATUS_H
#define CLIENTS_OUTPUT_EXIT_STATUS_H

/* The highest of a run wins. */
typedef enum ExitStatus {
    STATUS_DONE,
    STATUS_REJECTED,    /* an input was rejected, though the others were written */
    STATUS_USAGE_OR_IO, /* trying again will not help */
    STATUS_RETRY,       /* it may: the daemon was not reached, was busy, or lost a worker */
} ExitStatus;

static inline void raise_status(ExitStatus *worst, ExitStatus status)
{
    if (status > *worst)
        *worst = status;
}

#endif
