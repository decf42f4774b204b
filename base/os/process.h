/* This process's signals, descriptors, environment, program and children. */
#ifndef BASE_OS_PROCESS_H
#define BASE_OS_PROCESS_H

#include "base/span.h"

#include <signal.h>
#include <stdbool.h>
#include <uv.h>

/* The first thing that main() does. It returns the arguments in UTF-8, and sees to it that
 * - stdin, stdout and stderr are open and binary, so that no socket takes the place of one;
 * - a write to a closed peer, or past the file size limit, is an error to handle and not a fatal signal. */
char **os_begin_program(char **argv);

typedef enum SignalKind {
    SIGNAL_INTERRUPT, /* Ctrl-C */
    SIGNAL_TERMINATE,
    SIGNAL_HANG_UP, /* the terminal has gone, or by custom a daemon is to read its files again */
} SignalKind;

typedef struct StopSignal {
    int number;
    const char *name;
    SignalKind kind;
} StopSignal;

enum {
    STOP_SIGNAL_COUNT = 3,
};

/* Those by which a user or the system asks a program to stop, for uv_signal_start(). */
extern const StopSignal os_stop_signals[STOP_SIGNAL_COUNT];

/* A signal that was ignored when the program started, as under nohup, must not stop it. */
bool os_ignores_signal(int signal_number);

/* Leaves signals to the other threads. In this one, a write to a closed peer is then an error to handle. */
void os_block_signals(void);

const char *os_signal_name(int signal_number);

/* The libuv status for a value of errno. uv_translate_sys_error() takes other numbers on Windows. */
int os_status_of_errno(int error);

/* Lets the process have as many descriptors as it is allowed to ask for, and returns how many that is. */
size_t os_raise_descriptor_limit(void);

/* As getenv(), but in UTF-8 on every system. Use it for whatever may hold a path. */
const char *os_variable(const char *name);

/* Unlike uv_os_setenv(), it is seen by getenv() on every system. */
void os_set_variable(const char *name, const char *value);

/* The path that starts this very program again, even if its file has since been replaced. The caller frees it. */
char *os_own_executable(void);

/* Leaves it to the daemon to stop this process, and has it end if the daemon does. */
void os_become_worker(void);

/* Whether the path is the system's name for stdout. */
bool os_names_stdout(const char *path);

/* The permissions that a new file does not get. Call it before any thread starts. */
int os_umask(void);

/* uv_spawn() for a program that the user chose, which may be a script that starts others. It sets the flags. The
 * handle must be closed even after a failure. */
int os_spawn_process_tree(uv_loop_t *loop, uv_process_t *child, uv_process_options_t options);

/* Kills such a child, and all that it started. */
void os_kill_process_tree(uv_process_t *child);

/* What a child wrote, turned from Windows's code page into UTF-8, for the caller to free. NULL if it is UTF-8 already,
 * and on other systems. */
char *os_decode_code_page(Span text);

/* Loads one of OpenSSL's libraries by its plain name, such as "ssl", and its ABI version. uv_dlerror() explains a
 * failure. */
bool os_load_library(const char *name, int version, uv_lib_t *library);

/* For a library whose file is known. */
static inline bool os_load_library_file(const char *path, uv_lib_t *library)
{
    return uv_dlopen(path, library) == 0;
}

/* OpenSSL's name for the system's store of certificate authorities, or NULL if they are in its default files. */
const char *os_certificate_store(void);

#endif
