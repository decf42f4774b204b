#include "opt/pipeline.h"

#include "base/spelling.h"
#include "opt/analysis/live_outputs.h"
#include "opt/fold/spec_values.h"
#include "opt/presets.h"

#include <string.h>

enum {
    MOST_STEPS = 4096,
    LONGEST_QUOTE = 64,
};

/* The build lists each opt/passes/NAME.c, which defines pass_NAME. */
#define PASS(name) extern const PassInfo pass_##name;
#include "pass_list.inc"
#undef PASS

static const PassInfo *const passes[] = {
#define PASS(name) &pass_##name,
#include "pass_list.inc"
#undef PASS
};

size_t pipeline_pass_count(void)
{
    return COUNT_OF(passes);
}

const PassInfo *pipeline_pass(size_t index)
{
    return index < COUNT_OF(passes) ? passes[index] : NULL;
}

typedef struct Parser {
    Job *job;
    const char *at;
} Parser;

typedef struct Word {
    const char *text;
    int length;
} Word;

static void skip_spaces(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool accept(Parser *parser, char wanted)
{
    skip_spaces(parser);
    bool found = *parser->at == wanted;
    parser->at += found;
    return found;
}

static Word read_word(Parser *parser)
{
    skip_spaces(parser);
    size_t length = strcspn(parser->at, " \t\r\n,{}=");
    Word word = {parser->at, length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE};
    parser->at += length;
    return word;
}

static bool spells(Word word, const char *name)
{
    return name && *name == *word.text && strncmp(word.text, name, (size_t)word.length) == 0 && !name[word.length];
}

static _Noreturn void expected(const Parser *parser, const char *what)
{
    if (!*parser->at)
        job_fail(parser->job, FAILURE_OPTIONS, "bad-pipeline", NO_WORD_OFFSET, "the pipeline ends where %s is expected",
                 what);
    job_fail(parser->job, FAILURE_OPTIONS, "bad-pipeline", NO_WORD_OFFSET,
             "the pipeline has \"%.*s\" where %s is expected", LONGEST_QUOTE, parser->at, what);
}

static uint32_t read_number(Parser *parser)
{
    skip_spaces(parser);
    uint64_t number = 0;
    const char *end = parser->at;
    for (; *end >= '0' && *end <= '9' && number <= INT32_MAX; end++)
        number = number * 10 + (uint64_t)(*end - '0');
    if (end == parser->at || number > INT32_MAX)
        expected(parser, "a whole number below 2^31");
    parser->at = end;
    return (uint32_t)number;
}

static void read_settings(Parser *parser, Step *step)
{
    if (!accept(parser, '{') || accept(parser, '}'))
        return;
    do {
        Word name = read_word(parser);
        size_t index = 0;
        while (index < MOST_SETTINGS && !spells(name, step->pass->settings[index].name))
            index++;
        if (index == MOST_SETTINGS)
            job_fail(parser->job, FAILURE_OPTIONS, "bad-pipeline", NO_WORD_OFFSET,
                     "the pass %s has no setting \"%.*s\"", step->pass->name, name.length, name.text);
        if (!accept(parser, '='))
            expected(parser, "\"=\"");
        step->settings[index] = read_number(parser);
    } while (accept(parser, ','));
    if (!accept(parser, '}'))
        expected(parser, "\"}\"");
}

static _Noreturn void refuse_name(const Parser *parser, Word name)
{
    Suggestion suggestion = {.typed = {name.text, (size_t)name.length}};
    for (size_t i = 0; presets[i].name; i++)
        suggestion_consider(&suggestion, span_of(presets[i].name));
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        suggestion_consider(&suggestion, span_of(passes[i]->name));
    job_fail(parser->job, FAILURE_OPTIONS, "bad-pipeline", NO_WORD_OFFSET, "there is no pass or preset \"%.*s\"%s",
             name.length, name.text, suggestion_question(&suggestion, ""));
}

static void read_pass(Parser *parser, Word name, Pipeline *pipeline)
{
    Step step = {0};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (spells(name, passes[i]->name))
            step = (Step){.pass = passes[i], .pass_index = (uint32_t)i};
    }
    if (!name.length)
        expected(parser, "the name of a pass");
    if (!step.pass)
        refuse_name(parser, name);
    if (pipeline->steps.count == MOST_STEPS)
        job_fail(parser->job, FAILURE_OPTIONS, "bad-pipeline", NO_WORD_OFFSET, "the pipeline has more than %d passes",
                 MOST_STEPS);
    for (size_t i = 0; i < MOST_SETTINGS; i++)
        step.settings[i] = step.pass->settings[i].initial;
    read_settings(parser, &step);
    pipeline->is_essential |= step.pass->is_essential;
    pipeline->takes_unlegalized |= step.pass->takes_unlegalized;
    pipeline->promotes_variables |= step.pass->promotes_variables;
    vec_push(&parser->job->arena, pipeline->steps, step);
}

static void read_step(Parser *parser, Pipeline *pipeline)
{
    Word name = read_word(parser);
    for (const Preset *preset = presets; preset->name; preset++) {
        if (!spells(name, preset->name))
            continue;
        pipeline->legalizes |= preset->legalizes;
        Parser inner = {parser->job, preset->text};
        size_t opening = preset->opening && !pipeline->steps.count ? strlen(preset->opening) : 0;
        do {
            pipeline->opening_steps += inner.at < preset->text + opening;
            read_pass(&inner, read_word(&inner), pipeline);
        } while (accept(&inner, ','));
        return;
    }
    read_pass(parser, name, pipeline);
}

static void insert_step(Job *job, Pipeline *pipeline, const PassInfo *pass, uint32_t index)
{
    read_step(&(Parser){job, pass->name}, pipeline);
    Step step = vec_last(pipeline->steps);
    Step *place = &pipeline->steps.items[index];
    memmove(place + 1, place, (size_t)(&vec_last(pipeline->steps) - place) * sizeof *place);
    *place = step;
}

Pipeline pipeline_parse(Job *job, const Options *options)
{
    spec_values_check(job, options->spec_constants);
    spec_values_check(job, options->spec_defaults);
    live_outputs_parse(job, options);
    Pipeline pipeline = {0};
    if (options->is_unlegalized)
        read_step(&(Parser){job, "legalize-hlsl"}, &pipeline);
    Parser parser = {job, options->pipeline ? options->pipeline : ""};
    skip_spaces(&parser);
    for (bool goes_on = *parser.at; goes_on; goes_on = accept(&parser, ','))
        read_step(&parser, &pipeline);
    if (*parser.at)
        expected(&parser, "\",\"");
    if (pipeline.takes_unlegalized) {
        if (pipeline.steps.items[0].pass != &pass_fix_storage_class)
            insert_step(job, &pipeline, &pass_fix_storage_class, 0);
        pipeline.opening_steps++;
    }
    if (options->spec_constants || options->spec_defaults)
        insert_step(job, &pipeline, &pass_specialize, pipeline.opening_steps);
    return pipeline;
}
