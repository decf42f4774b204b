/* This process's signals, descriptors, program and children. */
#ifndef BASE_OS_PROCESS_H
#define BASE_OS_PROCESS_H

#include <stdbool.h>
#include <uv.h>

/* Makes a write to a closed peer, or past the file size limit, an error to handle instead of a fatal signal. */
void os_survive_failed_writes(void);

/* A signal that was ignored when the program started, as under nohup, must not stop it. */
bool os_ignores_signal(int signal_number);

/* Leaves signals to the other threads. In this one, a write to a closed peer is then an error to handle. */
void os_block_signals(void);

/* Opens the null device as any of stdin, stdout and stderr that is closed, so that no socket takes its place. */
void os_fill_standard_streams(void);

/* Lets the process have as many descriptors as it is allowed to ask for, and returns how many that is. */
size_t os_raise_descriptor_limit(void);

/* The path that starts this very program again, even if its file has since been replaced. The caller frees it. */
char *os_own_executable(void);

/* Leaves it to the daemon to stop this process, and has it end if the daemon does. */
void os_become_worker(void);

const char *os_signal_name(int signal_number);

/* Whether the path is the system's name for stdout. */
bool os_names_stdout(const char *path);

/* The permissions that a new file does not get. Call it before any thread starts. */
int os_umask(void);

/* Kills a child that was started detached, and all that it started. */
void os_kill_process_tree(uv_process_t *child);

/* Loads a shared library by its plain name, such as "ssl", and its ABI version. uv_dlerror() explains a failure. */
bool os_load_library(const char *name, int version, uv_lib_t *library);

#endif
