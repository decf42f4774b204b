#include "protocol/answer_json.h"

#include "protocol/costs_json.h"
#include "protocol/reflection_json.h"

#include <limits.h>

static const char *text_or(Span value, const char *otherwise, MemoryRegion *memory)
{
    const char *text = json_text(value, memory);
    return text ? text : otherwise;
}

static Annotation read_annotation(Span object, const char *default_message, MemoryRegion *memory)
{
    Span message, function, file, line, column, word_offset, source_line, instruction;
    JSON_MEMBERS(object, {"message", &message}, {"function", &function}, {"file", &file}, {"line", &line},
                 {"column", &column}, {"wordOffset", &word_offset}, {"sourceLine", &source_line},
                 {"instruction", &instruction});
    return (Annotation){.message = text_or(message, default_message, memory),
                        .function = json_text(function, memory),
                        .file = json_text(file, memory),
                        .line = json_count(line, 0),
                        .column = json_count(column, 0),
                        .word_offset = json_count(word_offset, NO_WORD_OFFSET),
                        .source_line = json_text(source_line, memory),
                        .instruction = json_text(instruction, memory)};
}

static Annotations read_annotations(Span array, const char *default_message, MemoryRegion *memory)
{
    size_t count = json_length(array);
    Annotations annotations = {count > 0 ? region_allocate(memory, count, sizeof(Annotation)) : NULL, 0};
    Span annotation;
    for (JsonCursor elements = json_enter(array); annotations.items && json_next_element(&elements, &annotation);)
        annotations.items[annotations.count++] = read_annotation(annotation, default_message, memory);
    return annotations;
}

/* One that this build does not know must not fail a job. */
static Severity read_severity(Span value)
{
    if (json_type(value) != JSON_STRING || json_string_equals(value, "error"))
        return SEVERITY_ERROR;
    return json_string_equals(value, "warning") ? SEVERITY_WARNING : SEVERITY_REMARK;
}

static void read_diagnostics(Span array, DiagnosticList *list)
{
    MemoryRegion *memory = &list->memory;
    Span item;
    for (JsonCursor items = json_enter(array); json_type(array) == JSON_ARRAY && json_next_element(&items, &item);) {
        diagnostics_add(list,
                        (OwnedDiagnostic){.severity = read_severity(json_member(item, "severity")),
                                          .code = text_or(json_member(item, "code"), "unknown", memory),
                                          .headline = read_annotation(item, "", memory),
                                          .inlined_at = read_annotations(json_member(item, "inlinedAt"), NULL, memory),
                                          .notes = read_annotations(json_member(item, "notes"), "", memory)});
    }
}

static size_t read_size(Span value)
{
    size_t size = 0;
    return span_to_size(value, &size) ? size : json_count(value, 0);
}

static ModuleStats read_module_stats(Span object)
{
    Span bytes, instructions, functions, variables;
    JSON_MEMBERS(object, {"bytes", &bytes}, {"instructions", &instructions}, {"functions", &functions},
                 {"variables", &variables});
    return (ModuleStats){.bytes = json_count(bytes, 0),
                         .instructions = json_count(instructions, 0),
                         .functions = json_count(functions, 0),
                         .variables = json_count(variables, 0)};
}

static PassStats read_pass_stats(Span object, MemoryRegion *memory)
{
    Span name, rewrites, before, after;
    JSON_MEMBERS(object, {"name", &name}, {"rewrites", &rewrites}, {"instructionsBefore", &before},
                 {"instructionsAfter", &after});
    return (PassStats){.name = json_text(name, memory),
                       .rewrites = read_size(rewrites),
                       .instructions_before = json_count(before, 0),
                       .instructions_after = json_count(after, 0)};
}

static Stats read_stats(Span object, MemoryRegion *memory)
{
    Span before, after, array, costs;
    JSON_MEMBERS(object, {"before", &before}, {"after", &after}, {"passes", &array}, {"costs", &costs});
    Stats stats = {.before = read_module_stats(before),
                   .after = read_module_stats(after),
                   .pass_count = json_length(array),
                   .costs = json_read_costs(costs, memory)};
    PassStats *passes = region_allocate(memory, stats.pass_count, sizeof *passes);
    JsonCursor elements = json_enter(array);
    Span pass;
    for (size_t i = 0; passes && i < stats.pass_count && json_next_element(&elements, &pass); i++)
        passes[i] = read_pass_stats(pass, memory);
    stats.passes = passes;
    return stats;
}

/* Each of these three returns whether it knows the member. */
static bool read_common_member(Span key, Span value, Answer *answer)
{
    if (json_string_equals(key, "diagnostics"))
        read_diagnostics(value, &answer->diagnostics);
    else if (json_string_equals(key, "buildId"))
        answer->build_id = json_text(value, &answer->memory);
    else
        return false;
    return true;
}

