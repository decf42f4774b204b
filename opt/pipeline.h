/* The passes and presets by name, and the text that strings them together:
 *
 *     pipeline = step {"," step}
 *     step     = name ["{" setting "=" number {"," setting "=" number} "}"]
 */
#ifndef OPT_PIPELINE_H
#define OPT_PIPELINE_H

#include "opt/pass.h"

typedef struct Step {
    const PassInfo *pass;
    uint32_t settings[MOST_SETTINGS];
} Step;

typedef VEC(Step) Pipeline;

/* Presets are expanded. Text that is wrong fails the job with FAILURE_OPTIONS. */
Pipeline pipeline_parse(Job *job, const char *text);

/* NULL past the last. */
const PassInfo *pipeline_pass(size_t index);

#endif
