#include "base/os/process.h"

#include "base/allocate.h"
#include "base/buffer.h"
#include "base/os/path_syntax.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

static bool has_ending(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) &&
           span_equals_in_any_case(span_of(path + strlen(path) - strlen(ending)), ending);
}

/* An empty name, which libuv does not find, stands for one that is not on the PATH. */
static char *locate(const char *name)
{
    static const char *const endings[] = {"", ".exe", ".cmd", ".bat", NULL};
    if (os_root_length(name) > 0 || strpbrk(name, os_separators))
        return copy_string(name);
    char *path = search_path(name, strchr(name, '.') ? endings : endings + 1);
    return path ? path : copy_string("");
}

/* cmd.exe reads a batch file's command line by rules of its own, under which a file named a&b.frag would run b.frag.
 * Quotes stop that, but for the characters that nothing can quote. Returns false if there is one. */
static bool append_for_cmd(Buffer *line, const char *word)
{
    size_t backslashes = 0; /* at its end, which the program that the script starts would take to escape the quote */
    for (size_t length = strlen(word); backslashes < length && word[length - 1 - backslashes] == '\\';)
        backslashes++;
    bool is_plain = *word && !strpbrk(word, " \t&|<>^()!,;=");
    buffer_printf(line, is_plain ? "%s%.0s" : "\"%s%s\"", word, word + strlen(word) - backslashes);
    return !strpbrk(word, "\"%\r\n");
}

static int spawn_batch_file(uv_loop_t *loop, uv_process_t *child, uv_process_options_t options, char *script)
{
    for (char *slash = script; (slash = strchr(slash, '/')); slash++)
        *slash = '\\';
    Buffer line = {0};
    buffer_append_text(&line, "\"");
    bool is_safe = append_for_cmd(&line, script);
    for (char **word = options.args + 1; *word; word++) {
        buffer_append_text(&line, " ");
        is_safe &= append_for_cmd(&line, *word);
    }
    buffer_printf(&line, "\"");
    char *shell = format_string("%s\\System32\\cmd.exe", os_variable("SystemRoot") ? os_variable("SystemRoot") : "");
    options.file = is_safe && !line.failed ? shell : "";
    options.args = (char *[]){"cmd.exe", "/d", "/v:off", "/s", "/c", line.data, NULL};
    options.flags |= UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS;
    int status = uv_spawn(loop, child, &options);
    free(shell);
    buffer_free(&line);
    return is_safe ? status : UV_EINVAL;
}

/* It is not detached, so it is in libuv's job object, and ends with this process. */
int os_spawn_process_tree(uv_loop_t *loop, uv_process_t *child, uv_process_options_t options)
{
    char *program = locate(options.file);
    options.file = program;
    options.flags = UV_PROCESS_WINDOWS_HIDE;
    int status = has_ending(program, ".bat") || has_ending(program, ".cmd")
                     ? spawn_batch_file(loop, child, options, program)
                     : uv_spawn(loop, child, &options);
    free(program);
    return status;
}

static uint64_t start_time(HANDLE process)
{
    FILETIME times[4] = {0};
    GetProcessTimes(process, &times[0], &times[1], &times[2], &times[3]);
    return (uint64_t)times[0].dwHighDateTime << 32 | times[0].dwLowDateTime;
}

/* A process that is older than `parent` is the child of an earlier one with the same id. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as scripts start scripts
static void kill_children(HANDLE parent, const Buffer *processes)
{
    const PROCESSENTRY32W *entries = (const PROCESSENTRY32W *)processes->data;
    for (size_t i = 0; i < processes->size / sizeof *entries; i++) {
        if (entries[i].th32ParentProcessID != GetProcessId(parent) || entries[i].th32ProcessID == GetProcessId(parent))
            continue;
        HANDLE child =
            OpenProcess(PROCESS_TERMINATE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, entries[i].th32ProcessID);
        if (!child)
            continue;
        if (start_time(child) >= start_time(parent)) {
            TerminateProcess(child, EXIT_FAILURE);
            kill_children(child, processes);
        }
        CloseHandle(child);
    }
}

void os_kill_process_tree(uv_process_t *child)
{
    uv_process_kill(child, SIGKILL);
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return;
    Buffer processes = {0};
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    for (BOOL has_one = Process32FirstW(snapshot, &entry); has_one; has_one = Process32NextW(snapshot, &entry))
        buffer_append(&processes, (Span){(const char *)&entry, sizeof entry});
    CloseHandle(snapshot);
    kill_children(child->process_handle, &processes);
    buffer_free(&processes);
}
