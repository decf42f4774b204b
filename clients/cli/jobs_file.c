#include "clients/cli/jobs_file.h"

#include "clients/cli/files.h"
#include "opt/optimize.h"
#include "protocol/memory.h"
#include "protocol/text.h"

#include <string.h>
#include <uv.h>

/* Takes the next line off `text`. It may end with LF, CRLF or CR. */
static Span take_line(Span *text)
{
    Span line = {text->data, 0};
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *text = span_after(*text, line.size);
    if (text->size > 0)
        *text = span_after(*text, span_starts_with(*text, "\r\n") ? 2 : 1);
    return line;
}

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
        {"output", .text = &job.output},
        {"name", .text = &job.name},
        {"buildId", .text = &job.build_id},
    };
    if (!params_read(object, &job.options, extras, COUNT_OF(extras), &plan->strings, problem) ||
        !check_path(job.input, "input", problem) || !check_path(job.output, "output", problem) ||
        !optimizer_check_options(&job.options, problem->text, sizeof problem->text))
        return false;
    plan_add(plan, job);
    return true;
}

static bool read_lines(Plan *plan, const Arguments *arguments, Span text, Problem *problem)
{
    const char *path = arguments->jobs_file;
    if (span_starts_with(text, "\xFF\xFE") || span_starts_with(text, "\xFE\xFF") || memchr(text.data, 0, text.size))
        return refuse(problem, "%s is UTF-16 or binary; save it as UTF-8", path);

    for (size_t number = 1; text.size > 0; number++) {
        Span line = take_line(&text);
        /* Files that were joined end to end have a mark at the start of each. */
        if (span_starts_with(line, UTF8_BYTE_ORDER_MARK))
            line = span_after(line, strlen(UTF8_BYTE_ORDER_MARK));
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
    int status = read_file(arguments->jobs_file, &text);
    bool valid = status == 0
                     ? read_lines(plan, arguments, buffer_span(&text), problem)
                     : refuse(problem, "cannot read the jobs file %s: %s", arguments->jobs_file, uv_strerror(status));
    buffer_free(&text);
    return valid;
}
