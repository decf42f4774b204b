#include "clients/compile/compilation.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/os/process.h"
#include "base/utf8.h"
#include "clients/compile/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTED_OUTPUT = 600,
    PRIVATE_FILE_MODE = 0600,
};

#define MIRROR_NAME "unsaved"

struct CompilerPool {
    uv_loop_t *loop;
    char *scratch;
    uint64_t run_count;
};

struct Compilation {
    uv_process_t process;
    uv_timer_t ending; /* keeps the time limit; closing it reports from the loop even if no process was started */
    bool is_running;
    bool is_overdue;
    size_t timeout_ms;
    char *folder;
    char *output;
    char *log; /* a file, since a pipe would stay open in whatever a wrapper script leaves behind */
    char *program;
    uint64_t started;
    CompilerResult compiled;
    CompilationDone *done; /* NULL once cancelled */
    void *context;
};

static void on_ended(uv_handle_t *ending)
{
    Compilation *compilation = ending->data;
    if (compilation->done) {
        compilation->done(compilation->context, compilation->compiled);
    } else {
        compiler_result_free(&compilation->compiled);
    }
    remove_tree(compilation->folder);
    free(compilation->folder);
    free(compilation->output);
    free(compilation->log);
    free(compilation->program);
    free(compilation);
}

static void on_process_closed(uv_handle_t *process)
{
    Compilation *compilation = process->data;
    uv_close((uv_handle_t *)&compilation->ending, on_ended);
}

static void explain_failure(Compilation *compilation, int64_t status, int signal_number, Span log)
{
    char *how = signal_number ? format_string("was ended by %s", os_signal_name(signal_number))
                : status      ? format_string("failed with status %d", (int)status)
                              : copy_string("wrote no module");
    log = span_trim(log);
    diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed", "%s %s%s%.*s", compilation->program,
                          how, log.size > 0 ? ": " : "",
                          log.size < LONGEST_QUOTED_OUTPUT ? (int)log.size : LONGEST_QUOTED_OUTPUT,
                          log.size ? log.data : "");
    free(how);
}

static void explain_timeout(Compilation *compilation)
{
    diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed",
                          "%s was stopped after %g s. Do its includes form a cycle? If it only needs longer, "
                          "raise --compile-timeout",
                          compilation->program, (double)compilation->timeout_ms / 1e3);
}

static void kill_compiler(Compilation *compilation)
{
    if (compilation->is_running)
        os_kill_process_tree(&compilation->process);
}

static void on_overdue(uv_timer_t *ending)
{
    Compilation *compilation = ending->data;
    compilation->is_overdue = true;
    kill_compiler(compilation);
}

static void on_compiler_exit(uv_process_t *process, int64_t status, int signal_number)
{
    Compilation *compilation = process->data;
    CompilerResult *compiled = &compilation->compiled;
    compilation->is_running = false;
    compiled->milliseconds = (double)(uv_hrtime() - compilation->started) / 1e6;
    Buffer log = {0};
    read_file(compilation->log, &log);
    bool has_error = read_compiler_output(buffer_span(&log), &compiled->diagnostics);
    compiled->succeeded = status == 0 && signal_number == 0 && read_file(compilation->output, &compiled->module) == 0 &&
                          compiled->module.size > 0;
    if (compilation->is_overdue && signal_number == SIGKILL)
        explain_timeout(compilation);
    else if (!compiled->succeeded && (!has_error || signal_number))
        explain_failure(compilation, status, signal_number, buffer_span(&log));
    buffer_free(&log);
    uv_close((uv_handle_t *)process, on_process_closed);
}

static bool is_any_unsaved(const Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].is_unsaved)
            return true;
    }
    return false;
}

static int write_mirror(const Sources *sources, const char *mirror)
{
    int status = 0;
    for (const SourceFile *file = sources->files; status == 0 && file < sources->files + sources->count; file++) {
        /* Dots that climb above the root would lead out of the mirror, and on to a real file. */
        char *plain = path_without_dots(file->path);
        char *copy = format_string("%s%s", mirror, file->path);
        if (plain && file->exists)
            status = write_file_and_folders(copy, buffer_span(&file->text), (Audience){.readers = READERS_EVERYONE});
        free(copy);
        free(plain);
    }
    return status;
}

static void spawn(Compilation *compilation, char **words, uv_file log)
{
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {.flags = UV_INHERIT_FD, .data.fd = log}, {.flags = UV_INHERIT_FD, .data.fd = log}};
    uv_process_options_t options = {.exit_cb = on_compiler_exit,
                                    .file = words[0],
                                    .args = words,
                                    .stdio_count = COUNT_OF(streams),
                                    .stdio = streams};
    compilation->program = copy_string(words[0]);
    compilation->started = uv_hrtime();
    int status = os_spawn_process_tree(compilation->ending.loop, &compilation->process, options);
    compilation->process.data = compilation;
    compilation->is_running = status == 0;
    if (status == 0) {
        uv_update_time(compilation->ending.loop);
        uv_timer_start(&compilation->ending, on_overdue, compilation->timeout_ms, 0);
        return;
    }
    diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed",
                          "cannot run %s: %s; install it, or name another compiler with --compiler", words[0],
                          uv_strerror(status));
    uv_close((uv_handle_t *)&compilation->process, on_process_closed);
}

