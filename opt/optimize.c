#include "opt/optimize.h"

#include "base/sha256.h"
#include "debuginfo/lift/validate.h"
#include "debuginfo/twin/twin.h"
#include "opt/analysis/alias.h"
#include "opt/legality.h"
#include "opt/lints/lints.h"
#include "opt/optimizer.h"
#include "opt/reflection/reflect.h"
#include "opt/reports/remarks.h"
#include "opt/reports/symbolize.h"
#include "opt/spec_names.h"
#include "opt/target_env.h"
#include "opt/transforms/spec_defaults.h"
#include "spirv/binary/reader.h"
#include "spirv/invariants/invariants.h"
#include "spirv/validate/validate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What each arena keeps between jobs. Fresh pages cost more than most shaders do. */
    RETAINED_BYTES = 64 << 20,
};

Optimizer *optimizer_create(size_t memory_limit)
{
    Optimizer *optimizer = calloc(1, sizeof *optimizer);
    if (!optimizer)
        return NULL;
    job_init(&optimizer->job, memory_limit);
    job_init(&optimizer->tables.owner, 0);
    return optimizer;
}

void optimizer_destroy(Optimizer *optimizer)
{
    if (!optimizer)
        return;
    job_reset(&optimizer->job, 0);
    job_reset(&optimizer->tables.owner, 0);
    free(optimizer);
}

void optimizer_observe(Optimizer *optimizer, Observer observer)
{
    optimizer->observer = observer;
}

static void enter_stage(const Optimizer *optimizer, const char *stage)
{
    observer_enter_stage(&optimizer->observer, stage);
}

static Span bytes_of(Written module)
{
    return (Span){(const char *)module.words, module.word_count * sizeof *module.words};
}

static uint32_t count_real_instructions(const Input *input)
{
    uint32_t count = 0;
    for (uint32_t i = input->first_function; i < input->items.count; i++)
        count += !input->items.items[i].is_debug;
    return count;
}

static void read_input(Optimizer *optimizer)
{
    Job *job = &optimizer->job;
    const Options *options = optimizer->options;
    optimizer->levels = warning_levels_parse(job, options);
    uint32_t newest_version = target_env_version(job, options->target_env);
    Input *input = optimizer->scanned = input_scan(job, optimizer->input);
    if (input->words[1] > newest_version)
        job_fail(job, FAILURE_INVALID, "wrong-version", 1, "the module is SPIR-V 1.%u, and %s takes at most 1.%u",
                 input->words[1] >> 8 & 0xffU, options->target_env, newest_version >> 8 & 0xffU);
    optimizer->module = read_module(input);
}

/* Passes and lints rely on the invariants, so only validation can be skipped. */
static void prepare_module(Optimizer *optimizer, DebugDetail detail, bool validates)
{
    const Options *options = optimizer->options;
    Input *input = optimizer->scanned;
    Module *module = optimizer->module;
    if (options->drop_shader_debug_info)
        debug_hide_shader_dialect(input);
    optimizer->debug = debug_lift(input, module, detail);
    check_invariants(module);
    if (validates && !options->skip_validation) {
        ValidateOptions rules = validate_options_for(options->target_env);
        rules.is_relaxed = true;
        validate_module(input, module, &rules);
    }
    canonicalize_module(module);
    optimizer->result.stats.before = (ModuleStats){
        .bytes = (uint32_t)optimizer->input.size,
        .instructions = count_real_instructions(input) - module->trailers.count,
        .functions = module->functions.count,
        .variables = debug_described_variables(optimizer->debug),
    };
}

static void run_lints(Optimizer *optimizer)
{
    enter_stage(optimizer, "lint");
    LintOptions lints = warning_levels_for_lints(&optimizer->levels);
    lint_module(optimizer->module, optimizer->debug, &lints);
}

