#include "base/os/process.h"

#include "base/allocate.h"
#include "base/os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Closing the console is libuv's SIGHUP. Windows ends the process a few seconds later, so it can only mean to stop. */
const StopSignal os_stop_signals[STOP_SIGNAL_COUNT] = {
    {SIGINT, "Ctrl-C", SIGNAL_INTERRUPT},
    {SIGBREAK, "Ctrl-Break", SIGNAL_TERMINATE},
    {SIGHUP, "the console is closing", SIGNAL_TERMINATE},
};

static void prepare_standard_stream(int file, DWORD name)
{
    HANDLE handle = GetStdHandle(name);
    if (!handle || handle == INVALID_HANDLE_VALUE) {
        int nothing = _open("NUL", _O_RDWR);
        if (nothing >= 0 && nothing != file) {
            (void)_dup2(nothing, file);
            _close(nothing);
        }
    }
    (void)_setmode(file, _O_BINARY);
    DWORD mode = 0;
    if (name != STD_INPUT_HANDLE && GetConsoleMode(handle, &mode))
        SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* main() has its arguments in the ANSI code page, which lacks most characters. */
char **os_begin_program(char **argv)
{
    static const DWORD names[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    for (int file = 0; file < (int)COUNT_OF(names); file++)
        prepare_standard_stream(file, names[file]);
    uv_disable_stdio_inheritance(); /* or a compiler's children would hold a build tool's pipes open */
    int count = 0;
    wchar_t **words = require_memory(CommandLineToArgvW(GetCommandLineW(), &count));
    argv = allocate(((size_t)count + 1) * sizeof *argv);
    for (int i = 0; i < count; i++)
        argv[i] = require_memory(narrow(words[i], -1));
    LocalFree(words);
    return argv;
}

/* Windows itself withholds Ctrl-C from a process that was started without it. */
bool os_ignores_signal(int signal_number)
{
    (void)signal_number;
    return false;
}

/* No signal comes to a thread here. But libuv gives the console a handler that it never takes back, so a library that
 * holds this code must not be unloaded from now on. */
void os_block_signals(void)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const void *)os_stop_signals, &module);
}

/* libuv reports a signal only for a child that this process has killed. */
const char *os_signal_name(int signal_number)
{
    return signal_number == SIGKILL ? "Killed" : "Terminated";
}

int os_status_of_errno(int error)
{
    return error == ENOENT ? UV_ENOENT : error == EACCES ? UV_EACCES : error == ENOMEM ? UV_ENOMEM : UV_EIO;
}

size_t os_raise_descriptor_limit(void)
{
    return SIZE_MAX;
}

/* Takes over `text`, and gives an equal one that lasts as long as the process. */
static const char *intern(char *text)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static struct Kept {
        struct Kept *next;
        char *text;
    } * first;
    AcquireSRWLockExclusive(&lock);
    struct Kept *kept = first;
    while (kept && strcmp(kept->text, text) != 0)
        kept = kept->next;
    if (!kept && (kept = malloc(sizeof *kept))) {
        *kept = (struct Kept){first, text};
        first = kept;
    } else {
        free(text);
    }
    ReleaseSRWLockExclusive(&lock);
    return kept ? kept->text : NULL;
}

const char *os_variable(const char *name)
{
    wchar_t *wide_name = widen(name);
    wchar_t *wide_value = wide_name ? wide_variable(wide_name) : NULL;
    char *value = wide_value ? narrow(wide_value, -1) : NULL;
    free(wide_value);
    free(wide_name);
    return value ? intern(value) : NULL;
}

void os_set_variable(const char *name, const char *value)
{
    wchar_t *wide_name = require_memory(widen(name));
    wchar_t *wide_value = require_memory(widen(value));
    (void)_wputenv_s(wide_name, wide_value);
    free(wide_value);
    free(wide_name);
}

/* A running program's file cannot be replaced, only renamed. */
char *os_own_executable(void)
{
    wchar_t *wide = allocate(LONGEST_PATH * sizeof *wide);
    char *path = require_memory(narrow(wide, GetModuleFileNameW(NULL, wide, LONGEST_PATH)));
    free(wide);
    return path;
}

static BOOL WINAPI ignore_keys(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* The console signals all of its processes, and the daemon needs its workers in order to drain. libuv has put this one
 * in a job object that ends with the daemon. */
void os_become_worker(void)
{
    SetConsoleCtrlHandler(ignore_keys, TRUE);
}

bool os_names_stdout(const char *path)
{
    (void)path;
    return false;
}

int os_umask(void)
{
    return 0;
}

char *os_decode_code_page(Span text)
{
    int size = text.size <= INT_MAX ? (int)text.size : 0;
    if (size == 0 || MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data, size, NULL, 0) > 0)
        return NULL;
    wchar_t *wide = allocate(text.size * sizeof *wide);
    char *decoded = require_memory(narrow(wide, MultiByteToWideChar(CP_ACP, 0, text.data, size, wide, size)));
    free(wide);
    return decoded;
}

/* OpenSSL's own names for its libraries. */
#if defined(_M_ARM64) || defined(__aarch64__)
#define LIBRARY_ENDING "-arm64.dll"
#elif defined(_WIN64)
#define LIBRARY_ENDING "-x64.dll"
#else
#define LIBRARY_ENDING ".dll"
#endif

static bool load_from(bool is_beside_program, const char *file, uv_lib_t *library)
{
    wchar_t *wide_folder = folder_of_module(is_beside_program);
    char *folder = wide_folder ? narrow(wide_folder, -1) : NULL;
    char *path = folder ? try_format_string("%s%s", folder, file) : NULL;
    bool is_loaded = path && uv_dlopen(path, library) == 0;
    free(path);
    free(folder);
    free(wide_folder);
    return is_loaded;
}

/* Given a bare name, Windows would also load whatever has it in the working folder. */
bool os_load_library(const char *name, int version, uv_lib_t *library)
{
    char file[MAX_PATH];
    (void)snprintf(file, sizeof file, "lib%s-%d" LIBRARY_ENDING, name, version);
    if (load_from(false, file, library) || load_from(true, file, library))
        return true;
    char *path = search_path(file, (const char *const[]){"", NULL});
    bool is_loaded = path && uv_dlopen(path, library) == 0;
    free(path);
    return is_loaded;
}

const char *os_certificate_store(void)
{
    return "org.openssl.winstore://";
}
