#include "clients/lsp/findings.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/compile/lexer.h"
#include "protocol/json_writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    LSP_NOT_SHOWN,
    LSP_ERROR,
    LSP_WARNING,
    LSP_INFORMATION,
    LSP_HINT,
};

enum {
    LSP_TAG_UNNECESSARY = 1,
};

typedef struct FindingConversion {
    const Sources *sources;
    const FindingRules *rules;
    Findings findings;
} FindingConversion;

typedef struct SourceSpan {
    const char *path;
    const SourceFile *file; /* NULL if the includes that were found do not have it */
    uint32_t line;
    Span part;
} SourceSpan;

const char *findings_add_file(Findings *findings, const char *path)
{
    size_t index = string_list_find(&findings->files, path);
    return index < findings->files.count ? findings->files.strings[index]
                                         : string_list_add(&findings->files, copy_string(path));
}

bool findings_remove_file(Findings *findings, const char *path)
{
    bool had_any = false;
    findings->last = NULL;
    for (Finding **link = &findings->first; *link;) {
        if (strcmp((*link)->path, path) == 0) {
            *link = (*link)->next;
            had_any = true;
        } else {
            findings->last = *link;
            link = &(*link)->next;
        }
    }
    StringList *files = &findings->files;
    size_t index = string_list_find(&findings->files, path);
    if (index < files->count) {
        free(files->strings[index]);
        files->strings[index] = files->strings[--files->count];
    }
    return had_any;
}

void findings_free(Findings *findings)
{
    string_list_free(&findings->files);
    region_free(&findings->memory);
    *findings = (Findings){0};
}

static unsigned severity_of(const FindingConversion *conversion, const OwnedDiagnostic *diagnostic)
{
    static const char *const routine[] = {"inlined", "unrolled", "pass-statistics", "capability-removed"};
    if (diagnostic->severity != SEVERITY_REMARK)
        return diagnostic->severity == SEVERITY_WARNING ? LSP_WARNING : LSP_ERROR;
    if (!diagnostic->headline.line)
        return LSP_NOT_SHOWN;
    if (strcmp(diagnostic->code, "optimized-away") == 0)
        return LSP_HINT;
    for (size_t i = 0; i < COUNT_OF(routine); i++) {
        if (strcmp(diagnostic->code, routine[i]) == 0)
            return LSP_NOT_SHOWN;
    }
    return conversion->rules->shows_remarks ? LSP_INFORMATION : LSP_NOT_SHOWN;
}

static Span name_in_backticks(const char *message)
{
    const char *start = message ? strchr(message, '`') : NULL;
    const char *end = start ? strchr(start + 1, '`') : NULL;
    return end ? (Span){start + 1, (size_t)(end - start) - 1} : (Span){0};
}

/* The name that the message is about, or else the word at its column, or else the whole line. */
static Span part_meant(Span line, const Annotation *place)
{
    Span name = find_word(line, name_in_backticks(place->message));
    size_t column = place->column;
    if (name.data || !line.data)
        return name;
    if (column == 0 || column > line.size)
        return span_trim(line);
    size_t start = column - 1;
    size_t end = column;
    while (is_word_byte(line.data[column - 1]) && start > 0 && is_word_byte(line.data[start - 1]))
        start--;
    while (is_word_byte(line.data[column - 1]) && end < line.size && is_word_byte(line.data[end]))
        end++;
    return (Span){line.data + start, end - start};
}

static SourceSpan whole_line(const SourceFile *file, uint32_t line)
{
    Span text = source_line(file, line);
    return (SourceSpan){file->canonical, file, line, text.data ? span_trim(text) : text};
}

/* What has no place goes on the shader's first line. */
static SourceSpan source_span_of(const FindingConversion *conversion, const Annotation *place)
{
    const char *path = place->file ? place->file : "";
    const SourceFile *file = sources_find(conversion->sources, path);
    if (!file && (!os_is_absolute(path) || !path_exists(path)))
        return whole_line(&conversion->sources->files[0], 1);
    uint32_t line = place->line;
    if (file && line > file->line_count) /* the end of the file */
        line = file->line_count;
    line += line == 0;
    return (SourceSpan){path, file, line, part_meant(source_line(file, line), place)};
}