static bool prepare_and_spawn(Compilation *compilation, const CompileRequest *request, Problem *problem)
{
    const Sources *sources = request->sources;
    char *mirror = is_any_unsaved(sources) ? path_join(compilation->folder, MIRROR_NAME) : copy_string("");
    int status = *mirror ? write_mirror(sources, mirror) : 0;
    status = status < 0 ? status : make_parent_folders(compilation->log);
    uv_file log = status < 0
                      ? status
                      : file_open(compilation->log, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND, PRIVATE_FILE_MODE);
    StringList words = {0};
    CompilerFiles files = {compilation->output, mirror};
    bool is_ready = log >= 0 && compiler_command(request, files, &words, problem);
    compilation->compiled.is_unlegalized = is_ready && command_skips_legalization(&words);
    if (is_ready)
        spawn(compilation, words.strings, log);
    if (log >= 0)
        file_close(log, 0);
    else
        refuse(problem, "cannot write in %s: %s", compilation->folder, uv_strerror(log));
    string_list_free(&words);
    free(mirror);
    return is_ready;
}

CompilerPool *compiler_pool_open(uv_loop_t *loop, const char *scratch, size_t size)
{
    (void)size;
    CompilerPool *pool = allocate(sizeof *pool);
    *pool = (CompilerPool){.loop = loop, .scratch = copy_string(scratch)};
    return pool;
}

void compiler_pool_close(CompilerPool *pool)
{
    free(pool->scratch);
    free(pool);
}

void compiler_result_free(CompilerResult *compiled)
{
    buffer_free(&compiled->module);
    diagnostics_free(&compiled->diagnostics);
    free(compiled->folder);
    compiled->folder = NULL;
}

char *compiled_prefix_map(const CompilerResult *compiled, const char *rules)
{
    if (!compiled->folder)
        return rules ? copy_string(rules) : NULL;
    return format_string("%s%s%s/" COMPILED_MODULE_NAME "=" COMPILED_MODULE_NAME, rules ? rules : "", rules ? "\n" : "",
                         compiled->folder);
}

Compilation *compilation_start(CompilerPool *pool, const CompileRequest *request, CompilationDone *done, void *context)
{
    char *folder = format_string("%s/%llu", pool->scratch, (unsigned long long)++pool->run_count);
    Compilation *compilation = allocate(sizeof *compilation);
    *compilation = (Compilation){.timeout_ms = request->compiler->timeout_ms,
                                 .folder = folder,
                                 .compiled.folder = copy_string(folder),
                                 .output = path_join(folder, COMPILED_MODULE_NAME),
                                 .log = path_join(folder, "log"),
                                 .done = done,
                                 .context = context};
    uv_timer_init(pool->loop, &compilation->ending);
    compilation->ending.data = compilation;
    Problem problem;
    if (request->step == STEP_PREPROCESS) {
        compilation->compiled.cannot_preprocess = true;
        uv_close((uv_handle_t *)&compilation->ending, on_ended);
    } else if (!prepare_and_spawn(compilation, request, &problem)) {
        diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed", "%s", problem.text);
        uv_close((uv_handle_t *)&compilation->ending, on_ended);
    }
    return compilation;
}

void compilation_cancel(Compilation *compilation)
{
    compilation->done = NULL;
    kill_compiler(compilation);
}

/* In a module, glslang 12 turns up to three bytes after one that is not ASCII into 0xFF. A diagnostic has U+FFFD for
 * each byte that is spoilt. */
static bool is_garbled_from(const char *name, const char *path)
{
    for (; *name && *path; path++) {
        bool is_replaced = has_prefix(name, UTF8_REPLACEMENT_CHARACTER);
        if (!is_replaced && *name != *path && *name != '\xFF')
            return false;
        name += is_replaced ? strlen(UTF8_REPLACEMENT_CHARACTER) : 1;
    }
    return !*name && !*path;
}

char *compiled_source_path(const char *name, const Sources *sources, const CompilerResult *compiled)
{
    /* After a #line without a name, glslang gives the number of a string. */
    if (!name[strspn(name, "0123456789")])
        return copy_string(sources->files[0].canonical);
    char *mirror = compiled->folder ? path_join(compiled->folder, MIRROR_NAME) : NULL;
    name += mirror && path_within(name, mirror) ? strlen(mirror) : 0;
    free(mirror);
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->files[i].exists && is_garbled_from(name, sources->files[i].path))
            return copy_string(sources->files[i].canonical);
    }
    return path_canonical(name);
}
