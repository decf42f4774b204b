/* The passes and presets by name, and the text that strings them together:
 *
 *     pipeline = step {"," step}
 *     step     = name ["{" setting "=" number {"," setting "=" number} "}"]
 */
#ifndef OPT_PIPELINE_H
#define OPT_PIPELINE_H

#include "opt/context/pass.h"

typedef struct Step {
    const PassInfo *pass;
    uint32_t pass_index;
    uint32_t settings[MOST_SETTINGS];
} Step;

typedef struct Pipeline {
    VEC(Step) steps;
    uint32_t opening_steps;  /* the first ones, which come before `specialize` and so are the same in every variant */
    bool is_essential;       /* whether any of its passes is; see PassInfo */
    bool takes_unlegalized;  /* likewise */
    bool promotes_variables; /* likewise */
    bool legalizes;          /* whether any of its presets does */
} Pipeline;

/* Presets are expanded, and the passes that the options call for are added. Text that is wrong fails the job with
 * FAILURE_OPTIONS. */
Pipeline pipeline_parse(Job *job, const Options *options);

/* NULL past the last. */
const PassInfo *pipeline_pass(size_t index);
size_t pipeline_pass_count(void);

#endif
