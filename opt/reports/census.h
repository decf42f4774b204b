/* Reads a module back, and says what its code amounts to in the source's terms. */
#ifndef OPT_REPORTS_CENSUS_H
#define OPT_REPORTS_CENSUS_H

#include "base/span.h"
#include "debuginfo/query/census.h"

typedef void CensusReader(void *context, const Census *census);

/* Calls `read` with a census that lasts for the call. Returns false instead if the module cannot be taken apart. */
bool take_census(Span module, CensusReader *read, void *context);

#endif
