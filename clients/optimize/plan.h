/* The jobs of one run. The plan is complete and checked before anything is written. */
#ifndef CLIENTS_OPTIMIZE_PLAN_H
#define CLIENTS_OPTIMIZE_PLAN_H

#include "clients/optimize/arguments.h"
#include "protocol/optimize_params.h"

typedef struct Job {
    const char *input;
    const char *output; /* NULL if the module is only checked */
    const char *twin;   /* where a debug twin goes, if that is beside the output; or NULL */
    Options options;
    const char *name;     /* what a daemon is told that it is called; NULL for the input's path */
    const char *build_id; /* the only build that may run it, or NULL */
    Terms terms;
    size_t line; /* in the jobs file */
} Job;

typedef struct Plan {
    Operation operation;
    Job *jobs;
    size_t job_count;
    size_t capacity;
    const char *jobs_file; /* or NULL */
    const char *symbols;   /* the folder for debug twins, or NULL */
    bool makes_folders;    /* whether a missing folder above an output is made, or is an error */
    StringList strings;
} Plan;

/* Call plan_free whether or not this succeeds. */
bool plan_make(Plan *plan, const Arguments *arguments, Problem *problem);
void plan_add(Plan *plan, Job job);
void plan_free(Plan *plan);

#endif
