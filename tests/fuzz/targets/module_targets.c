/* The targets whose input is a module. Its generator word, which means nothing to the optimizer, seeds the options. */
#include "opt/reports/quotes.h"
#include "tests/fuzz/targets/draft.h"
#include "tests/fuzz/targets/mutators.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_STEPS = 6,
    PLACE_COUNT = 12,
};

typedef struct Trial {
    Random random;
    Span input;
    bool is_valid;
    Options options;
    char pipeline[512];
} Trial;

static void choose_options(Trial *trial)
{
    static const char *const openings[] = {"O", "O", "Os", "legalize-hlsl", "", "ssa-rewrite", "inline,ssa-rewrite"};
    static const char *const values[] = {"0=1", "0=0,1=2", "1=0x80000000,2=1,3=4"};
    Random *random = &trial->random;
    int length = sprintf(trial->pipeline, "%s", RANDOM_ITEM(random, openings));
    for (uint32_t steps = one_in(random, 2) ? 0 : random_below(random, MOST_STEPS); steps > 0; steps--)
        length += sprintf(trial->pipeline + length, "%s%s", length ? "," : "", random_step(random));

    Options *options = &trial->options;
    *options = (Options){.pipeline = trial->pipeline, .warnings = "all=on"};
    options->spec_constants = one_in(random, 8) ? RANDOM_ITEM(random, values) : NULL;
    options->target_env = one_in(random, 4) ? "vulkan1.3" : NULL;
    options->debug_info = one_in(random, 8) ? DEBUG_INFO_LINES : DEBUG_INFO_KEEP;
    options->strict_float = one_in(random, 8);
    options->preserve_bindings = options->preserve_interface = options->preserve_spec_constants = one_in(random, 8);
    options->remarks = one_in(random, 4);
    options->skip_validation = one_in(random, 4);
}

static void explain(const Options *options)
{
    (void)fputs("spvopt", stderr);
    for (size_t i = 0; option_at(i); i++) {
        const OptionInfo *option = option_at(i);
        if (!option_is_set(options, option))
            continue;
        Span text = option->kind == OPTION_BOOLEAN ? span_of("") : option_get_text(options, option);
        (void)fprintf(stderr, " %s%s%.*s", option->flag, text.size ? "=" : "", (int)text.size, text.data);
    }
    (void)fputs("\n", stderr);
}

static const Result *run(size_t optimizer, Span input, Options options)
{
    if (target_explains())
        explain(&options);
    return checked(optimizer_run(target_optimizer(optimizer), input, &options));
}

static bool is_done(const Result *result)
{
    return result->outcome == OUTCOME_DONE;
}

static bool agree(const Result *result, Span expected)
{
    return result->outcome == OUTCOME_OUT_OF_MEMORY || (is_done(result) && spans_equal(result->module, expected));
}

/* One that is "not checked" is not known to be. */
static bool is_valid(const Trial *trial, Span module)
{
    const Result *result =
        optimizer_validate(target_optimizer(1), module, &(Options){.target_env = trial->options.target_env});
    return is_done(checked(result)) && !result->diagnostic_count;
}

static bool check_match(void *context, const QuoteMatch *match)
{
    (void)context;
    EXPECT(!match->source_line || !strchr(match->source_line, '\n'));
    return false;
}

static void symbolize(Trial *trial, Span twin)
{
    Place places[PLACE_COUNT];
    for (size_t i = 0; i < PLACE_COUNT; i++)
        places[i] = (Place){(PlaceKind)(i % 3),
                            random_below(&trial->random, twin.size / (i % 3 == PLACE_WORD_OFFSET ? 8 : 32) + 1)};
    SymbolQuery query = {places, PLACE_COUNT, (ShippedNames)random_below(&trial->random, 3),
                         .is_unsplit = random_below(&trial->random, 4) == 0};
    const Result *result = checked(optimizer_symbolize(target_optimizer(2), twin, &query));
    for (size_t i = 0; is_done(result) && i < PLACE_COUNT; i++)
        EXPECT(result->symbols[i].opcode || !result->symbols[i].frames.count);
    Quote quote = {.opcode = span_of("OpReturn")};
    find_quote(twin, &(QuoteSearch){&quote, ANY_EXECUTION_MODEL, !query.is_unsplit, .found = check_match});
}

