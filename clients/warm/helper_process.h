/* One helper process, seen from the command that started it. */
#ifndef CLIENTS_WARM_HELPER_PROCESS_H
#define CLIENTS_WARM_HELPER_PROCESS_H

#include "clients/warm/installation.h"
#include "clients/warm/messages.h"

#include <uv.h>

typedef struct HelperProcess HelperProcess;

/* These come from the loop, and may call any function here. */
typedef struct HelperEvents {
    void *context;
    void (*replied)(void *context, const JobReply *reply);

    /* It ended by itself or could not be started, and is freed. */
    void (*ended)(void *context, bool had_loaded);
} HelperEvents;

HelperProcess *helper_process_start(uv_loop_t *loop, const char *program_name, const Installation *installation,
                                    HelperEvents events);

/* Empties `message`. Wait for the reply before sending another. */
void helper_process_send(HelperProcess *helper, Buffer *message);

/* Kills and frees it. No event follows. */
void helper_process_stop(HelperProcess *helper);

#endif