static Lowered lower(Optimizer *optimizer, DebugDetail detail, bool keep_names)
{
    LowerOptions options = {.detail = detail, .keep_names = keep_names, .default_of = evaluate_at_defaults};
    if (detail == DETAIL_FULL && optimizer->scanned->has_debug_info)
        options.read_only_variables = read_only_interface(optimizer->module);
    Lowered lowered = debug_lower(optimizer->debug, options);
    Limit limit = optimizer->options->max_id_bound;
    if (limit.is_set && lowered.module.id_bound > limit.value)
        job_fail(&optimizer->job, FAILURE_INVALID, "too-many-ids", NO_WORD_OFFSET,
                 "the output needs an id bound of %u, and the options allow %" PRIu64, lowered.module.id_bound,
                 limit.value);
    if (detail == DETAIL_NONE && !keep_names)
        optimizer->code = bytes_of(lowered.module);
    return lowered;
}

static Span stripped_code(Optimizer *optimizer)
{
    if (!optimizer->code.data)
        optimizer->code = bytes_of(debug_lower(optimizer->debug, (LowerOptions){.detail = DETAIL_NONE}).module);
    return optimizer->code;
}

static const char *code_hash(Optimizer *optimizer)
{
    if (!*optimizer->code_hash)
        sha256_hex(stripped_code(optimizer), optimizer->code_hash);
    return optimizer->code_hash;
}

static void write_outputs(Optimizer *optimizer, DebugDetail detail)
{
    Result *result = &optimizer->result;
    bool splits = optimizer->options->debug_info == DEBUG_INFO_SPLIT;
    bool keep_names = optimizer->options->keep_names;
    Lowered lowered = lower(optimizer, splits ? DETAIL_NONE : detail, keep_names);
    result->module = bytes_of(lowered.module);
    if (splits && twin_is_useful(optimizer->debug, keep_names)) {
        twin_mark(optimizer->debug, code_hash(optimizer), keep_names);
        lowered = lower(optimizer, detail, keep_names);
        result->debug_module = bytes_of(lowered.module);
    } else if (splits) {
        job_warn(&optimizer->job, "missing-twin", NO_WORD_OFFSET,
                 "no debug twin is written, since the module has no debug info to put in one");
    }
    result->stats.after = (ModuleStats){
        .bytes = (uint32_t)result->module.size,
        .instructions = lowered.module.real_instructions,
        .functions = optimizer->module->functions.count,
        .variables = lowered.shown_variables,
    };
}

static DebugDetail detail_of(const Options *options)
{
    static const DebugDetail details[] = {
        [DEBUG_INFO_KEEP] = DETAIL_FULL,
        [DEBUG_INFO_LINES] = DETAIL_LINES,
        [DEBUG_INFO_STRIP] = DETAIL_NONE,
        [DEBUG_INFO_SPLIT] = DETAIL_FULL,
    };
    return details[options->debug_info];
}

/* All that does not depend on the values of spec constants. */
static void begin_optimizing(Optimizer *optimizer, Pipeline pipeline)
{
    const Options *options = optimizer->options;
    PrefixMap prefix_map = prefix_map_parse(&optimizer->job, options->source_prefix_map);
    if (!pipeline.is_essential && options->debug_info == DEBUG_INFO_STRIP)
        optimizer->fallback = FALLBACK_STRIPPED;
    else if (!pipeline.is_essential && options->debug_info == DEBUG_INFO_KEEP && !options->drop_shader_debug_info &&
             !prefix_map.count)
        optimizer->fallback = FALLBACK_UNCHANGED;
    optimizer->has_passes = pipeline.steps.count;
    read_input(optimizer);
    /* Without a pass, nothing rests on the types that HLSL gets wrong, so such a module can be stripped as it is. */
    bool only_strips = !pipeline.steps.count && options->debug_info == DEBUG_INFO_STRIP;
    optimizer->module->is_unlegalized = pipeline.takes_unlegalized || only_strips;
    prepare_module(optimizer, detail_of(options), !pipeline.takes_unlegalized);
    run_lints(optimizer);
    debug_tidy_mirrors(optimizer->debug, pipeline.promotes_variables);
    optimizer->runner =
        runner_begin(optimizer->module, optimizer->debug, options, &optimizer->observer, &optimizer->tables);
    runner_advance(&optimizer->runner, pipeline, pipeline.opening_steps);
}