static void check_validity(Trial *trial, Span output)
{
    if (trial->is_valid)
        EXPECT(is_valid(trial, output));
}

/* As the trial's own job, whose optimizer is number 0. */
static bool has_same_code(size_t optimizer)
{
    char hash[HASH_TEXT_SIZE];
    char other_hash[HASH_TEXT_SIZE];
    return !optimizer_code_hash(target_optimizer(0), hash) ||
           !optimizer_code_hash(target_optimizer(optimizer), other_hash) || strcmp(hash, other_hash) == 0;
}

static void check_same_code(Trial *trial, Span output)
{
    (void)output;
    Options options = trial->options;
    options.debug_info = DEBUG_INFO_STRIP;
    EXPECT(!is_done(run(1, trial->input, options)) || has_same_code(1));
}

/* Code that had a line but no scope, and has lost the line, takes a scope when it is next read. So the bytes may change
 * once more, though never the code. */
static void check_reading_back(Trial *trial, Span output)
{
    if (!trial->is_valid)
        return;
    Options options = {.debug_info = trial->options.debug_info};
    const Result *again = run(1, output, options);
    if (agree(again, output))
        return;
    EXPECT(is_done(again) && has_same_code(1));
    EXPECT(agree(run(2, again->module, options), again->module));
}

static void check_variants(Trial *trial, Span output)
{
    Optimizer *optimizer = target_optimizer(1);
    checked(optimizer_prepare(optimizer, trial->input, &trial->options));
    checked(optimizer_run_variant(optimizer, "0=3,1=1"));
    EXPECT(agree(checked(optimizer_run_variant(optimizer, trial->options.spec_constants)), output));
}

static void check_twin(Trial *trial, Span output)
{
    (void)output;
    Options options = trial->options;
    options.debug_info = DEBUG_INFO_SPLIT;
    options.keep_names = one_in(&trial->random, 2);
    options.drop_shader_debug_info = one_in(&trial->random, 8);
    options.source_prefix_map = one_in(&trial->random, 4) ? "=/src/" : NULL;
    const Result *split = run(1, trial->input, options);
    if (split->debug_module.size)
        symbolize(trial, split->debug_module);
}

static void ignore_text(void *context, const char *next_pass, const char *text)
{
    (void)context;
    (void)next_pass;
    EXPECT(strlen(text) > 0);
}

static void check_printing(Trial *trial, Span output)
{
    (void)output;
    optimizer_observe(target_optimizer(1), (Observer){.show_module = ignore_text});
    run(1, trial->input, (Options){.skip_validation = true});
    optimizer_observe(target_optimizer(1), (Observer){0});
}

/* Every input goes through its pipeline. To keep the rate up, it then gets only one of the other entry points. */
static void run_module(Span input)
{
    static void (*const checks[])(Trial *, Span) = {check_validity, check_validity, check_same_code, check_reading_back,
                                                    check_variants, check_twin,     check_twin,      check_printing};
    uint32_t seed = 0;
    if (input.size >= (GENERATOR_WORD + 1) * sizeof seed)
        memcpy(&seed, input.data + GENERATOR_WORD * sizeof seed, sizeof seed);
    Trial trial = {.random = {seed}, .input = input};
    choose_options(&trial);
    trial.is_valid = is_valid(&trial, trial.input);
    /* A pass is not to blame for what it makes of an invalid module that nothing has validated. It still may not crash.
     */
    bool is_validated = !trial.options.skip_validation && !strstr(trial.pipeline, "legalize-hlsl") &&
                        !strstr(trial.pipeline, "fix-storage-class");
    trial.options.validate_after_all = trial.is_valid || is_validated;

    const Result *result = run(0, trial.input, trial.options);
    if (is_done(result)) {
        RANDOM_ITEM(&trial.random, checks)(&trial, result->module);
        if (one_in(&trial.random, 8))
            symbolize(&trial, trial.input);
    } else if (one_in(&trial.random, 4)) {
        checked(optimizer_lint(target_optimizer(1), trial.input, &(Options){.skip_validation = true}));
        symbolize(&trial, trial.input);
    }
}

const Target spirv_target = {"spirv", run_module, mutate_code, .blind_percent = 4};
const Target debug_info_target = {"debug-info", run_module, mutate_debug_info, .blind_percent = 2};
