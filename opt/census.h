/* Reads a module back, and says what its code amounts to in the source's terms. */
#ifndef OPT_CENSUS_H
#define OPT_CENSUS_H

#include "debuginfo/census.h"
#include "opt/optimize.h"

typedef void CensusReader(void *context, const Census *census);

/* Calls `read` with a census that lasts for the call. Returns false instead if the module cannot be taken apart. */
bool take_census(Bytes module, CensusReader *read, void *context);

#endif
