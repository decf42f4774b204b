#include "base/io/paths.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/os/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_LINKS = 40, /* in one path, as Linux has it */
};

uint64_t path_mode(const char *path)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_stat(NULL, &request, path, NULL)) == 0 ? request.statbuf.st_mode : 0;
}

uint64_t path_own_mode(const char *path)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_lstat(NULL, &request, path, NULL)) == 0 ? request.statbuf.st_mode : 0;
}

bool path_is_absolute(const char *path)
{
    return path[0] == '/';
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

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

bool path_is_special(const char *path)
{
    uint64_t mode = path_mode(path);
    return mode != 0 && !S_ISREG(mode) && !S_ISDIR(mode);
}

const char *path_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_join(const char *folder, const char *name)
{
    return format_string(*path_last_part(folder) ? "%s/%s" : "%s%s", folder, name);
}

char *path_resolved(const char *path)
{
    uv_fs_t request;
    char *real = uv_fs_realpath(NULL, &request, path, NULL) == 0 ? copy_string(request.ptr) : NULL;
    uv_fs_req_cleanup(&request);
    return real;
}

/* Resolves the longest start of the path that exists, and tells where the rest begins. */
static char *resolve_existing_start(const char *path, const char **rest)
{
    for (size_t length = strlen(path);; length--) {
        if (length > 0 && path[length] != '\0' && path[length - 1] != '/')
            continue;
        char *start = length > 0 ? format_string("%.*s", (int)length, path) : copy_string(".");
        char *real = path_resolved(start);
        if (real || length == 0) {
            *rest = path + length;
            if (!real)
                return start;
            free(start);
            return real;
        }
        free(start);
    }
}

char *path_canonical(const char *path)
{
    const char *rest = NULL;
    char *canonical = resolve_existing_start(path, &rest);
    /* What does not exist yet holds no links, so its dots can be taken at their word. */
    for (rest += strspn(rest, "/"); *rest; rest += strspn(rest, "/")) {
        Span part = {rest, strcspn(rest, "/")};
        rest += part.size;
        char *slash = strrchr(canonical, '/');
        if (span_equals(part, "..") && slash) {
            slash[slash == canonical] = '\0';
        } else if (!span_equals(part, ".")) {
            char *longer =
                format_string("%s%s%.*s", canonical, *path_last_part(canonical) ? "/" : "", (int)part.size, part.data);
            free(canonical);
            canonical = longer;
        }
    }
    return canonical;
}

char *path_absolute(const char *path)
{
    const char *rest = path + strspn(path, "/");
    for (const char *dots = path; (dots = strstr(dots, "..")); dots += 2) {
        if ((dots == path || dots[-1] == '/') && (!dots[2] || dots[2] == '/'))
            rest = dots + 2;
    }
    char *start = copy_span((Span){path, (size_t)(rest - path)});
    char *canonical = path_canonical(start);
    char *joined = path_join(canonical, rest);
    char *absolute = path_without_dots(joined);
    free(joined);
    free(canonical);
    free(start);
    return absolute;
}

StringList path_route(const char *path)
{
    StringList route = {0};
    char *place = copy_string("/");
    char *whole = copy_string(path);
    for (const char *rest = whole + strspn(whole, "/"); *rest; rest += strspn(rest, "/")) {
        int length = (int)strcspn(rest, "/");
        char *joined = format_string("%s/%.*s", place, length, rest);
        char *entry = path_without_dots(joined);
        free(joined);
        rest += length;
        uv_fs_t request;
        if (entry && route.count < MOST_LINKS && uv_fs_readlink(NULL, &request, entry, NULL) == 0) {
            string_list_add(&route, entry);
            char *expanded = format_string("%s%s", (const char *)request.ptr, rest);
            uv_fs_req_cleanup(&request);
            free(whole);
            rest = whole = expanded;
            if (*expanded == '/')
                place[1] = '\0';
        } else if (entry) {
            free(place);
            place = entry;
        }
    }
    free(whole);
    string_list_add(&route, place);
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
    return copy_span((Span){path, length > 1 ? length - 1 : length});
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
    char *plain = allocate(strlen(path) + 2);
    size_t length = 0;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        Span part = {path, strcspn(path, "/")};
        path += part.size;
        if (span_equals(part, "..")) {
            if (length == 0) {
                free(plain);
                return NULL;
            }
            while (plain[--length] != '/')
                continue;
        } else if (!span_equals(part, ".")) {
            plain[length++] = '/';
            memcpy(plain + length, part.data, part.size);
            length += part.size;
        }
    }
    plain[0] = '/';
    plain[length > 0 ? length : 1] = '\0';
    return plain;
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}