static void write_related(Buffer *out, const FindingConversion *conversion, SourceSpan where, const char *message)
{
    char *uri = conversion->rules->uri_of(conversion->rules->context, where.path);
    json_open_object(out, NULL);
    json_open_object(out, "location");
    json_write_text(out, "uri", uri);
    write_range(out, range_of(where.file, where.line, where.part));
    json_close_object(out);
    json_write_text(out, "message", message);
    json_close_object(out);
    free(uri);
}

/* Frees `related`, which holds what write_related() wrote. */
static void add_finding(Findings *findings, SourceSpan where, unsigned severity, const char *code, const char *message,
                        Buffer *related)
{
    EditorRange range = range_of(where.file, where.line, where.part);
    Buffer json = {.failed = related->failed};
    json_open_object(&json, NULL);
    json_write_text(&json, "message", message);
    write_range(&json, range);
    json_write_count(&json, "severity", severity);
    json_write_text(&json, "source", "spvopt");
    json_write_text(&json, "code", code);
    if (severity == LSP_HINT)
        buffer_printf(&json, ",\"tags\":[%d]", LSP_TAG_UNNECESSARY);
    if (related->size > 0)
        buffer_printf(&json, ",\"relatedInformation\":[%.*s]", (int)related->size, related->data);
    json_close_object(&json);
    buffer_free(related);

    Finding *finding = require_memory(region_allocate(&findings->memory, 1, sizeof *finding));
    *finding = (Finding){NULL, findings_add_file(findings, where.path), region_copy_text(&findings->memory, message),
                         range, region_take(&findings->memory, &json)};
    if (findings->memory.failed)
        out_of_memory();
    *(findings->first ? &findings->last->next : &findings->first) = finding;
    findings->last = finding;
}

/* The shader does not compile, so its own buffer must say so, at the include that leads to the error. */
static void point_at_include(FindingConversion *conversion, SourceSpan where, const char *code, const char *message)
{
    const SourceFile *files = conversion->sources->files;
    uint32_t line = where.file ? where.file->include_line : 1;
    for (size_t includer = where.file ? where.file->includer : 0; includer != 0; includer = files[includer].includer)
        line = files[includer].include_line;
    char *text = format_string("in %s:%u: %s", path_last_part(where.path), where.line, message);
    Buffer related = {0};
    write_related(&related, conversion, where, message);
    add_finding(&conversion->findings, whole_line(files, line), LSP_ERROR, code, text, &related);
    free(text);
}

static void convert_diagnostic(FindingConversion *conversion, const OwnedDiagnostic *diagnostic)
{
    unsigned severity = severity_of(conversion, diagnostic);
    if (severity == LSP_NOT_SHOWN)
        return;
    SourceSpan where = source_span_of(conversion, &diagnostic->headline);
    Buffer related = {0};
    for (size_t i = 0; i < diagnostic->notes.count; i++) {
        const Annotation *note = &diagnostic->notes.items[i];
        write_related(&related, conversion, note->file ? source_span_of(conversion, note) : where, note->message);
    }
    for (size_t i = 0; i < diagnostic->inlined_at.count; i++)
        write_related(&related, conversion, source_span_of(conversion, &diagnostic->inlined_at.items[i]),
                      "called from here");
    add_finding(&conversion->findings, where, severity, diagnostic->code, diagnostic->headline.message, &related);
    if (severity == LSP_ERROR && strcmp(where.path, conversion->sources->files[0].canonical) != 0)
        point_at_include(conversion, where, diagnostic->code, diagnostic->headline.message);
}

Findings findings_of(const DiagnosticList *list, const Sources *sources, const FindingRules *rules)
{
    FindingConversion conversion = {sources, .rules = rules};
    for (size_t i = 0; i < list->count; i++)
        convert_diagnostic(&conversion, &list->items[i]);
    return conversion.findings;
}
