#include "opt/optimize.h"

#include "build_id.h"
#include "debuginfo/debuginfo.h"
#include "opt/hash.h"
#include "opt/pipeline.h"
#include "opt/target_env.h"
#include "spirv/reader.h"
#include "spirv/verifier.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What each arena keeps between jobs. Fresh pages cost more than most shaders do. */
    RETAINED_BYTES = 64 << 20,
};

struct Optimizer {
    Job job;
    Result result;
    Bytes input;
    const Options *options;
    Module *module;
    DebugInfo *debug;      /* NULL if the module was not taken apart */
    const char *last_pass; /* the one to blame if the verifier objects, once the input has passed */
    bool must_change;      /* whether returning the input as it is would be wrong */
    bool result_is_code;   /* the result is already what the code hash is of */
    char message[2 * MESSAGE_SIZE];
};

Optimizer *optimizer_create(size_t memory_limit)
{
    Optimizer *optimizer = calloc(1, sizeof *optimizer);
    if (optimizer)
        job_init(&optimizer->job, memory_limit);
    return optimizer;
}

void optimizer_destroy(Optimizer *optimizer)
{
    if (optimizer)
        job_reset(&optimizer->job, 0);
    free(optimizer);
}

static Bytes bytes_of(Written module)
{
    return (Bytes){(const uint8_t *)module.words, module.word_count * sizeof *module.words};
}

static uint32_t count_real_instructions(const Input *input)
{
    uint32_t count = 0;
    for (uint32_t i = input->first_function; i < input->items.count; i++)
        count += !input->items.items[i].is_debug;
    return count;
}

static void read_input(Optimizer *optimizer, DebugDetail detail)
{
    Job *job = &optimizer->job;
    uint32_t newest_version = target_env_version(job, optimizer->options->target_env);
    Input *input = input_scan(job, optimizer->input.data, optimizer->input.size);
    if (input->words[1] > newest_version)
        job_fail(job, FAILURE_INVALID, "wrong-version", 1, "the module is SPIR-V 1.%u, and %s takes at most 1.%u",
                 input->words[1] >> 8 & 0xffU, optimizer->options->target_env, newest_version >> 8 & 0xffU);
    Module *module = optimizer->module = read_module(input);
    optimizer->debug = debug_lift(input, module, detail);
    verify_module(module);
    canonicalize_module(module);
    optimizer->result.stats.before = (ModuleStats){
        .bytes = (uint32_t)optimizer->input.size,
        .instructions = count_real_instructions(input) - module->trailers.count,
        .functions = module->functions.count,
        .variables = debug_described_variables(optimizer->debug),
    };
}

static void run_passes(Optimizer *optimizer, Pipeline pipeline)
{
    Job *job = &optimizer->job;
    PassStats *stats = NEW_ARRAY(&job->arena, PassStats, pipeline.count);
    optimizer->result.stats.passes = stats;
    optimizer->result.stats.pass_count = pipeline.count;
    for (uint32_t i = 0; i < pipeline.count; i++) {
        const Step *step = &pipeline.items[i];
        Pass pass = {.module = optimizer->module,
                     .options = optimizer->options,
                     .debug = optimizer->debug,
                     .scratch = &job->scratch,
                     .rewrites_allowed = UINT64_MAX};
        memcpy(pass.settings, step->settings, sizeof pass.settings);
        optimizer->last_pass = step->pass->name;
        ArenaMark mark = arena_mark(&job->scratch);
        step->pass->run(&pass);
        arena_rewind(&job->scratch, mark);
        stats[i] = (PassStats){step->pass->name, pass.rewrites};
        if (optimizer->options->validate_after_all)
            verify_after_pass(optimizer->module);
    }
    optimizer->last_pass = NULL;
}