static bool read_result_member(Span key, Span value, Answer *result)
{
    if (json_string_equals(key, "valid"))
        result->is_valid = span_equals(value, "true");
    else if (json_string_equals(key, "codeHash"))
        result->code_hash = json_text(value, &result->memory);
    else if (json_string_equals(key, "debugHash"))
        result->debug_hash = json_text(value, &result->memory);
    else if (json_string_equals(key, "layoutHash"))
        result->layout_hash = json_text(value, &result->memory);
    else if (json_string_equals(key, "reflection"))
        result->reflection = reflection_read(value, &result->memory);
    else if (json_string_equals(key, "stats"))
        result->stats = read_stats(value, &result->memory);
    else if (json_string_equals(key, "cached"))
        result->cache_use = span_equals(value, "true") ? CACHE_HIT : CACHE_MISSED;
    else
        return json_string_equals(key, "module") || json_string_equals(key, "debugModule");
    return true;
}

static bool read_error_member(Span key, Span value, Answer *error)
{
    if (json_string_equals(key, "limit"))
        error->limit = json_text(value, &error->memory);
    else if (json_string_equals(key, "value"))
        error->limit_value = read_size(value);
    else if (json_string_equals(key, "retryAfterMs"))
        error->retry_after_ms = json_count(value, 0);
    else
        return false;
    return true;
}

/* A client prints it within a line. In checked JSON, a raw control character can only be space between tokens. */
static void append_on_one_line(Buffer *out, Span json)
{
    size_t start = out->size;
    buffer_append(out, json);
    for (size_t i = start; i < out->size; i++) {
        if ((unsigned char)out->data[i] < ' ')
            out->data[i] = ' ';
    }
}

static void read_members(Span object, Answer *answer)
{
    Buffer unknown = {0};
    Span key;
    Span value;
    JsonCursor members = json_type(object) == JSON_OBJECT ? json_enter(object) : (JsonCursor){0};
    while (json_next_member(&members, &key, &value)) {
        if (read_common_member(key, value, answer) ||
            (answer->code == RPC_OK ? read_result_member : read_error_member)(key, value, answer))
            continue;
        buffer_printf(&unknown, "%s%.*s:", unknown.size > 0 ? "," : "{", (int)key.size, key.data);
        append_on_one_line(&unknown, value);
    }
    if (unknown.size > 0 || unknown.failed) {
        json_close_object(&unknown);
        answer->json = region_take(&answer->memory, &unknown);
    }
}

static bool read_module(Span value, const char *name, Span *module, MemoryRegion *memory, Problem *problem)
{
    if (!value.data)
        return true;
    Buffer bytes = {0};
    bool valid = json_read_base64(value, name, &bytes, problem) || bytes.failed;
    *module = region_take(memory, &bytes);
    return valid;
}

static bool read_result(Span object, Span module, Span debug_module, Answer *answer, Problem *problem)
{
    *answer = (Answer){0};
    if (!read_module(module, "module", &answer->module, &answer->memory, problem) ||
        !read_module(debug_module, "debugModule", &answer->debug_module, &answer->memory, problem)) {
        answer_free(answer);
        return false;
    }
    answer->kind = answer->module.data ? RESULT_MODULE : RESULT_VERDICT;
    read_members(object, answer);
    *answer = answer_seal(*answer);
    return true;
}

bool answer_read_members(Span object, Answer *answer, Problem *problem)
{
    Span module, debug_module;
    JSON_MEMBERS(object, {"module", &module}, {"debugModule", &debug_module});
    return read_result(object, module, debug_module, answer, problem);
}

static bool read_error(Span object, Answer *error, Problem *problem)
{
    double code = json_number(json_member(object, "code"));
    Span message = json_member(object, "message");
    if (!(code >= INT_MIN && code <= INT_MAX) || (int)code == RPC_OK || json_type(message) != JSON_STRING)
        return refuse(problem, "the error lacks a code or a message");
    error->code = (RpcCode)(int)code;
    error->message = text_or(message, "", &error->memory);
    read_members(json_member(object, "data"), error);
    *error = answer_seal(*error);
    return true;
}

bool answer_read(Span reply, Answer *answer, Problem *problem)
{
    *answer = (Answer){0};
    Span result = json_member(reply, "result");
    Span error = result.data ? (Span){0} : json_member(reply, "error");
    if (error.data)
        return read_error(error, answer, problem);
    if (span_equals(result, "null")) /* as from `shutdown` */
        result = span_of("{}");
    if (json_type(result) != JSON_OBJECT)
        return refuse(problem, "the reply has neither a result object nor an error");
    Span module, debug_module, valid;
    JSON_MEMBERS(result, {"module", &module}, {"debugModule", &debug_module}, {"valid", &valid});
    if (module.data || json_type(valid) == JSON_BOOLEAN)
        return read_result(result, module, debug_module, answer, problem);
    Buffer json = {0};
    append_on_one_line(&json, result);
    *answer = answer_of_json(&json);
    return true;
}
