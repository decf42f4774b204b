/* Lets users give spec constants by name. Passes see no names, so these become ids before any pass reads them. */
#ifndef OPT_SPEC_NAMES_H
#define OPT_SPEC_NAMES_H

#include "debuginfo/debuginfo.h"
#include "opt/context/options.h"

/* The same options with ids alone, in the job's arena if they differ. A name that the module lacks gets a warning. */
const Options *resolve_spec_names(Module *module, const DebugInfo *debug, const Options *options);

#endif
