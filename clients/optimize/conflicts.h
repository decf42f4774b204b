#ifndef CLIENTS_OPTIMIZE_CONFLICTS_H
#define CLIENTS_OPTIMIZE_CONFLICTS_H

#include "clients/optimize/plan.h"

/* Refuses a plan that would write one file twice, or replace a file that it reads. Only a module may take the place of
 * its own input. */
bool check_for_conflicts(const RunPlan *plan, const Arguments *arguments, Problem *problem);

/* The same for a command whose one output is no module. */
bool check_page_replaces_nothing(const PlannedJob *job, Problem *problem);

#endif
