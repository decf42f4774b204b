#ifndef CLIENTS_OPTIMIZE_JOBS_FILE_H
#define CLIENTS_OPTIMIZE_JOBS_FILE_H

#include "clients/optimize/plan.h"

/* Adds a job for each line of the --jobs file. The command's flags give the options that a line leaves out. */
bool jobs_file_read(RunPlan *plan, const Arguments *arguments, Problem *problem);

#endif
