#include "clients/compile/sources.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/paths.h"
#include "base/io/text_lines.h"
#include "clients/compile/lexer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILES = 4096, /* a link to a folder gives one file endless names */
};

typedef struct Collector {
    Sources *sources;
    const StringList *include_folders;
    const OpenFiles *open_files;
    StringList keys; /* each file's path without dots */
    size_t includer;
    uint32_t line;
} Collector;

static void cut_into_lines(SourceFile *file)
{
    for (Span rest = buffer_span(&file->text); rest.size > 0; text_take_line(&rest))
        file->line_count++;
    file->lines = allocate((file->line_count + 1) * sizeof *file->lines);
    Span rest = buffer_span(&file->text);
    for (uint32_t i = 0; i < file->line_count; i++)
        file->lines[i] = text_take_line(&rest);
}

static void load(SourceFile *file, const OpenFiles *open_files)
{
    file->stamp = file_stamp(file->path);
    file->exists = !path_is_special(file->path) && read_file(file->path, &file->text) == 0;
    Span open = open_files ? open_files->find(open_files->context, file->canonical) : (Span){0};
    bool is_saved = file->exists && spans_equal(open, buffer_span(&file->text));
    if (open.data && !is_saved) {
        buffer_clear(&file->text);
        buffer_append(&file->text, open);
        file->exists = file->is_unsaved = true;
    }
    cut_into_lines(file);
}

/* Takes over `path`, and says whether there is such a file. */
static bool try_path(Collector *collector, char *path)
{
    Sources *sources = collector->sources;
    char *key = path_without_dots(path);
    key = key ? key : copy_string(path);
    size_t index = string_list_find(&collector->keys, key);
    if (index < collector->keys.count || index == MOST_FILES) {
        sources->may_be_incomplete |= index == MOST_FILES;
        free(key);
        free(path);
        return index == MOST_FILES || sources->files[index].exists;
    }
    string_list_add(&collector->keys, key);
    sources->files = reallocate(sources->files, ++sources->count * sizeof *sources->files);
    sources->files[index] = (SourceFile){.path = path,
                                         .canonical = path_canonical(path),
                                         .route = path_route(path),
                                         .includer = collector->includer,
                                         .include_line = collector->line};
    load(&sources->files[index], collector->open_files);
    return sources->files[index].exists;
}

/* glslang and DXC look beside each file in the chain of includes, the innermost first. */
static bool try_beside_includers(Collector *collector, const char *name)
{
    for (size_t index = collector->includer;; index = collector->sources->files[index].includer) {
        char *folder = path_folder(collector->sources->files[index].path);
        bool found = try_path(collector, path_join(folder, name));
        free(folder);
        if (found || index == 0)
            return found;
    }
}

static bool try_include_folders(Collector *collector, const char *name)
{
    for (size_t i = 0; i < collector->include_folders->count; i++) {
        if (try_path(collector, path_join(collector->include_folders->strings[i], name)))
            return true;
    }
    return false;
}

static bool look_for(Collector *collector, const char *name, bool is_quoted)
{
    if (os_root_length(name) > 0)
        return try_path(collector, copy_string(name));
    if (is_quoted)
        return try_beside_includers(collector, name) || try_include_folders(collector, name);
    return try_include_folders(collector, name) || try_beside_includers(collector, name);
}

static void replace_bytes(char *text, char old, char new)
{
    for (char *place = strchr(text, old); place; place = strchr(place + 1, old))
        *place = new;
}

static void follow_include(Collector *collector, Lexer lexer)
{
    Span opening = next_token(&lexer).text;
    bool is_quoted = span_starts_with(opening, "\"");
    if (!is_quoted && !span_equals(opening, "<")) {
        collector->sources->may_be_incomplete = true;
        return;
    }
    Span rest = {opening.data + 1, opening.size - 1 + lexer.rest.size};
    Span line = text_take_line(&rest);
    const char *end = memchr(line.data, is_quoted ? '"' : '>', line.size);
    if (!end || end == line.data)
        return;
    char *name = copy_span((Span){line.data, (size_t)(end - line.data)});
    replace_bytes(name, '\\', '/');
    look_for(collector, name, is_quoted);
    free(name);
}

