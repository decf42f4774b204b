/* Jobs, and the order in which they get a worker: first come, first served. */
#ifndef SERVER_QUEUE_H
#define SERVER_QUEUE_H

#include "server/call.h"
#include "server/worker.h"

typedef struct Job Job;

struct Job {
    Job *next;
    Call *call;
    Buffer params; /* the message for a worker, until it goes to one; failed if there was no memory for it */
    char *name;    /* for the log; or NULL */
};

Job *job_create(Call *call, Task task, Span params, const char *name);

/* Both answer the job's call, and free the job. */
void job_answer(Job *job, Answer answer);
void job_answer_printed(Job *job, Buffer *printed);

/* All zeroes is empty. */
typedef struct Queue {
    Job *first;
    Job *last;
    size_t length;
} Queue;

void queue_push(Queue *queue, Job *job);

/* Returns NULL if there is none. Jobs whose clients have gone are disposed of on the way. */
Job *queue_pop(Queue *queue);

#endif