static void finish_optimizing(Optimizer *optimizer, Pipeline pipeline)
{
    const Options *options = optimizer->options;
    Runner *runner = &optimizer->runner;
    optimizer->legalizes = pipeline.legalizes;
    runner->options = resolve_spec_names(optimizer->module, optimizer->debug, options);
    runner_finish(runner, pipeline);
    optimizer->result.stats.passes = runner->stats.items;
    optimizer->result.stats.pass_count = runner->stats.count;
    if (pipeline.legalizes)
        check_legality(optimizer->module, options->skip_validation);
    optimizer->result.live_inputs = runner->live_inputs;
    enter_stage(optimizer, "write");
    if (!pipeline.steps.count)
        writer_keep_canonical_ids(optimizer->module, optimizer->scanned);
    debug_map_paths(optimizer->debug, prefix_map_parse(&optimizer->job, options->source_prefix_map));
    write_outputs(optimizer, detail_of(options));
    if (pipeline.legalizes && !options->skip_validation)
        validate_legalized(optimizer->module, stripped_code(optimizer), options->target_env);
    if (runner->remarks)
        remarks_finish(runner->remarks, &optimizer->result.stats);
}

static void optimize(Optimizer *optimizer)
{
    enter_stage(optimizer, "read");
    Pipeline pipeline = pipeline_parse(&optimizer->job, optimizer->options);
    begin_optimizing(optimizer, pipeline);
    finish_optimizing(optimizer, pipeline);
}

static void prepare(Optimizer *optimizer)
{
    enter_stage(optimizer, "read");
    Pipeline pipeline = pipeline_parse(&optimizer->job, optimizer->options);
    begin_optimizing(optimizer, pipeline);
    Prepared *prepared = &optimizer->prepared;
    prepared->checkpoint = job_checkpoint(&optimizer->job);
    prepared->runner = optimizer->runner;
    prepared->scanned = optimizer->scanned;
    prepared->stats = optimizer->result.stats.before;
}

static void optimize_variant(Optimizer *optimizer)
{
    const Prepared *prepared = &optimizer->prepared;
    enter_stage(optimizer, "read");
    job_resume(&optimizer->job, &prepared->checkpoint);
    optimizer->runner = prepared->runner;
    optimizer->module = prepared->runner.module;
    optimizer->debug = prepared->runner.debug;
    optimizer->scanned = prepared->scanned;
    optimizer->result.stats.before = prepared->stats;
    finish_optimizing(optimizer, pipeline_parse(&optimizer->job, optimizer->options));
}

static void validate(Optimizer *optimizer)
{
    enter_stage(optimizer, "read");
    optimizer->fallback = FALLBACK_UNCHANGED;
    read_input(optimizer);
    optimizer->debug = debug_lift(optimizer->scanned, optimizer->module, DETAIL_NONE);
    check_invariants(optimizer->module);
    ValidateOptions rules = validate_options_for(optimizer->options->target_env);
    validate_module(optimizer->scanned, optimizer->module, &rules);
    debug_validate(optimizer->scanned, optimizer->debug);
}

static void lint(Optimizer *optimizer)
{
    /* Only legalizing such a module shows whether it is valid. */
    if (optimizer->options->is_unlegalized) {
        optimize(optimizer);
        return;
    }
    enter_stage(optimizer, "read");
    optimizer->fallback = FALLBACK_UNCHANGED;
    read_input(optimizer);
    prepare_module(optimizer, DETAIL_FULL, true);
    run_lints(optimizer);
}

static void begin_run(Optimizer *optimizer, Span input, const Options *options)
{
    optimizer->result = (Result){0};
    optimizer->input = input;
    optimizer->options = options;
    optimizer->scanned = NULL;
    optimizer->module = NULL;
    optimizer->debug = NULL;
    optimizer->runner.running = NULL;
    optimizer->fallback = FALLBACK_NONE;
    optimizer->code = (Span){0};
    optimizer->code_hash[0] = '\0';
}