/* Slang's `import a.b_c;` names a/b_c.slang or a/b-c.slang. */
static void follow_import(Collector *collector, Lexer lexer)
{
    Span first = next_token(&lexer).text;
    bool is_quoted = span_starts_with(first, "\"") && first.size > 2;
    if (first.size == 0 || (!is_quoted && !is_word_byte(*first.data)))
        return;
    Span last = first;
    while (!is_quoted && span_equals(next_token(&lexer).text, "."))
        last = next_token(&lexer).text;
    char *module = copy_span(is_quoted ? (Span){first.data + 1, first.size - 2}
                                       : (Span){first.data, (size_t)(last.data - first.data) + last.size});
    if (!is_quoted)
        replace_bytes(module, '.', '/');
    char *name = format_string("%s%s", module, path_ends_with(module, ".slang") ? "" : ".slang");
    if (!look_for(collector, name, true)) {
        replace_bytes(name, '_', '-');
        look_for(collector, name, true);
    }
    free(name);
    free(module);
}

static void follow_all(Collector *collector)
{
    const SourceFile *file = &collector->sources->files[collector->includer]; /* moves once another is added */
    bool is_slang = path_ends_with(file->path, ".slang");
    Lexer lexer = {.rest = buffer_span(&file->text)};
    Span previous = {0};
    for (Token token = next_token(&lexer); token.text.size > 0; token = next_token(&lexer)) {
        collector->line = token.line;
        if (span_equals(previous, "#") && span_equals(token.text, "include"))
            follow_include(collector, lexer);
        else if (is_slang && (span_equals(token.text, "import") || span_equals(token.text, "__include")))
            follow_import(collector, lexer);
        previous = token.text;
    }
}

void sources_collect(Sources *sources, const char *shader, const StringList *include_folders,
                     const OpenFiles *open_files)
{
    sources_free(sources);
    Collector collector = {.sources = sources, .include_folders = include_folders, .open_files = open_files};
    try_path(&collector, copy_string(shader));
    for (; !path_ends_with(shader, ".spv") && collector.includer < sources->count; collector.includer++)
        follow_all(&collector);
    string_list_free(&collector.keys);
}

void sources_drop_text(Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        SourceFile *file = &sources->files[i];
        buffer_free(&file->text);
        free(file->lines);
        file->lines = NULL;
        file->line_count = 0;
    }
}

void sources_free(Sources *sources)
{
    sources_drop_text(sources);
    for (size_t i = 0; i < sources->count; i++) {
        SourceFile *file = &sources->files[i];
        free(file->path);
        free(file->canonical);
        string_list_free(&file->route);
    }
    free(sources->files);
    *sources = (Sources){0};
}

bool sources_may_have_changed(const Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (file_may_have_changed(sources->files[i].path, &sources->files[i].stamp))
            return true;
    }
    return false;
}

bool sources_depend_on(const Sources *sources, const char *changed)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (route_passes(&sources->files[i].route, changed))
            return true;
    }
    return false;
}

Audience sources_audience(const Sources *sources)
{
    Audience audience = {0};
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].exists)
            audience = audience_in_common(audience, audience_of(sources->files[i].path));
    }
    return audience;
}

const SourceFile *sources_find(const Sources *sources, const char *canonical)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].exists && strcmp(sources->files[i].canonical, canonical) == 0)
            return &sources->files[i];
    }
    return NULL;
}

Span source_line(const SourceFile *file, uint32_t line)
{
    return file && line >= 1 && line <= file->line_count ? file->lines[line - 1] : (Span){0};
}
