#include "clients/compile/program_run.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/os/process.h"
#include "clients/compile/code_page.h"

#include <stdlib.h>

enum {
    LONGEST_SCRATCH_PATH = 4096,
    PRIVATE_FILE_MODE = 0600,
};

struct ProgramRun {
    union {
        uv_handle_t handle;
        uv_process_t process;
        uv_timer_t stand_in; /* if it never comes to a process; closing either reports from the loop */
    };
    bool is_running;
    char *log; /* a file, since a pipe would stay open in whatever a wrapper script leaves behind */
    Problem problem;
    ProgramExit exit;
    ProgramEnded *ended;
    void *context;
};

char *make_scratch_folder(Problem *problem)
{
    char temporary[LONGEST_SCRATCH_PATH];
    size_t size = sizeof temporary;
    int status = uv_os_tmpdir(temporary, &size);
    if (status < 0) {
        refuse(problem, "cannot find the temporary folder: %s", uv_strerror(status));
        return NULL;
    }
    /* The dot keeps it out of sight, should it be inside a folder that is watched. */
    char *pattern = path_join(temporary, ".spvopt-XXXXXX");
    uv_fs_t request;
    status = uv_fs_mkdtemp(NULL, &request, pattern, NULL);
    char *folder = status == 0 ? path_canonical(request.path) : NULL;
    uv_fs_req_cleanup(&request);
    free(pattern);
    if (!folder)
        refuse(problem, "cannot make a folder in %s: %s", temporary, uv_strerror(status));
    return folder;
}

static void on_closed(uv_handle_t *handle)
{
    ProgramRun *run = handle->data;
    Buffer log = {0};
    read_file(run->log, &log);
    decode_log(&log);
    run->exit.log = buffer_span(&log);
    run->ended(run->context, &run->exit);
    buffer_free(&log);
    free(run->log);
    free(run);
}

static void on_program_exit(uv_process_t *process, int64_t status, int signal_number)
{
    ProgramRun *run = process->data;
    run->is_running = false;
    run->exit = (ProgramExit){.status = status, .signal_number = signal_number};
    uv_close(&run->handle, on_closed);
}

static bool spawn(ProgramRun *run, uv_loop_t *loop, char **words, uv_file log)
{
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {.flags = UV_INHERIT_FD, .data.fd = log}, {.flags = UV_INHERIT_FD, .data.fd = log}};
    uv_process_options_t options = {.exit_cb = on_program_exit,
                                    .file = words[0],
                                    .args = words,
                                    .stdio_count = COUNT_OF(streams),
                                    .stdio = streams};
    int status = os_spawn_process_tree(loop, &run->process, options);
    return status == 0 ||
           refuse(&run->problem, "cannot run %s: %s; install it, or name another compiler with --compiler", words[0],
                  uv_strerror(status));
}

ProgramRun *program_run_start(uv_loop_t *loop, char **words, const char *folder, ProgramEnded *ended, void *context)
{
    ProgramRun *run = allocate(sizeof *run);
    *run = (ProgramRun){.log = path_join(folder, "log"), .ended = ended, .context = context};
    int status = make_parent_folders(run->log);
    uv_file log =
        status < 0 ? status : file_open(run->log, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND, PRIVATE_FILE_MODE);
    if (log >= 0) {
        run->is_running = spawn(run, loop, words, log);
        file_close(log, 0);
    } else {
        refuse(&run->problem, "cannot write in %s: %s", folder, uv_strerror(log));
        uv_timer_init(loop, &run->stand_in);
    }
    run->handle.data = run;
    if (!run->is_running) {
        run->exit.problem = &run->problem;
        uv_close(&run->handle, on_closed);
    }
    return run;
}

void program_run_kill(ProgramRun *run)
{
    if (run->is_running)
        os_kill_process_tree(&run->process);
}
