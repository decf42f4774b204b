#include "server/queue.h"

#include "protocol/memory.h"

#include <stdlib.h>

Job *job_create(Call *call, Task task, Span params, const char *name)
{
    Job *job = allocate(sizeof *job);
    job->call = call;
    job->name = name ? copy_string(name) : NULL;
    buffer_reserve(&job->params, 1 + params.size);
    buffer_append(&job->params, (Span){&(char){(char)task}, 1});
    buffer_append(&job->params, params);
    call_hold_bytes(call, params.size);
    return job;
}

static void free_job(Job *job)
{
    buffer_free(&job->params);
    free(job->name);
    free(job);
}

void job_answer(Job *job, Answer answer)
{
    call_answer(job->call, answer);
    free_job(job);
}

void job_answer_printed(Job *job, Buffer *printed)
{
    call_answer_printed(job->call, printed);
    free_job(job);
}

void queue_push(Queue *queue, Job *job)
{
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    queue->length++;
}

Job *queue_pop(Queue *queue)
{
    while (queue->first) {
        Job *job = queue->first;
        queue->first = job->next;
        queue->length--;
        if (!call_is_abandoned(job->call))
            return job;
        job_answer(job, answer_error(RPC_INTERNAL_ERROR, "the client has gone"));
    }
    return NULL;
}
