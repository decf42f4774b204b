/* The options that say which of a stage's outputs the next stage reads. */
#ifndef OPT_ANALYSIS_LIVE_OUTPUTS_H
#define OPT_ANALYSIS_LIVE_OUTPUTS_H

#include "opt/analysis/stage_io.h"

/* An option that is not set leaves all of its kind live. Fails the job if one is malformed. */
Footprint live_outputs_parse(Job *job, const Options *options);

/* The text of the two options for `live`. */
const char *live_locations_text(Arena *arena, const Footprint *live);
const char *live_built_ins_text(Arena *arena, const Footprint *live);

#endif
