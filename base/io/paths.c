#include "base/io/paths.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/os/process.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LINKS = 40, /* in one path, as Linux has it */
};

static bool is_separator(char character)
{
    return character && strchr(os_separators, character);
}

/* Takes the next part off `*rest`. It is empty only at the end. */
static Span take_part(const char **rest)
{
    *rest += strspn(*rest, os_separators);
    Span part = {*rest, strcspn(*rest, os_separators)};
    *rest += part.size;
    return part;
}

static char *copy_root(const char *path)
{
    return path_to_slashes(copy_span((Span){path, os_root_length(path)}));
}

uint64_t path_mode(const char *path)
{
    uv_stat_t status;
    return os_stat(path, &status) == 0 ? status.st_mode : 0;
}

uint64_t path_own_mode(const char *path)
{
    uv_stat_t status;
    return os_lstat(path, &status) == 0 ? status.st_mode : 0;
}

bool path_is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool path_is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || os_names_stdout(path);
}

bool path_is_folder(const char *path)
{
    return S_ISDIR(path_mode(path));
}

bool path_is_real_folder(const char *path)
{
    return S_ISDIR(path_own_mode(path));
}

bool path_exists(const char *path)
{
    return path_mode(path) != 0;
}

bool paths_equal(const char *a, const char *b)
{
    return os_paths_equal(span_of(a), span_of(b));
}

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && paths_equal(path + strlen(path) - strlen(suffix), suffix);
}

bool path_is_special(const char *path)
{
    uint64_t mode = path_mode(path);
    return mode != 0 && !S_ISREG(mode) && !S_ISDIR(mode);
}

const char *path_last_part(const char *path)
{
    const char *start = path + os_root_length(path);
    const char *part = start + strlen(start);
    while (part > start && !is_separator(part[-1]))
        part--;
    return part;
}

static char *join_part(const char *folder, Span name)
{
    size_t length = strlen(folder);
    /* "//server/share" needs a separator, but after "C:" one would change the meaning. */
    bool needs_separator = *path_last_part(folder) || (os_is_absolute(folder) && !is_separator(folder[length - 1]));
    return format_string("%s%s%.*s", folder, needs_separator ? "/" : "", (int)name.size, name.data);
}

char *path_join(const char *folder, const char *name)
{
    return join_part(folder, span_of(name));
}

char *path_to_slashes(char *path)
{
    for (char *place = path; (place = strpbrk(place, os_separators)); place++)
        *place = '/';
    return path;
}

char *path_resolved(const char *path)
{
    return os_real_path(path);
}

/* Resolves the longest start of the path that exists, and tells where the rest begins. */
static char *resolve_existing_start(const char *path, const char **rest)
{
    size_t root = os_root_length(path);
    for (size_t length = strlen(path);; length--) {
        if (length > root && path[length] != '\0' && !is_separator(path[length - 1]))
            continue;
        char *start = length > 0 ? copy_span((Span){path, length}) : copy_string(".");
        char *real = path_resolved(start);
        if (real || length == root) {
            *rest = path + length;
            if (!real)
                return path_to_slashes(start);
            free(start);
            return real;
        }
        free(start);
    }
}

/* Takes over `place`, and gives where `part` leads from there. The root is its own parent. */
static char *follow_part(char *place, Span part)
{
    if (span_equals(part, "."))
        return place;
    bool goes_up = span_equals(part, "..") && (path_last_part(place) != place || os_root_length(place) > 0);
    char *next = goes_up ? path_folder(place) : join_part(place, part);
    free(place);
    return next;
}

char *path_canonical(const char *path)
{
    const char *rest = NULL;
    char *canonical = resolve_existing_start(path, &rest);
    /* What does not exist yet holds no links, so its dots can be taken at their word. */
    for (Span part = take_part(&rest); part.size > 0; part = take_part(&rest))
        canonical = follow_part(canonical, part);
    return canonical;
}

char *path_absolute(const char *path)
{
    const char *rest = path + os_root_length(path);
    for (const char *scanned = rest; *scanned;) {
        if (span_equals(take_part(&scanned), ".."))
            rest = scanned;
    }
    char *start = copy_span((Span){path, (size_t)(rest - path)});
    char *absolute = path_canonical(start);
    free(start);
    for (Span part = take_part(&rest); part.size > 0; part = take_part(&rest))
        absolute = follow_part(absolute, part);
    return absolute;
}

StringList path_route(const char *path)
{
    StringList route = {0};
    char *place = copy_root(path);
    char *whole = copy_string(path + os_root_length(path));
    const char *rest = whole;
    for (Span part = take_part(&rest); part.size > 0; part = take_part(&rest)) {
        char *entry = follow_part(copy_string(place), part);
        char *target = route.count < MOST_LINKS ? os_read_link(entry) : NULL;
        if (!target) {
            free(place);
            place = entry;
            continue;
        }
        string_list_add(&route, path_entry(entry));
        free(entry);
        char *expanded = format_string("%s%s", target + os_root_length(target), rest);
        free(whole);
        rest = whole = expanded;
        if (os_root_length(target) > 0) {
            free(place);
            place = copy_root(target);
        }
        free(target);
    }
    free(whole);
    /* Windows has other names for a file than links: another case, a short name, or a substituted drive. */
    string_list_add(&route, path_canonical(place));
    free(place);
    return route;
}

bool route_passes(const StringList *route, const char *path)
{
    for (size_t i = 0; i < route->count; i++) {
        if (path_within(route->strings[i], path))
            return true;
    }
    return false;
}

char *path_folder(const char *path)
{
    size_t length = (size_t)(path_last_part(path) - path);
    return copy_span((Span){path, length > os_root_length(path) ? length - 1 : length});
}

char *path_entry(const char *path)
{
    char *folder = path_folder(path);
    char *canonical = path_canonical(folder);
    char *entry = path_join(canonical, path_last_part(path));
    free(canonical);
    free(folder);
    return entry;
}

char *path_without_dots(const char *path)
{
    char *plain = copy_root(path);
    path += os_root_length(path);
    for (Span part = take_part(&path); part.size > 0; part = take_part(&path)) {
        if (span_equals(part, "..") && !*path_last_part(plain)) {
            free(plain);
            return NULL;
        }
        plain = follow_part(plain, part);
    }
    return plain;
}

const char *path_within(const char *path, const char *folder)
{
    Span root = {folder, os_root_length(folder)};
    if (!os_paths_equal(root, (Span){path, os_root_length(path)}))
        return NULL;
    path += root.size;
    folder += root.size;
    for (Span part = take_part(&folder); part.size > 0; part = take_part(&folder)) {
        if (!os_paths_equal(part, take_part(&path)))
            return NULL;
    }
    return path + strspn(path, os_separators);
}

char *path_relative(const char *folder, const char *path)
{
    char *above = copy_string(folder);
    char *way = copy_string("");
    while (!path_within(path, above) && *path_last_part(above)) {
        char *longer = format_string("%s../", way);
        free(way);
        way = longer;
        above = follow_part(above, span_of(".."));
    }
    const char *rest = path_within(path, above);
    char *between = rest ? format_string("%s%s", way, rest) : copy_string(path);
    free(way);
    free(above);
    return between;
}
