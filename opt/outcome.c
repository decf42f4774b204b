/* How a job ends: its diagnostics at their levels, the place of its error, or what will do in place of its output. */
#include "debuginfo/lift/strip_words.h"
#include "opt/optimizer.h"
#include "opt/reports/locate.h"

#include <stdio.h>

static Span bytes_of_words(Words words)
{
    return (Span){(const char *)words.items, words.count * sizeof *words.items};
}

/* Gives the result its diagnostics, at the levels that the options ask for. */
static void settle_diagnostics(Optimizer *optimizer, Diagnostic *diagnostics, size_t count)
{
    Result *result = &optimizer->result;
    count = warning_levels_apply(&optimizer->levels, diagnostics, count);
    for (size_t i = 0; i < count && result->outcome == OUTCOME_DONE; i++) {
        if (diagnostics[i].severity == SEVERITY_ERROR)
            *result = (Result){.outcome = OUTCOME_REJECTED};
    }
    result->diagnostics = diagnostics;
    result->diagnostic_count = count;
}

void report_success(Optimizer *optimizer)
{
    Diagnostic *diagnostics = optimizer->job.diagnostics.items;
    settle_diagnostics(optimizer, diagnostics, optimizer->job.diagnostics.count);
    quote_instructions(optimizer->scanned, true, diagnostics, optimizer->result.diagnostic_count);
}

/* If memory runs out here, the failure is reported with what is known so far. */
static void locate_failure(Optimizer *optimizer)
{
    Job *job = &optimizer->job;
    if (setjmp(job->on_failure))
        return;
    if (job->culprit && optimizer->debug)
        locate_in_source(optimizer->debug, job->culprit, &optimizer->failure);
    if (optimizer->scanned)
        quote_instructions(optimizer->scanned, optimizer->module != NULL, &optimizer->failure, 1);
}

/* Gives the module its code hash too, which leaves out debug info here as everywhere. Returns false if that fails. */
static bool strip_unread(Optimizer *optimizer, Span *stripped)
{
    Job *job = &optimizer->job;
    Span input = optimizer->input;
    if (setjmp(job->on_failure))
        return false;
    *stripped = optimizer->code = bytes_of_words(debug_strip_words(job, input, false));
    if (optimizer->options->keep_names)
        *stripped = bytes_of_words(debug_strip_words(job, input, true));
    return true;
}

/* For a module that cannot be taken apart. Returns whether something else will do, and makes the failure a warning. */
static bool fall_back(Optimizer *optimizer, Span *module)
{
    char reason[MESSAGE_SIZE];
    (void)snprintf(reason, sizeof reason, "%s", optimizer->job.error_message);
    bool strips = optimizer->fallback == FALLBACK_STRIPPED;
    Span stripped = optimizer->code = optimizer->input;
    if (optimizer->fallback == FALLBACK_NONE || (!strip_unread(optimizer, &stripped) && strips))
        return false;
    *module = strips ? stripped : optimizer->input;
    const char *outcome = strips ? "stripped but not optimized" : "returned unchanged";
    (void)snprintf(optimizer->message, sizeof optimizer->message, "the module is %s, since %s",
                   optimizer->gives_module ? outcome : "not checked", reason);
    optimizer->failure.severity = SEVERITY_WARNING;
    return true;
}

void report_failure(Optimizer *optimizer)
{
    Span module = {0};
    Job *job = &optimizer->job;
    Result *result = &optimizer->result;
    Diagnostic *failure = &optimizer->failure;
    *result = (Result){.outcome = OUTCOME_REJECTED};
    *failure = job->error;
    failure->message = optimizer->message;
    (void)snprintf(optimizer->message, sizeof optimizer->message, "%s", job->error_message);

    if (job->failure == FAILURE_OPTIONS) {
        result->outcome = OUTCOME_BAD_OPTIONS;
    } else if (job->failure == FAILURE_MEMORY) {
        result->outcome = OUTCOME_OUT_OF_MEMORY;
    } else if (job->failure == FAILURE_UNSUPPORTED) {
        result->outcome = fall_back(optimizer, &module) ? OUTCOME_DONE : OUTCOME_REJECTED;
    } else if (optimizer->runner.running && job->culprit && job->failure != FAILURE_REFUSED) {
        (void)snprintf(optimizer->message, sizeof optimizer->message,
                       "the pass %s broke a rule, which is a bug in spvopt: %s", optimizer->runner.running,
                       job->error_message);
        failure->code = "pass-broke-rule";
        result->outcome = OUTCOME_INTERNAL_ERROR;
    }
    locate_failure(optimizer);
    optimizer->debug = NULL;
    bool did_all_that_was_asked =
        result->outcome == OUTCOME_DONE && optimizer->fallback == FALLBACK_STRIPPED && !optimizer->has_passes;
    settle_diagnostics(optimizer, failure, did_all_that_was_asked ? 0 : 1);

    if (result->outcome == OUTCOME_DONE && optimizer->gives_module) {
        result->module = module;
        result->stats.before.bytes = (uint32_t)optimizer->input.size;
        result->stats.after.bytes = (uint32_t)module.size;
    }
}
