#include "base/os/sockets.h"

#include "base/allocate.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

const char os_local_scheme[] = "unix:";

/* A longer path would be cut short without a word, and name a different file. */
bool os_check_socket_path(const char *path, Problem *problem)
{
    size_t longest = sizeof(struct sockaddr_un){0}.sun_path - 1;
    return strlen(path) <= longest ||
           refuse(problem, "the socket path is too long: it has %zu bytes, and the system allows %zu (%s)",
                  strlen(path), longest, path);
}

/* A relative path would mean another folder to the daemon, which runs in the root. */
static bool name_temporary_folder(char folder[static PATH_MAX], Problem *problem)
{
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    char base[PATH_MAX] = "";
    if (temporary[0] != '/' && !getcwd(base, sizeof base))
        return refuse(problem, "$TMPDIR is relative, and the working folder cannot be found: %s",
                      uv_strerror(uv_translate_sys_error(errno)));
    int length = snprintf(folder, PATH_MAX, "%s%s%s/spvopt-%u", base, *base ? "/" : "", temporary, (unsigned)geteuid());
    return length < PATH_MAX || refuse(problem, "$TMPDIR is too long");
}

/* Anybody can make a folder of this name first, so one that exists is trusted only if it is ours alone. */
static bool make_private_folder(const char *folder, Problem *problem)
{
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        return refuse(problem, "cannot make the folder %s: %s", folder, uv_strerror(uv_translate_sys_error(errno)));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || status.st_mode & (S_IRWXG | S_IRWXO))
        return refuse(problem, "%s is not a folder that only this user can enter; remove it, or give --listen", folder);
    return true;
}

char *os_user_address(const char *name, Problem *problem)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    bool has_runtime = runtime && runtime[0] == '/';
    char temporary[PATH_MAX];
    if (!has_runtime && !(name_temporary_folder(temporary, problem) && make_private_folder(temporary, problem)))
        return NULL;
    char *address = try_format_string("%s%s/%s.sock", os_local_scheme, has_runtime ? runtime : temporary, name);
    if (!address)
        refuse_for_lack_of_memory(problem);
    return address;
}

/* Returns a descriptor, or a libuv error. */
static int connect_to(const char *path, int file_flags)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int file = socket(AF_UNIX, SOCK_STREAM, 0);
    if (file < 0)
        return uv_translate_sys_error(errno);
    if (fcntl(file, F_SETFD, FD_CLOEXEC) == 0 && fcntl(file, F_SETFL, file_flags) == 0 &&
        connect(file, (const struct sockaddr *)&address, sizeof address) == 0)
        return file;
    int error = uv_translate_sys_error(errno);
    close(file);
    return error;
}

bool os_socket_is_live(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode))
        return false;
    int file = connect_to(path, O_NONBLOCK);
    if (file >= 0)
        close(file);
    return file != UV_ECONNREFUSED;
}

int os_connect(uv_pipe_t *pipe, const char *path)
{
    uv_file file = connect_to(path, 0);
    if (file < 0)
        return file;
    int status = uv_pipe_open(pipe, file);
    if (status < 0)
        close(file);
    return status;
}

const char *os_connect_failure(int status)
{
    return uv_strerror(status);
}

int os_receive(uv_os_sock_t socket, char *room, unsigned size)
{
    ssize_t count = recv(socket, room, size, 0);
    return count < 0 ? uv_translate_sys_error(errno) : (int)count;
}

void os_close_on_exec(uv_os_sock_t socket)
{
    (void)fcntl(socket, F_SETFD, FD_CLOEXEC);
}
