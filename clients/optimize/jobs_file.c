#include "clients/optimize/plan.h"

#include "base/io/text_lines.h"
#include "opt/optimize.h"

enum {
    OUTPUT_PARAMS = 3, /* the last of a line's own, which only optimizing takes */
};

static bool check_path(const char *path, const char *name, Problem *problem)
{
    if (!path)
        return refuse(problem, "\"%s\" is missing", name);
    return *path || refuse(problem, "\"%s\" is empty", name);
}

static bool read_terms(RequestTerms *terms, Span timeout, Span publish, const Arguments *arguments, Problem *problem)
{
    if (terms->priority && !check_priority(terms->priority, "\"priority\"", problem))
        return false;
    if (timeout.data &&
        (!span_to_size(timeout, &terms->timeout_ms) || terms->timeout_ms < 1 || terms->timeout_ms > LONGEST_TIMEOUT_MS))
        return refuse(problem, "\"timeoutMs\" must be a whole number from 1 to %d", LONGEST_TIMEOUT_MS);
    if (timeout.data && !check_timeout_has_daemon(&arguments->endpoint, "\"timeoutMs\"", problem))
        return false;
    if (publish.data && json_type(publish) != JSON_BOOLEAN)
        return refuse(problem, "\"publish\" must be true or false");
    terms->publish = span_equals(publish, "true");
    return !terms->publish || (arguments->endpoint.text && !arguments->remote.falls_back) ||
           refuse(problem, "\"publish\" needs a daemon: give --connect, without --fallback");
}

static bool read_job(RunPlan *plan, const Arguments *arguments, Span object, size_t line, Problem *problem)
{
    if (json_type(object) != JSON_OBJECT)
        return refuse(problem, "each line must be one JSON object");
    PlannedJob job = {.options = arguments->options, .line = line};
    Span timeout = {0};
    Span publish = {0};
    const ExtraParam extras[] = {
        {"input", .text = &job.input},
        {"name", .text = &job.terms.name},
        {"buildId", .text = &job.terms.build_id},
        {"priority", .text = &job.terms.priority},
        {"timeoutMs", .json = &timeout},
        {"output", .text = &job.output},
        {"publish", .json = &publish},
        {"channel", .text = &job.terms.channel},
    };
    bool has_output = plan->operation == OPERATION_OPTIMIZE;
    size_t extra_count = COUNT_OF(extras) - (has_output ? 0 : OUTPUT_PARAMS);
    if (!params_read(object, plan->operation, &job.options, extras, extra_count, &plan->strings, problem) ||
        !check_path(job.input, "input", problem) || (has_output && !check_path(job.output, "output", problem)) ||
        !read_terms(&job.terms, timeout, publish, arguments, problem) ||
        !optimizer_check_options(&job.options, problem->text, sizeof problem->text))
        return false;
    plan_add(plan, job);
    return true;
}

static bool read_lines(RunPlan *plan, const Arguments *arguments, Span text, Problem *problem)
{
    const char *path = arguments->jobs_file;
    for (size_t number = 1; text.size > 0; number++) {
        Span line = text_take_line(&text);
        if (span_trim(line).size == 0)
            continue;
        JsonFault fault;
        if (!json_check(line, &fault))
            return refuse(problem, "%s:%zu:%zu: %s; each line must be one JSON object", path, number, fault.offset + 1,
                          fault.reason);
        Problem cause;
        if (!read_job(plan, arguments, span_trim(line), number, &cause))
            return refuse(problem, "%s:%zu: %s", path, number, cause.text);
    }
    return true;
}

bool jobs_file_read(RunPlan *plan, const Arguments *arguments, Problem *problem)
{
    plan->makes_folders = true;
    Buffer text = {0};
    bool valid = text_lines_read(arguments->jobs_file, "jobs file", &text, problem) &&
                 read_lines(plan, arguments, buffer_span(&text), problem);
    buffer_free(&text);
    return valid;
}
