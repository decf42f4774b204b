/* The jobs of one run. The plan is complete and checked before anything is written. */
#ifndef CLIENTS_OPTIMIZE_PLAN_H
#define CLIENTS_OPTIMIZE_PLAN_H

#include "clients/optimize/arguments.h"
#include "protocol/optimize_params.h"

typedef struct PlannedJob {
    const char *input;
    const char *output; /* NULL if the module is only checked */
    const char *twin;   /* where a debug twin goes, if that is beside the output; or NULL */
    Options options;
    RequestTerms terms; /* its own. A daemon is told the input's path if it has no name */
    size_t line;        /* in the jobs file */
} PlannedJob;

typedef struct RunPlan {
    Operation operation;
    PlannedJob *jobs;
    size_t job_count;
    size_t capacity;
    const char *jobs_file; /* or NULL */
    const char *symbols;   /* the folder for debug twins, or NULL */
    bool makes_folders;    /* whether a missing folder above an output is made, or is an error */
    StringList strings;
} RunPlan;

/* Call plan_free whether or not this succeeds. */
bool plan_make(RunPlan *plan, const Arguments *arguments, Problem *problem);
void plan_add(RunPlan *plan, PlannedJob job);
void plan_free(RunPlan *plan);

/* Adds a job for each line of the --jobs file. The command's flags give the options that a line leaves out. */
bool jobs_file_read(RunPlan *plan, const Arguments *arguments, Problem *problem);

/* Refuses a plan that would write one file twice, or replace a file that it reads. Only a module may take the place of
 * its own input. */
bool check_for_conflicts(const RunPlan *plan, const Arguments *arguments, Problem *problem);

/* The same for a command whose one output is no module. */
bool check_page_replaces_nothing(const PlannedJob *job, Problem *problem);

#endif
