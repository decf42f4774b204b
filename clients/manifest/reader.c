#include "clients/manifest/reader.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "base/spelling.h"

#include <stdlib.h>
#include <string.h>

static uint32_t line_of(Span text, const char *place)
{
    uint32_t line = 0;
    do {
        text_take_line(&text);
        line++;
    } while (text.size > 0 && text.data <= place);
    return line;
}

bool refuse_at(ManifestReader *reader, Span where, const char *format, ...)
{
    Buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    refuse(reader->problem, "%s:%u: %s", reader->request->path, line_of(reader->text, where.data),
           (const char *)require_memory(cause.data));
    buffer_free(&cause);
    return false;
}

bool place_problem(ManifestReader *reader, Span where)
{
    return refuse_at(reader, where, "%s", reader->problem->text);
}

void *manifest_allocate(ManifestReader *reader, size_t count, size_t size)
{
    return require_memory(region_allocate(&reader->manifest->memory, count + 1, size));
}

const char *manifest_keep(ManifestReader *reader, char *text)
{
    return string_list_add(&reader->manifest->strings, text);
}

bool expect_object(ManifestReader *reader, Span value, const char *what)
{
    if (json_type(value) != JSON_OBJECT)
        return refuse_at(reader, value, "%s must be an object, in { }", what);
    Span key;
    Span member;
    for (JsonCursor members = json_enter(value); json_next_member(&members, &key, &member);) {
        Span later;
        for (JsonCursor rest = members; json_next_member(&rest, &later, &member);) {
            if (spans_equal(key, later))
                return refuse_at(reader, later, "%.*s is given twice", json_quoted_length(key), key.data);
        }
    }
    return true;
}

bool expect_array(ManifestReader *reader, Span value, const char *what)
{
    return json_type(value) == JSON_ARRAY || refuse_at(reader, value, "%s must be an array, in [ ]", what);
}

static const struct {
    const char *name;
    size_t offset;
} level_members[] = {
    {"include", offsetof(ManifestLevel, include)},
    {"defines", offsetof(ManifestLevel, defines)},
    {"axes", offsetof(ManifestLevel, axes)},
    {"specAxes", offsetof(ManifestLevel, spec_axes)},
    {"exclude", offsetof(ManifestLevel, exclude)},
    {"entry", offsetof(ManifestLevel, entry)},
    {"entries", offsetof(ManifestLevel, entries)},
    {"stage", offsetof(ManifestLevel, stage)},
    {"language", offsetof(ManifestLevel, language)},
    {"shaderModel", offsetof(ManifestLevel, shader_model)},
    {"compilerFlags", offsetof(ManifestLevel, compiler_flags)},
    {"compilerDebugInfo", offsetof(ManifestLevel, compiler_debug_info)},
    {"options", offsetof(ManifestLevel, options)},
};

static bool take_member(Span key, Span value, const char *const *names, ManifestLevel *level, Suggestion *suggestion)
{
    for (; *names; names++) {
        if (json_string_equals(key, *names))
            return true;
        suggestion_consider(suggestion, span_of(*names));
    }
    for (size_t i = 0; level && i < COUNT_OF(level_members); i++) {
        if (json_string_equals(key, level_members[i].name)) {
            *(Span *)((char *)level + level_members[i].offset) = value;
            return true;
        }
        suggestion_consider(suggestion, span_of(level_members[i].name));
    }
    return json_string_equals(key, "comment");
}

bool read_level(ManifestReader *reader, Span value, const char *what, const char *const *names, ManifestLevel *level)
{
    if (level)
        *level = (ManifestLevel){.whole = value};
    if (!expect_object(reader, value, what))
        return false;
    Span key;
    Span member;
    for (JsonCursor members = json_enter(value); json_next_member(&members, &key, &member);) {
        Suggestion suggestion = {.typed = {key.data + 1, key.size - 2}};
        if (json_string_equals(key, "compiler"))
            return refuse_at(reader, key, "a manifest cannot name a program; give --compiler on the command line");
        if (!take_member(key, member, names, level, &suggestion))
            return refuse_at(reader, key, "%s cannot have %.*s%s", what, json_quoted_length(key), key.data,
                             suggestion_question(&suggestion, ""));
    }
    return true;
}

bool expect_members(ManifestReader *reader, Span value, const char *what, const char *const *names)
{
    return read_level(reader, value, what, names, NULL);
}

static bool has_control_character(const char *text)
{
    while ((unsigned char)*text >= ' ')
        text++;
    return *text != '\0';
}

static char *read_trimmed(ManifestReader *reader, Span value, const char *what)
{
    char *whole = json_read_string(value, what, reader->problem);
    if (!whole) {
        place_problem(reader, value);
        return NULL;
    }
    char *word = copy_span(span_trim(span_of(whole)));
    free(whole);
    manifest_keep(reader, word);
    if (!*word)
        refuse_at(reader, value, "\"%s\" cannot be empty", what);
    else if (has_control_character(word))
        refuse_at(reader, value, "%.*s has a control character; in JSON, a backslash is written \\\\",
                  json_quoted_length(value), value.data);
    else
        return word;
    return NULL;
}

const char *read_word(ManifestReader *reader, Span value, const char *what)
{
    return read_trimmed(reader, value, what);
}

const char *read_path(ManifestReader *reader, Span value, const char *what)
{
    char *path = read_trimmed(reader, value, what);
    for (char *slash = path; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path;
}

OneOrMany one_or_many(Span value)
{
    return json_type(value) == JSON_ARRAY ? (OneOrMany){.elements = json_enter(value)} : (OneOrMany){.single = value};
}

bool next_of(OneOrMany *items, Span *item)
{
    *item = items->single;
    items->single = (Span){0};
    return item->data || json_next_element(&items->elements, item);
}
