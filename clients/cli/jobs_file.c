#include "clients/cli/jobs_file.h"

#include "clients/cli/text_file.h"
#include "opt/optimize.h"
#include "protocol/memory.h"

static bool check_path(const char *path, const char *name, Problem *problem)
{
    if (!path)
        return refuse(problem, "\"%s\" is missing", name);
    return *path || refuse(problem, "\"%s\" is empty", name);
}

static bool read_job(Plan *plan, const Options *defaults, Span object, Problem *problem)
{
    if (json_type(object) != JSON_OBJECT)
        return refuse(problem, "each line must be one JSON object");
    Job job = {.options = *defaults};
    const ExtraParam extras[] = {
        {"input", .text = &job.input},
        {"name", .text = &job.name},
        {"buildId", .text = &job.build_id},
        {"output", .text = &job.output}, /* last, so that it can be left out */
    };
    bool has_output = plan->operation == OPERATION_OPTIMIZE;
    if (!params_read(object, plan->operation, &job.options, extras, COUNT_OF(extras) - !has_output, &plan->strings,
                     problem) ||
        !check_path(job.input, "input", problem) || (has_output && !check_path(job.output, "output", problem)) ||
        !optimizer_check_options(&job.options, problem->text, sizeof problem->text))
        return false;
    plan_add(plan, job);
    return true;
}

static bool read_lines(Plan *plan, const Arguments *arguments, Span text, Problem *problem)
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
        if (!read_job(plan, &arguments->options, span_trim(line), &cause))
            return refuse(problem, "%s:%zu: %s", path, number, cause.text);
    }
    return true;
}

bool jobs_file_read(Plan *plan, const Arguments *arguments, Problem *problem)
{
    plan->makes_folders = true;
    Buffer text = {0};
    bool valid = text_file_read(arguments->jobs_file, "jobs file", &text, problem) &&
                 read_lines(plan, arguments, buffer_span(&text), problem);
    buffer_free(&text);
    return valid;
}
