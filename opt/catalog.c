/* What the optimizer can say without a module: its passes and presets, its build, and whether options are sound. */
#include "build_id.h"
#include "debuginfo/twin/prefix_map.h"
#include "opt/optimize.h"
#include "opt/pipeline.h"
#include "opt/presets.h"
#include "opt/target_env.h"
#include "opt/warnings.h"

#include <stdio.h>

static bool options_are_sound(Job *job, const Options *options)
{
    if (setjmp(job->on_failure))
        return false;
    pipeline_parse(job, options);
    prefix_map_parse(job, options->source_prefix_map);
    target_env_version(job, options->target_env);
    warning_levels_parse(job, options);
    return true;
}

bool optimizer_check_options(const Options *options, char *message, size_t message_size)
{
    Job job;
    job_init(&job, 0);
    bool sound = options_are_sound(&job, options);
    if (!sound)
        (void)snprintf(message, message_size, "%s", job.error_message);
    job_reset(&job, 0);
    return sound;
}

bool optimizer_describe_pass(size_t index, PassDescription *description)
{
    const PassInfo *pass = pipeline_pass(index);
    if (pass)
        *description = (PassDescription){pass->name, pass->summary};
    return pass != NULL;
}

const char *optimizer_describe_setting(size_t pass_index, size_t index, uint32_t *initial)
{
    const PassInfo *pass = pipeline_pass(pass_index);
    if (!pass || index >= MOST_SETTINGS)
        return NULL;
    *initial = pass->settings[index].initial;
    return pass->settings[index].name;
}

bool optimizer_describe_preset(size_t index, PassDescription *description)
{
    const Preset *preset = presets;
    for (size_t i = 0; preset->name && i < index; i++)
        preset++;
    *description = (PassDescription){preset->name, preset->text};
    return preset->name != NULL;
}

const char *optimizer_version(void)
{
    return SPVOPT_VERSION;
}

const char *optimizer_build_id(void)
{
    return SPVOPT_BUILD_ID;
}