static void begin_job(Optimizer *optimizer, Span input, const Options *options)
{
    job_reset(&optimizer->job, RETAINED_BYTES);
    optimizer->prepared.runner.module = NULL;
    begin_run(optimizer, input, options);
}

static const Result *carry_out(Optimizer *optimizer, void (*work)(Optimizer *))
{
    optimizer->gives_module = work == optimize || work == optimize_variant;
    if (setjmp(optimizer->job.on_failure)) {
        report_failure(optimizer);
    } else {
        work(optimizer);
        report_success(optimizer);
    }
    enter_stage(optimizer, NULL);
    return &optimizer->result;
}

const Result *optimizer_run(Optimizer *optimizer, Span input, const Options *options)
{
    begin_job(optimizer, input, options);
    return carry_out(optimizer, optimize);
}

const Result *optimizer_prepare(Optimizer *optimizer, Span input, const Options *options)
{
    optimizer->prepared.input = input;
    optimizer->prepared.options = *options;
    begin_job(optimizer, input, &optimizer->prepared.options);
    return carry_out(optimizer, prepare);
}

const Result *optimizer_run_variant(Optimizer *optimizer, const char *spec_constants)
{
    Prepared *prepared = &optimizer->prepared;
    prepared->options.spec_constants = spec_constants;
    if (!prepared->runner.module)
        return optimizer_run(optimizer, prepared->input, &prepared->options);
    begin_run(optimizer, prepared->input, &prepared->options);
    return carry_out(optimizer, optimize_variant);
}

const Result *optimizer_validate(Optimizer *optimizer, Span input, const Options *options)
{
    begin_job(optimizer, input, options);
    return carry_out(optimizer, validate);
}

const Result *optimizer_lint(Optimizer *optimizer, Span input, const Options *options)
{
    begin_job(optimizer, input, options);
    return carry_out(optimizer, lint);
}

const Result *optimizer_identify(Optimizer *optimizer, Span shipped)
{
    begin_job(optimizer, shipped, NULL);
    if (setjmp(optimizer->job.on_failure))
        report_failure(optimizer);
    else
        identify_shipped(&optimizer->job, shipped, optimizer->code_hash);
    return &optimizer->result;
}

const Result *optimizer_symbolize(Optimizer *optimizer, Span twin, const SymbolQuery *query)
{
    begin_job(optimizer, twin, NULL);
    if (setjmp(optimizer->job.on_failure))
        report_failure(optimizer);
    else
        optimizer->result.symbols = symbolize(&optimizer->job, twin, query, optimizer->code_hash);
    return &optimizer->result;
}

TwinSummary optimizer_summarize_twin(Span twin)
{
    Job job;
    job_init(&job, 0);
    TwinSummary summary = {0};
    summarize_twin(&job, twin, &summary);
    job_reset(&job, 0);
    return summary;
}

bool optimizer_code_hash(Optimizer *optimizer, char hash[HASH_TEXT_SIZE])
{
    if (optimizer->result.outcome != OUTCOME_DONE || !(optimizer->result.module.data || *optimizer->code_hash))
        return false;
    if (setjmp(optimizer->job.on_failure))
        return false;
    memcpy(hash, code_hash(optimizer), HASH_TEXT_SIZE);
    return true;
}

bool optimizer_reflect(Optimizer *optimizer, bool finds_uses, const Reflection **reflection)
{
    *reflection = NULL;
    if (!optimizer->result.module.data || !optimizer->debug)
        return true;
    if (setjmp(optimizer->job.on_failure))
        return false;
    ReflectOptions options = {.was_legalized = optimizer->legalizes, .finds_uses = finds_uses};
    *reflection = reflect_module(optimizer->module, optimizer->scanned, optimizer->debug, options);
    return true;
}

bool optimizer_output_is_legal(Optimizer *optimizer)
{
    if (setjmp(optimizer->job.on_failure))
        return false;
    if (optimizer->debug)
        check_legality(optimizer->module, false);
    return true;
}
