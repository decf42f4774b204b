#include "clients/compile/sources.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/paths.h"
#include "base/io/text_lines.h"
#include "base/utf8.h"
#include "clients/compile/lexer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILES = 4096, /* a link to a folder gives one file endless names */
};

/* What is known of a file while its includes are followed. */
typedef struct Visit {
    StringList folders; /* its own, and then those of all that include it, however indirectly */
    bool is_due;        /* it has gained a folder since it was last read */
} Visit;

typedef struct Collector {
    Sources *sources;
    const StringList *include_folders;
    const OpenFiles *open_files;
    StringList keys; /* see key_of() */
    Visit *visits;   /* one for each file */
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

static void add_file(Collector *collector, char *path)
{
    Sources *sources = collector->sources;
    size_t index = sources->count++;
    sources->files = reallocate(sources->files, sources->count * sizeof *sources->files);
    sources->files[index] = (SourceFile){.path = path,
                                         .canonical = path_canonical(path),
                                         .route = path_route(path),
                                         .includer = collector->includer,
                                         .include_line = collector->line};
    load(&sources->files[index], collector->open_files);
    collector->visits = reallocate(collector->visits, sources->count * sizeof *collector->visits);
    collector->visits[index] = (Visit){.is_due = sources->files[index].exists};
    string_list_add(&collector->visits[index].folders, path_folder(path));
}

static void inherit_folders(Visit *included, const Visit *includer)
{
    for (size_t i = 0; i < includer->folders.count; i++) {
        if (string_list_find(&included->folders, includer->folders.strings[i]) == included->folders.count) {
            string_list_add(&included->folders, copy_string(includer->folders.strings[i]));
            included->is_due = true;
        }
    }
}

/* Two dots after a link lead elsewhere than the text says. The copies of unsaved files have no links, so both count. */
static char *key_of(const char *path)
{
    char *plain = path_without_dots(path);
    if (!plain || !strstr(path, "/../"))
        return plain ? plain : copy_string(path);
    char *real = path_entry(path);
    char *key = paths_equal(real, plain) ? copy_string(plain) : format_string("%s\n%s", plain, real);
    free(real);
    free(plain);
    return key;
}

/* Takes over `path`, and says whether there is such a file. */
static bool try_path(Collector *collector, char *path)
{
    Sources *sources = collector->sources;
    char *key = key_of(path);
    size_t index = string_list_find(&collector->keys, key);
    if (index < collector->keys.count || index == MOST_FILES) {
        free(key);
        free(path);
    } else {
        string_list_add(&collector->keys, key);
        add_file(collector, path);
    }
    sources->may_be_incomplete |= index == MOST_FILES;
    if (index < MOST_FILES && sources->files[index].exists)
        inherit_folders(&collector->visits[index], &collector->visits[collector->includer]);
    return index == MOST_FILES || sources->files[index].exists;
}

static bool try_visit_folder(Collector *collector, size_t index, const char *name)
{
    return try_path(collector, path_join(collector->visits[collector->includer].folders.strings[index], name));
}

/* glslang and DXC look beside each file in the chain of includes, and Slang and glslc do not. A file may also be
 * reached by several chains. So every match counts. */
static bool try_beside_includers(Collector *collector, const char *name)
{
    bool found = false;
    for (size_t i = 1; i < collector->visits[collector->includer].folders.count; i++)
        found |= try_visit_folder(collector, i, name);
    return found;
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
    if ((!is_quoted && try_include_folders(collector, name)) || try_visit_folder(collector, 0, name))
        return true;
    bool is_beside_includer = try_beside_includers(collector, name);
    return try_include_folders(collector, name) || is_beside_includer;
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
    collector->sources->lacks_an_include |= !look_for(collector, name, is_quoted);
    free(name);
}

/* Either spelling may be there as source, or precompiled, which Slang prefers. */
static bool look_for_module(Collector *collector, const char *module)
{
    static const char *const suffixes[] = {".slang-module", ".slang"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *name = format_string("%s%s", module, suffixes[i]);
        bool is_as_spelt = look_for(collector, name, true);
        replace_bytes(name, '_', '-');
        found |= is_as_spelt || look_for(collector, name, true);
        free(name);
    }
    return found;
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
    if (path_ends_with(module, ".slang"))
        *strrchr(module, '.') = '\0';
    /* One that is not found may be named by a macro, or come with the compiler. */
    if (strcmp(module, "glsl") != 0 && !look_for_module(collector, module))
        collector->sources->may_be_incomplete = true;
    free(module);
}

/* Slang may be given a file of any name, and a macro may come first. So these count wherever a name follows. */
static bool is_import(Token token)
{
    return span_equals(token.text, "import") || span_equals(token.text, "__import") ||
           span_equals(token.text, "__include");
}

static void follow_all(Collector *collector)
{
    Lexer lexer = {.rest = buffer_span(&collector->sources->files[collector->includer].text)};
    if (span_starts_with(lexer.rest, UTF8_BYTE_ORDER_MARK))
        lexer.rest = span_after(lexer.rest, strlen(UTF8_BYTE_ORDER_MARK));
    Token previous = {0};
    for (Token token = next_token(&lexer); token.text.size > 0; token = next_token(&lexer)) {
        collector->line = token.line;
        bool is_directive = span_equals(previous.text, "#");
        if ((is_directive && span_equals(token.text, "include")) || span_equals(previous.text, "__has_include"))
            follow_include(collector, lexer);
        else if (is_directive && span_equals(token.text, "include_next"))
            collector->sources->may_be_incomplete = true;
        else if (is_import(token))
            follow_import(collector, lexer);
        previous = token;
    }
}

/* Says whether there were any. */
static bool follow_due_files(Collector *collector)
{
    bool was_any_due = false;
    for (collector->includer = 0; collector->includer < collector->sources->count; collector->includer++) {
        if (collector->visits[collector->includer].is_due) {
            collector->visits[collector->includer].is_due = false;
            follow_all(collector);
            was_any_due = true;
        }
    }
    return was_any_due;
}

void sources_collect(Sources *sources, const char *shader, const StringList *include_folders,
                     const OpenFiles *open_files)
{
    sources_free(sources);
    Collector collector = {.sources = sources,
                           .include_folders = include_folders,
                           .open_files = open_files,
                           .visits = allocate(sizeof(Visit))};
    try_path(&collector, copy_string(shader));
    while (!path_ends_with(shader, ".spv") && follow_due_files(&collector))
        continue;
    for (size_t i = 0; i < sources->count; i++)
        string_list_free(&collector.visits[i].folders);
    free(collector.visits);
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
        if (sources->files[i].exists && paths_equal(sources->files[i].canonical, canonical))
            return &sources->files[i];
    }
    return NULL;
}

bool sources_include(const Sources *sources, const char *path)
{
    char *canonical = path_canonical(path);
    bool is_included = sources_find(sources, canonical) != NULL;
    free(canonical);
    return is_included;
}

Span source_line(const SourceFile *file, uint32_t line)
{
    return file && line >= 1 && line <= file->line_count ? file->lines[line - 1] : (Span){0};
}