static void run(Optimizer *optimizer)
{
    const Options *options = optimizer->options;
    Result *result = &optimizer->result;
    Pipeline pipeline = pipeline_parse(&optimizer->job, options->pipeline);
    DebugDetail detail = options->debug_info == DEBUG_INFO_STRIP ? DETAIL_NONE : DETAIL_FULL;
    optimizer->must_change = detail != DETAIL_FULL;
    read_input(optimizer, detail);
    run_passes(optimizer, pipeline);

    Lowered lowered = debug_lower(optimizer->debug, (LowerOptions){detail, options->keep_names});
    result->module = bytes_of(lowered.module);
    optimizer->result_is_code = detail == DETAIL_NONE && !options->keep_names;
    result->stats.after = (ModuleStats){
        .bytes = (uint32_t)result->module.size,
        .instructions = lowered.module.real_instructions,
        .functions = optimizer->module->functions.count,
        .variables = lowered.shown_variables,
    };
    result->diagnostics = optimizer->job.diagnostics.items;
    result->diagnostic_count = optimizer->job.diagnostics.count;
}

static void report_failure(Optimizer *optimizer)
{
    Job *job = &optimizer->job;
    Result *result = &optimizer->result;
    *result = (Result){.outcome = OUTCOME_REJECTED, .diagnostics = &job->error, .diagnostic_count = 1};
    if (job->culprit && optimizer->debug)
        debug_locate(optimizer->debug, job->culprit->location, &job->error);
    optimizer->debug = NULL;

    if (job->failure == FAILURE_OPTIONS) {
        result->outcome = OUTCOME_BAD_OPTIONS;
    } else if (job->failure == FAILURE_MEMORY) {
        result->outcome = OUTCOME_OUT_OF_MEMORY;
    } else if (job->failure == FAILURE_UNSUPPORTED && !optimizer->must_change) {
        (void)snprintf(optimizer->message, sizeof optimizer->message, "the module is returned unchanged, since %s",
                       job->error_message);
        job->error.severity = SEVERITY_WARNING;
        job->error.message = optimizer->message;
        result->outcome = OUTCOME_DONE;
        result->module = optimizer->input;
        result->stats.before.bytes = result->stats.after.bytes = (uint32_t)optimizer->input.size;
        optimizer->result_is_code = true;
    } else if (optimizer->last_pass) {
        (void)snprintf(optimizer->message, sizeof optimizer->message,
                       "the pass %s broke a rule, which is a bug in spvopt: %s", optimizer->last_pass,
                       job->error_message);
        job->error.code = "pass-broke-rule";
        job->error.message = optimizer->message;
        result->outcome = OUTCOME_INTERNAL_ERROR;
    }
}

const Result *optimizer_run(Optimizer *optimizer, Bytes input, const Options *options)
{
    job_reset(&optimizer->job, RETAINED_BYTES);
    optimizer->result = (Result){0};
    optimizer->input = input;
    optimizer->options = options;
    optimizer->debug = NULL;
    optimizer->last_pass = NULL;
    optimizer->result_is_code = false;
    if (setjmp(optimizer->job.on_failure))
        report_failure(optimizer);
    else
        run(optimizer);
    return &optimizer->result;
}

bool optimizer_code_hash(Optimizer *optimizer, char hash[HASH_TEXT_SIZE])
{
    if (optimizer->result_is_code) {
        hash_bytes(optimizer->result.module, hash);
        return true;
    }
    if (!optimizer->debug)
        return false;
    if (setjmp(optimizer->job.on_failure))
        return false;
    hash_bytes(bytes_of(debug_lower(optimizer->debug, (LowerOptions){DETAIL_NONE}).module), hash);
    return true;
}

static bool options_are_sound(Job *job, const Options *options)
{
    if (setjmp(job->on_failure))
        return false;
    pipeline_parse(job, options->pipeline);
    target_env_version(job, options->target_env);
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

const char *optimizer_version(void)
{
    return SPVOPT_VERSION;
}

const char *optimizer_build_id(void)
{
    return SPVOPT_BUILD_ID;
}
