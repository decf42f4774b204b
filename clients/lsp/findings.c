#include "clients/lsp/findings.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/compile/tokens.h"
#include "clients/lsp/places.h"
#include "protocol/members.h"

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

typedef struct Sorter {
    const Sources *sources;
    const FindingRules *rules;
    cJSON *by_file;
} Sorter;

typedef struct Spot {
    const char *path;
    const SourceFile *file; /* NULL if the includes that were found do not have it */
    uint32_t line;
    Span part;
} Spot;

static int severity_of(const Sorter *sorter, const cJSON *diagnostic)
{
    static const char *const routine[] = {"inlined", "unrolled", "pass-statistics", "capability-removed"};
    const char *severity = text_member(diagnostic, "severity", "error");
    const char *code = text_member(diagnostic, "code", "");
    if (strcmp(severity, "remark") != 0)
        return strcmp(severity, "warning") == 0 ? LSP_WARNING : LSP_ERROR;
    if (strcmp(code, "optimized-away") == 0)
        return LSP_HINT;
    for (size_t i = 0; i < COUNT_OF(routine); i++) {
        if (strcmp(code, routine[i]) == 0)
            return LSP_NOT_SHOWN;
    }
    return sorter->rules->shows_remarks && number_member(diagnostic, "line") ? LSP_INFORMATION : LSP_NOT_SHOWN;
}

static Span name_in_backticks(const char *message)
{
    const char *start = strchr(message, '`');
    const char *end = start ? strchr(start + 1, '`') : NULL;
    return end ? (Span){start + 1, (size_t)(end - start) - 1} : (Span){0};
}

/* The name that the message is about, or else the word at its column, or else the whole line. */
static Span part_meant(Span line, const cJSON *place)
{
    Span name = find_word(line, name_in_backticks(text_member(place, "message", "")));
    size_t column = number_member(place, "column");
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

static Spot whole_line(const SourceFile *file, uint32_t line)
{
    Span text = source_line(file, line);
    return (Spot){file->canonical, file, line, text.data ? span_trim(text) : text};
}

/* What has no place goes on the shader's first line. */
static Spot spot_of(const Sorter *sorter, const cJSON *place)
{
    const char *path = text_member(place, "file", "");
    const SourceFile *file = sources_find(sorter->sources, path);
    if (!file && (path[0] != '/' || !path_exists(path)))
        return whole_line(&sorter->sources->files[0], 1);
    uint32_t line = number_member(place, "line");
    if (file && line > file->line_count) /* the end of the file */
        line = file->line_count;
    line += line == 0;
    return (Spot){path, file, line, part_meant(source_line(file, line), place)};
}

static void add_related(const Sorter *sorter, cJSON *finding, Spot spot, const char *message)
{
    cJSON *list = cJSON_GetObjectItemCaseSensitive(finding, "relatedInformation");
    cJSON *related = cJSON_CreateObject();
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(finding, "relatedInformation"), related);
    cJSON *location = cJSON_AddObjectToObject(related, "location");
    char *uri = sorter->rules->uri_of(sorter->rules->context, spot.path);
    cJSON_AddStringToObject(location, "uri", uri);
    free(uri);
    cJSON_AddItemToObject(location, "range", range_to_json(spot.file, spot.line, spot.part));
    cJSON_AddStringToObject(related, "message", message);
}

static cJSON *make_finding(Spot spot, int severity, const char *code, const char *message)
{
    cJSON *finding = cJSON_CreateObject();
    cJSON_AddStringToObject(finding, "message", message); /* first, since it tells two apart soonest */
    cJSON_AddItemToObject(finding, "range", range_to_json(spot.file, spot.line, spot.part));
    cJSON_AddNumberToObject(finding, "severity", severity);
    cJSON_AddStringToObject(finding, "source", "spvopt");
    cJSON_AddStringToObject(finding, "code", code);
    if (severity == LSP_HINT)
        cJSON_AddItemToObject(finding, "tags", cJSON_CreateIntArray((int[]){LSP_TAG_UNNECESSARY}, 1));
    return finding;
}

/* One fault can be reached by several calls, or from several shaders. */
void add_distinct(cJSON *array, cJSON *finding)
{
    for (const cJSON *other = array->child; other; other = other->next) {
        if (cJSON_Compare(member(other, "message"), member(finding, "message"), true) &&
            cJSON_Compare(member(other, "range"), member(finding, "range"), true)) {
            cJSON_Delete(finding);
            return;
        }
    }
    cJSON_AddItemToArray(array, finding);
}

static void file_under(Sorter *sorter, const char *path, cJSON *finding)
{
    cJSON *array = cJSON_GetObjectItemCaseSensitive(sorter->by_file, path);
    add_distinct(array ? array : cJSON_AddArrayToObject(sorter->by_file, path), finding);
}

/* The shader does not compile, so its own buffer must say so, at the include that leads to the error. */
static void point_at_include(Sorter *sorter, Spot spot, const char *code, const char *message)
{
    const SourceFile *files = sorter->sources->files;
    uint32_t line = spot.file ? spot.file->include_line : 1;
    for (size_t includer = spot.file ? spot.file->includer : 0; includer != 0; includer = files[includer].includer)
        line = files[includer].include_line;
    char *text = format_string("in %s:%u: %s", path_last_part(spot.path), spot.line, message);
    cJSON *finding = make_finding(whole_line(files, line), LSP_ERROR, code, text);
    add_related(sorter, finding, spot, message);
    file_under(sorter, files->canonical, finding);
    free(text);
}

static void sort_diagnostic(Sorter *sorter, const cJSON *diagnostic)
{
    int severity = severity_of(sorter, diagnostic);
    if (severity == LSP_NOT_SHOWN || (severity == LSP_HINT && !number_member(diagnostic, "line")))
        return;
    const char *code = text_member(diagnostic, "code", "");
    const char *message = text_member(diagnostic, "message", "");
    Spot spot = spot_of(sorter, diagnostic);
    cJSON *finding = make_finding(spot, severity, code, message);
    for (const cJSON *note = first_element(diagnostic, "notes"); note; note = note->next)
        add_related(sorter, finding, member(note, "file") ? spot_of(sorter, note) : spot,
                    text_member(note, "message", ""));
    for (const cJSON *frame = first_element(diagnostic, "inlinedAt"); frame; frame = frame->next)
        add_related(sorter, finding, spot_of(sorter, frame), "called from here");
    file_under(sorter, spot.path, finding);
    if (severity == LSP_ERROR && strcmp(spot.path, sorter->sources->files[0].canonical) != 0)
        point_at_include(sorter, spot, code, message);
}

cJSON *findings_by_file(const cJSON *diagnostics, const Sources *sources, const FindingRules *rules)
{
    Sorter sorter = {sources, rules, cJSON_CreateObject()};
    for (const cJSON *diagnostic = diagnostics->child; diagnostic; diagnostic = diagnostic->next)
        sort_diagnostic(&sorter, diagnostic);
    return sorter.by_file;
}
