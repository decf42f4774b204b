#include "clients/warm/installation.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/paths.h"
#include "base/os/process.h"

#include <stdlib.h>
#include <string.h>

enum {
    ANYONE_MAY_RUN = 0111,
};

/* By how the names start, without "lib". */
static const struct {
    const char *program;
    const char *libraries[3];
} families[] = {
    {"glslang", {"glslang", "SPIRV."}},
    {"glslc", {"shaderc", "glslang", "SPIRV."}},
    {"dxc", {"dxcompiler"}},
    {"slangc", {"slang-compiler", "slang-gl", "slang."}},
};

static void add_folders_of_variable(const char *name, StringList *folders)
{
    for (const char *rest = os_variable(name); rest && *rest; rest += *rest != '\0') {
        size_t length = strcspn(rest, os_list_separator);
        if (length > 0)
            string_list_add(folders, copy_span((Span){rest, length}));
        else if (!*os_program_suffix) /* only POSIX takes an empty one for the working folder */
            string_list_add(folders, copy_string("."));
        rest += length;
    }
}

static char *resolve_program(const char *folder, const char *name)
{
    char *path = format_string("%s%s%s%s", folder, *folder ? "/" : "", name,
                               path_ends_with(name, os_program_suffix) ? "" : os_program_suffix);
    bool can_run = (*os_program_suffix || (path_mode(path) & ANYONE_MAY_RUN)) && !path_is_folder(path);
    char *resolved = can_run ? path_resolved(path) : NULL;
    free(path);
    return resolved;
}

static char *find_program(const char *name)
{
    if (path_last_part(name) != name)
        return resolve_program("", name);
    StringList folders = {0};
    add_folders_of_variable("PATH", &folders);
    char *found = NULL;
    for (size_t i = 0; !found && i < folders.count; i++)
        found = resolve_program(folders.strings[i], name);
    string_list_free(&folders);
    return found;
}

const char *library_stem(const char *path)
{
    const char *name = path_last_part(path);
    return has_prefix(name, "lib") ? name + strlen("lib") : name;
}

static bool is_library_of(const char *program, const char *name)
{
    if (!strstr(name, ".so") && !path_ends_with(name, ".dll") && !path_ends_with(name, ".dylib"))
        return false;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (size_t j = 0; has_prefix(program, families[i].program) && j < COUNT_OF(families[i].libraries); j++) {
            if (families[i].libraries[j] && has_prefix(library_stem(name), families[i].libraries[j]))
                return true;
        }
    }
    return false;
}

/* Debian keeps libraries one level down, in a folder such as x86_64-linux-gnu, which is added to `folders`. */
static void scan_folder(const char *program, const char *folder, StringList *folders, StringList *libraries)
{
    uv_fs_t request;
    uv_dirent_t entry;
    bool is_open = os_list_folder(&request, folder) >= 0;
    while (is_open && uv_fs_scandir_next(&request, &entry) == 0) {
        if (libraries->count == 0 && path_ends_with(folder, "/lib") && strstr(entry.name, "-linux-"))
            string_list_add(folders, path_join(folder, entry.name));
        if (!is_library_of(program, entry.name))
            continue;
        char *path = path_join(folder, entry.name);
        char *resolved = path_resolved(path);
        if (resolved && string_list_find(libraries, resolved) == libraries->count)
            string_list_add(libraries, resolved);
        else
            free(resolved);
        free(path);
    }
    uv_fs_req_cleanup(&request);
}

/* They come from the first folder that has any. */
static StringList find_libraries(const char *program)
{
    StringList folders = {0};
    add_folders_of_variable("LD_LIBRARY_PATH", &folders);
    char *home = path_folder(program);
    string_list_add(&folders, path_join(home, *os_program_suffix ? "." : "../lib"));
    string_list_add(&folders, path_join(home, "../lib64"));
    string_list_add(&folders, home);
    StringList libraries = {0};
    for (size_t i = 0; libraries.count == 0 && i < folders.count; i++)
        scan_folder(path_last_part(program), folders.strings[i], &folders, &libraries);
    string_list_free(&folders);
    return libraries;
}

static const char *file_of(const Installation *installation, size_t index)
{
    return index < installation->libraries.count ? installation->libraries.strings[index] : installation->program;
}

static bool is_unchanged(const Installation *installation, const char *program,
                         bool (*differs)(const char *, const FileStamp *))
{
    if (!program || !installation->program)
        return program == installation->program;
    for (size_t i = 0; i <= installation->libraries.count; i++) {
        if (differs(file_of(installation, i), &installation->stamps[i]))
            return false;
    }
    return strcmp(program, installation->program) == 0;
}

bool installation_update(Installation *installation, const char *name)
{
    char *program = find_program(name);
    if (is_unchanged(installation, program, file_may_have_changed)) {
        free(program);
        return false;
    }
    installation_free(installation);
    if (!program)
        return true;
    *installation = (Installation){.program = program, .libraries = find_libraries(program)};
    installation->stamps = allocate((installation->libraries.count + 1) * sizeof *installation->stamps);
    for (size_t i = 0; i <= installation->libraries.count; i++)
        installation->stamps[i] = file_stamp(file_of(installation, i));
    return true;
}

bool installation_has_changed(const Installation *installation, const char *name)
{
    char *program = find_program(name);
    bool has_changed = !is_unchanged(installation, program, file_has_changed);
    free(program);
    return has_changed;
}

bool is_script(const char *program)
{
    char start[2] = {0};
    uv_file file = file_open(program, UV_FS_O_RDONLY, 0);
    if (file >= 0) {
        uv_fs_t request;
        uv_fs_read(NULL, &request, file, &(uv_buf_t){.base = start, .len = sizeof start}, 1, 0, NULL);
        uv_fs_req_cleanup(&request);
        file_close(file, 0);
    }
    return memcmp(start, "#!", sizeof start) == 0;
}

void installation_free(Installation *installation)
{
    free(installation->program);
    string_list_free(&installation->libraries);
    free(installation->stamps);
    *installation = (Installation){0};
}
