#ifndef CLIENTS_CLI_CONFLICTS_H
#define CLIENTS_CLI_CONFLICTS_H

#include "clients/cli/plan.h"

/* Refuses a plan whose result would depend on the order in which its jobs happen to run. */
bool check_for_conflicts(const Plan *plan, const Arguments *arguments, Problem *problem);

#endif
