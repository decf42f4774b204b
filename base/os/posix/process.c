#include "base/os/process.h"

#include "base/allocate.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

const StopSignal os_stop_signals[STOP_SIGNAL_COUNT] = {
    {SIGINT, "SIGINT", SIGNAL_INTERRUPT},
    {SIGTERM, "SIGTERM", SIGNAL_TERMINATE},
    {SIGHUP, "SIGHUP", SIGNAL_HANG_UP},
};

char **os_begin_program(char **argv)
{
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) {
        /* open gives the lowest free number, which is this one. */
        if (fcntl(file, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            break;
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return argv;
}

bool os_ignores_signal(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void os_block_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

size_t os_raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return SIZE_MAX;
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}

const char *os_variable(const char *name)
{
    return getenv(name);
}

void os_set_variable(const char *name, const char *value)
{
    (void)setenv(name, value, true);
}

char *os_own_executable(void)
{
    static const char running_image[] = "/proc/self/exe";
    if (access(running_image, X_OK) == 0)
        return copy_string(running_image);
    char path[PATH_MAX];
    size_t size = sizeof path;
    return copy_string(uv_exepath(path, &size) == 0 ? path : "spvoptd");
}

void os_become_worker(void)
{
    /* A terminal or a service manager signals the whole group, and the daemon needs its workers in order to drain. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, SIG_IGN);
    (void)signal(SIGHUP, SIG_IGN);
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)prctl(PR_SET_NAME, "spvoptd-worker");
#endif
}

const char *os_signal_name(int signal_number)
{
    return strsignal(signal_number);
}

int os_status_of_errno(int error)
{
    return uv_translate_sys_error(error);
}

bool os_names_stdout(const char *path)
{
    return strcmp(path, "/dev/stdout") == 0;
}

int os_umask(void)
{
    mode_t mask = umask(0); /* which is the only way to read it */
    umask(mask);
    return (int)mask;
}

int os_spawn_process_tree(uv_loop_t *loop, uv_process_t *child, uv_process_options_t options)
{
    options.flags = UV_PROCESS_DETACHED;
    return uv_spawn(loop, child, &options);
}

void os_kill_process_tree(uv_process_t *child)
{
    (void)uv_kill(-child->pid, SIGKILL); /* being detached, it leads a process group */
}

char *os_decode_code_page(Span text)
{
    (void)text;
    return NULL;
}

bool os_load_library(const char *name, int version, uv_lib_t *library)
{
    char file[PATH_MAX];
#ifdef __APPLE__
    (void)snprintf(file, sizeof file, "lib%s.%d.dylib", name, version);
#else
    (void)snprintf(file, sizeof file, "lib%s.so.%d", name, version);
#endif
    return uv_dlopen(file, library) == 0;
}

const char *os_certificate_store(void)
{
    return NULL;
}
