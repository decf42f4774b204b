#include "clients/build/dependencies.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/build/output_folder.h"

#include <stdlib.h>
#include <string.h>

typedef struct Dependency {
    IndexEntry entry;
    ListNode link;
    char *path;
} Dependency;

static bool has_path(const Dependencies *dependencies, const char *path)
{
    Digest key = digest_of(span_of(path));
    return index_find(&dependencies->by_path, &key) != NULL;
}

void dependencies_add(Dependencies *dependencies, const char *path)
{
    if (has_path(dependencies, path))
        return;
    Dependency *dependency = allocate(sizeof *dependency);
    *dependency = (Dependency){.entry.key = digest_of(span_of(path)), .path = copy_string(path)};
    index_add(&dependencies->by_path, &dependency->entry, dependency);
    linked_list_append(&dependencies->paths, &dependency->link, dependency);
}

void dependencies_add_sources(Dependencies *dependencies, const Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].exists)
            dependencies_add(dependencies, sources->files[i].canonical);
    }
}

static void append_escaped(Buffer *out, const char *path)
{
    for (; *path; path++) {
        if (strchr(" #$", *path))
            buffer_append_text(out, *path == '$' ? "$" : "\\");
        buffer_append(out, (Span){path, 1});
    }
}

static void append_rules(Buffer *out, const Dependencies *dependencies, const char *target)
{
    size_t count = 0;
    const char **paths = allocate((dependencies->paths.length + 1) * sizeof *paths);
    for_each_listed(const Dependency, dependency, &dependencies->paths, link)
        paths[count++] = dependency->path;
    qsort(paths, count, sizeof *paths, compare_strings);
    append_escaped(out, target);
    buffer_append_text(out, ":");
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(out, " \\\n  ");
        append_escaped(out, paths[i]);
    }
    buffer_append_text(out, "\n");
    /* Without a rule of its own, a file that has been deleted would stop Make. */
    for (size_t i = 0; i < count; i++) {
        append_escaped(out, paths[i]);
        buffer_append_text(out, ":\n");
    }
    free(paths);
}

bool write_depfile(const Dependencies *dependencies, const char *path, const char *target, Problem *problem)
{
    char *canonical = path_canonical(path);
    bool is_input = has_path(dependencies, canonical);
    free(canonical);
    if (is_input)
        return refuse(problem, "the depfile %s would replace a file that the build reads", path);
    Buffer text = {0};
    append_rules(&text, dependencies, target);
    int status = text.failed ? UV_ENOMEM : update_file(path, buffer_span(&text), (Audience){0});
    buffer_free(&text);
    return status >= 0 || refuse(problem, "cannot write %s: %s", path, uv_strerror(status));
}

void dependencies_free(Dependencies *dependencies)
{
    for_each_listed(Dependency, dependency, &dependencies->paths, link) {
        linked_list_remove(&dependency->link);
        index_remove(&dependencies->by_path, &dependency->entry);
        free(dependency->path);
        free(dependency);
    }
}
