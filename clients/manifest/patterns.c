#include "clients/manifest/patterns.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/io/tree.h"
#include "base/name_pattern.h"

#include <stdlib.h>
#include <string.h>

/* As in a shell, two stars and a slash also match no folder at all. */
typedef struct Glob {
    NamePattern *as_written;
    NamePattern *without_folders;
} Glob;

typedef struct SourceSearch {
    ManifestReader *reader;
    const char *pattern;
    Glob glob;
    size_t hidden_length; /* of the start of each path that the pattern does not spell */
    char *output_folder;  /* canonical, or NULL */
    const char *start;
    StringList found;
} SourceSearch;

char *manifest_path(const Manifest *manifest, const char *path)
{
    if (os_root_length(path) > 0)
        return copy_string(path);
    return strcmp(path, ".") == 0 ? copy_string(manifest->folder) : path_join(manifest->folder, path);
}

static const char *read_pattern(ManifestReader *reader, Span json, const char *what)
{
    const char *pattern = read_path(reader, json, what);
    while (pattern && has_prefix(pattern, "./"))
        pattern += strlen("./");
    if (pattern && strlen(pattern) > MAX_NAME_BYTES) {
        refuse_at(reader, json, "a path may have %d bytes", MAX_NAME_BYTES);
        return NULL;
    }
    return pattern;
}

static Glob glob_compile(const char *pattern)
{
    char *flat = copy_string(pattern);
    for (char *stars; (stars = strstr(flat, "**/"));)
        memmove(stars, stars + 3, strlen(stars + 3) + 1);
    Glob glob = {name_pattern_compile(pattern), name_pattern_compile(flat)};
    free(flat);
    return glob;
}

static bool glob_matches(Glob glob, const char *path)
{
    return name_pattern_matches(glob.as_written, path) || name_pattern_matches(glob.without_folders, path);
}

static void glob_free(Glob glob)
{
    free(glob.as_written);
    free(glob.without_folders);
}

static size_t count_slashes(const char *path)
{
    size_t count = 0;
    for (; (path = strchr(path, '/')); path++)
        count++;
    return count;
}

static bool enter_folder(void *context, const char *path)
{
    SourceSearch *search = context;
    if (path != search->start) {
        if (!strstr(search->pattern, "**") &&
            count_slashes(path + search->hidden_length) >= count_slashes(search->pattern))
            return false;
        char *canonical = search->output_folder ? path_canonical(path) : NULL;
        bool is_output = canonical && paths_equal(canonical, search->output_folder);
        free(canonical);
        if (is_output)
            return false;
    }
    string_list_add(&search->reader->manifest->searched_folders, copy_string(path));
    return true;
}

/* Modules are often an earlier build's, so only a pattern that asks for them gets them. */
static void visit_file(void *context, const char *path)
{
    SourceSearch *search = context;
    const char *source = path + search->hidden_length;
    bool is_unwanted_module =
        path_ends_with(path, ".dbg.spv") || (path_ends_with(path, ".spv") && !path_ends_with(search->pattern, ".spv"));
    if (glob_matches(search->glob, source) && !is_unwanted_module && path_exists(path) && !path_is_folder(path) &&
        !path_is_special(path))
        string_list_add(&search->found, copy_string(source));
}

static StringList match_pattern(ManifestReader *reader, const char *pattern)
{
    const char *output = reader->request->output_folder;
    char *start = manifest_path(reader->manifest, pattern);
    SourceSearch search = {reader,
                           pattern,
                           glob_compile(pattern),
                           strlen(start) - strlen(pattern),
                           output ? path_canonical(output) : NULL,
                           .start = start};
    *strchr(start + search.hidden_length, '*') = '\0';
    *strrchr(start, '/') = '\0';
    visit_tree(start, &(TreeVisitor){&search, enter_folder, .visit_file = visit_file});
    string_list_sort(&search.found);
    free(search.output_folder);
    glob_free(search.glob);
    free(start);
    return search.found;
}

static bool add_file(ManifestReader *reader, Span json, const char *source, StringList *sources)
{
    char *path = manifest_path(reader->manifest, source);
    bool exists = path_exists(path);
    bool is_file = exists && !path_is_folder(path) && !path_is_special(path);
    if (is_file)
        string_list_add(sources, copy_string(source));
    else
        string_list_add(&reader->manifest->searched_folders, path_folder(path));
    free(path);
    if (exists && !is_file)
        return refuse_at(reader, json, "%s is no file; for all in a folder, write a pattern such as %s/*.frag", source,
                         source);
    return is_file || reader->request->skips_missing_sources || refuse_at(reader, json, "there is no file %s", source);
}

static bool add_matches(ManifestReader *reader, Span json, StringList *sources)
{
    const char *pattern = read_pattern(reader, json, "source");
    if (!pattern || !strchr(pattern, '*'))
        return pattern && add_file(reader, json, pattern, sources);
    StringList found = match_pattern(reader, pattern);
    bool has_any = found.count > 0;
    for (size_t i = 0; i < found.count; i++) {
        if (string_list_find(sources, found.strings[i]) == sources->count)
            string_list_add(sources, copy_string(found.strings[i]));
    }
    string_list_free(&found);
    return has_any || reader->request->skips_missing_sources || refuse_at(reader, json, "no file matches %s", pattern);
}

static bool drop_matches(ManifestReader *reader, Span json, StringList *sources)
{
    const char *pattern = read_pattern(reader, json, "skip");
    if (!pattern)
        return false;
    Glob glob = glob_compile(pattern);
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        if (glob_matches(glob, sources->strings[i]))
            free(sources->strings[i]);
        else
            sources->strings[kept++] = sources->strings[i];
    }
    sources->count = kept;
    glob_free(glob);
    return true;
}

bool find_sources(ManifestReader *reader, Span shader, StringList *sources)
{
    Span source = json_member(shader, "source");
    if (!source.data || (json_type(source) == JSON_ARRAY && json_length(source) == 0))
        return refuse_at(reader, shader, "this shader has no \"source\"");
    Span json;
    for (OneOrMany patterns = one_or_many(source); next_of(&patterns, &json);) {
        if (!add_matches(reader, json, sources))
            return false;
    }
    for (OneOrMany patterns = one_or_many(json_member(shader, "skip")); next_of(&patterns, &json);) {
        if (!drop_matches(reader, json, sources))
            return false;
    }
    return true;
}
