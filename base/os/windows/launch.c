/* uv_spawn is not used, because the daemon must hold none of the client's handles: a build tool waits for its pipes to
 * close. */
#include "base/os/launch.h"

#include "base/allocate.h"
#include "base/os/process.h"
#include "base/os/sockets.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum {
    START_MS = 10000,
    PROBE_INTERVAL_MS = 2,
};

static char *find_beside_module(const char *name, bool is_program)
{
    wchar_t *wide_folder = folder_of_module(is_program);
    char *folder = wide_folder ? narrow(wide_folder, -1) : NULL;
    char *path = folder ? try_format_string("%s%s.exe", folder, name) : NULL;
    wchar_t *wide = path ? wide_path(path) : NULL;
    if (!wide || GetFileAttributesW(wide) == INVALID_FILE_ATTRIBUTES) {
        free(path);
        path = NULL;
    }
    free(wide);
    free(folder);
    free(wide_folder);
    return path;
}

/* The one beside this code is the likeliest to be of its build. */
static char *find_daemon(const char *name)
{
    char *path = find_beside_module(name, false);
    path = path ? path : find_beside_module(name, true);
    return path ? path : search_path(name, (const char *const[]){".exe", NULL});
}

/* One of the daemon's files, in a folder of the user's own. Gives INVALID_HANDLE_VALUE on failure. */
static HANDLE open_file(const DaemonLaunch *launch, const char *ending, DWORD access, DWORD creation, Problem *problem)
{
    const char *local = os_variable("LOCALAPPDATA");
    if (!local || !*local) {
        refuse(problem, "%%LOCALAPPDATA%% is not set, so the daemon has no place for its log");
        return INVALID_HANDLE_VALUE;
    }
    char *folder = try_format_string("%s\\%s", local, launch->program);
    char *path = folder ? try_format_string("%s\\%s%s", folder, launch->socket_path, ending) : NULL;
    wchar_t *wide_folder = path ? wide_path(folder) : NULL;
    wchar_t *wide = wide_folder ? wide_path(path) : NULL;
    HANDLE file = INVALID_HANDLE_VALUE;
    if (wide) {
        CreateDirectoryW(wide_folder, NULL);
        file = CreateFileW(wide, access, SHARE_ALL, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
    }
    if (file == INVALID_HANDLE_VALUE)
        refuse(problem, "cannot open %s: %s", path ? path : local, uv_strerror(last_status()));
    free(wide);
    free(wide_folder);
    free(path);
    free(folder);
    return file;
}

/* The daemon gets a console with no window, which its workers share. It leaves the client's job object if that allows
 * it, or the end of a build would end it. */
static bool create_process(const wchar_t *program, wchar_t *command, STARTUPINFOEXW *startup,
                           PROCESS_INFORMATION *process)
{
    wchar_t folder[MAX_PATH] = L"\\"; /* a working folder could not be removed */
    GetSystemDirectoryW(folder, MAX_PATH);
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    return CreateProcessW(program, command, NULL, NULL, TRUE, flags | CREATE_BREAKAWAY_FROM_JOB, NULL, folder,
                          &startup->StartupInfo, process) ||
           CreateProcessW(program, command, NULL, NULL, TRUE, flags, NULL, folder, &startup->StartupInfo, process);
}

/* Returns a libuv status. The daemon inherits `log` and nothing else. */
static int spawn(const char *program, const DaemonLaunch *launch, HANDLE log, PROCESS_INFORMATION *process)
{
    char *text = try_format_string("\"%s\" \"%s\" \"%s\"", program, launch->flags[0], launch->flags[1]);
    wchar_t *command = text ? widen(text) : NULL;
    wchar_t *wide_program = wide_path(program);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdError = log}, malloc(size)};
    int status = UV_ENOMEM;
    if (command && wide_program && startup.lpAttributeList &&
        InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size)) {
        bool is_started = SetHandleInformation(log, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                          UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &log,
                                                    sizeof log, NULL, NULL) &&
                          create_process(wide_program, command, &startup, process);
        status = is_started ? 0 : last_status();
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    }
    free(startup.lpAttributeList);
    free(wide_program);
    free(command);
    free(text);
    return status;
}

/* Another client, which took no lock, may have started the one that listens. */
static bool await_pipe(const char *name, HANDLE daemon)
{
    for (ULONGLONG started = GetTickCount64(); GetTickCount64() - started < START_MS;) {
        bool has_ended = WaitForSingleObject(daemon, PROBE_INTERVAL_MS) != WAIT_TIMEOUT;
        if (os_socket_is_live(name))
            return true;
        if (has_ended)
            break;
    }
    return false;
}

static bool quote_log(const char *program, HANDLE log, Problem *problem)
{
    char said[sizeof problem->text];
    DWORD count = 0;
    ReadFile(log, said, sizeof said, &count, &(OVERLAPPED){0});
    Span words = span_trim((Span){said, count});
    return refuse(problem, "%s did not start%s%.*s", program, words.size > 0 ? ": " : "", (int)words.size, words.data);
}

static bool start_program(const char *program, const DaemonLaunch *launch, Problem *problem)
{
    HANDLE log = open_file(launch, ".log", GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS, problem);
    if (log == INVALID_HANDLE_VALUE)
        return false;
    PROCESS_INFORMATION process = {0};
    int status = spawn(program, launch, log, &process);
    bool listens = status < 0 ? refuse(problem, "cannot start %s: %s", program, uv_strerror(status))
                              : await_pipe(launch->socket_path, process.hProcess) || quote_log(program, log, problem);
    if (status == 0) {
        CloseHandle(process.hThread);
        CloseHandle(process.hProcess);
    }
    CloseHandle(log);
    return listens;
}

static bool start(const DaemonLaunch *launch, Problem *problem)
{
    char *program = find_daemon(launch->program);
    bool listens = program ? start_program(program, launch, problem)
                           : refuse(problem, "there is no %s beside this program or on the PATH", launch->program);
    free(program);
    return listens;
}

bool os_launch_daemon(const DaemonLaunch *launch, Problem *problem)
{
    HANDLE lock = open_file(launch, ".lock", GENERIC_WRITE, OPEN_ALWAYS, problem);
    if (lock == INVALID_HANDLE_VALUE)
        return false;
    bool listens = LockFileEx(lock, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0})
                       ? os_socket_is_live(launch->socket_path) || start(launch, problem)
                       : refuse(problem, "cannot take the daemon's lock: %s", uv_strerror(last_status()));
    UnlockFile(lock, 0, 0, 1, 0);
    CloseHandle(lock);
    return listens;
}
