/* uv_spawn is not used, because the daemon must be nobody's child and hold none of the client's descriptors: a build
 * tool waits for its pipes to close, and a program that uses the library has its own idea of SIGCHLD. */
#define _GNU_SOURCE

#include "base/os/launch.h"

#include "base/os/sockets.h"
#include "base/span.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    START_MS = 10000,
    PROBE_INTERVAL_MS = 2,
    MOST_DESCRIPTORS = 1 << 16,
};

static bool has_program(const char *folder, size_t length, const char *name, char path[static PATH_MAX])
{
    return length > 0 && folder[0] == '/' &&
           snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, name) < PATH_MAX && access(path, X_OK) == 0;
}

/* The one beside this program is the likeliest to be of its build. */
static bool find_program(const char *name, char path[static PATH_MAX])
{
    char own[PATH_MAX];
    size_t size = sizeof own;
    const char *slash = uv_exepath(own, &size) == 0 ? strrchr(own, '/') : NULL;
    bool is_found = slash && has_program(own, (size_t)(slash - own), name, path);
    for (const char *folders = getenv("PATH"); !is_found && folders && *folders; folders += *folders == ':') {
        size_t length = strcspn(folders, ":");
        is_found = has_program(folders, length, name, path);
        folders += length;
    }
    return is_found;
}

/* Runs between fork and exec, in what may be a program with threads, so it makes system calls only. */
static void become_daemon(char *const *argv, const int streams[3])
{
    if (setsid() < 0 || fork() != 0)
        _exit(EXIT_SUCCESS);
    int copies[3];
    for (int i = 0; i < 3; i++)
        copies[i] = fcntl(streams[i], F_DUPFD, 3);
    for (int i = 0; i < 3; i++)
        dup2(copies[i], i);
#ifdef CLOSE_RANGE_CLOEXEC
    if (close_range(3, ~0U, 0) != 0)
#endif
        for (int file = 3; file < MOST_DESCRIPTORS; file++)
            close(file);
    /* It serves other clients too, so what this one blocks or ignores is no concern of its. */
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (chdir("/") == 0)
        execv(argv[0], argv);
    _exit(EXIT_FAILURE);
}

/* Returns the far end of the daemon's stdout, which closes if it ends; or -1. */
static int spawn(char *const *argv, int log)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    uv_file output[2] = {-1, -1};
    pid_t child = nothing >= 0 && uv_pipe(output, 0, 0) == 0 ? fork() : -1;
    if (child == 0)
        become_daemon(argv, (int[]){nothing, output[1], log});
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(nothing);
    close(output[1]);
    return output[0];
}

static bool await_socket(const char *path, int lifeline)
{
    for (int waited = 0; waited < START_MS; waited += PROBE_INTERVAL_MS) {
        if (poll(&(struct pollfd){.fd = lifeline, .events = POLLIN}, 1, PROBE_INTERVAL_MS) > 0)
            return false;
        if (os_socket_is_live(path))
            return true;
    }
    return false;
}

/* The socket's path with another ending. */
static void name_file(const DaemonLaunch *launch, const char *ending, char path[static PATH_MAX])
{
    const char *socket = launch->socket_path;
    (void)snprintf(path, PATH_MAX, "%.*s%s", (int)(strrchr(socket, '.') - socket), socket, ending);
}

static bool start(const DaemonLaunch *launch, Problem *problem)
{
    char program[PATH_MAX];
    if (!find_program(launch->program, program))
        return refuse(problem, "there is no %s beside this program or on the PATH", launch->program);
    char log_path[PATH_MAX];
    name_file(launch, ".log", log_path);
    int log = open(log_path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    char *argv[] = {program, (char *)launch->flags[0], (char *)launch->flags[1], NULL};
    int lifeline = log < 0 ? -1 : spawn(argv, log);
    bool listens = lifeline >= 0 && await_socket(launch->socket_path, lifeline);
    if (lifeline < 0) {
        refuse(problem, "cannot start %s: %s", program, uv_strerror(uv_translate_sys_error(errno)));
    } else if (!listens) {
        char said[sizeof problem->text];
        ssize_t count = pread(log, said, sizeof said, 0);
        Span words = span_trim((Span){said, count > 0 ? (size_t)count : 0});
        refuse(problem, "%s did not start%s%.*s", program, words.size > 0 ? ": " : "", (int)words.size, words.data);
    }
    close(lifeline);
    close(log);
    return listens;
}

bool os_launch_daemon(const DaemonLaunch *launch, Problem *problem)
{
    char lock_path[PATH_MAX];
    name_file(launch, ".lock", lock_path);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int status = lock;
    while (lock >= 0 && (status = flock(lock, LOCK_EX)) < 0 && errno == EINTR)
        continue;
    bool listens = status < 0
                       ? refuse(problem, "cannot lock %s: %s", lock_path, uv_strerror(uv_translate_sys_error(errno)))
                       : os_socket_is_live(launch->socket_path) || start(launch, problem);
    close(lock);
    return listens;
}
