#include "clients/compile/compilation.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/os/process.h"
#include "clients/compile/code_page.h"
#include "clients/compile/command.h"
#include "clients/compile/program_run.h"
#include "clients/warm/helpers.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTED_OUTPUT = 600,
};

/* The compilers whose libraries a helper can load. */
static const struct {
    uint64_t start_up_ms; /* 0 for the others */
    bool preprocesses;
} warm_compilers[COMPILER_TEMPLATE + 1] = {
    [COMPILER_GLSLANG] = {.start_up_ms = 250, .preprocesses = true},
    [COMPILER_DXC] = {.start_up_ms = 50, .preprocesses = true},
    /* Defines reach imported modules too, so Slang's preprocessed text would not tell two variants apart. */
    [COMPILER_SLANG] = {.start_up_ms = 300},
};

struct CompilerPool {
    uv_loop_t *loop;
    char *scratch;
    size_t size;
    uint64_t folder_count;
    Helpers *helpers[COUNT_OF(warm_compilers)]; /* NULL until they are needed */
};

struct Compilation {
    CompilerPool *pool; /* it and the request may be gone once this is cancelled */
    CompileRequest request;
    const char *language;
    uv_timer_t ending; /* keeps the time limit; closing it reports from the loop even if nothing was started */
    Helper *helper;    /* while one has the job */
    ProgramRun *run;   /* while the program runs */
    bool is_overdue;
    char *folder; /* or NULL */
    uint64_t started;
    CompilerResult compiled;
    CompilationDone *done; /* NULL once cancelled */
    void *context;
};

CompilerPool *compiler_pool_open(uv_loop_t *loop, const char *scratch, size_t size)
{
    CompilerPool *pool = allocate(sizeof *pool);
    *pool = (CompilerPool){.loop = loop, .scratch = copy_string(scratch), .size = size};
    return pool;
}

void compiler_pool_close(CompilerPool *pool)
{
    for (size_t i = 0; i < COUNT_OF(pool->helpers); i++) {
        if (pool->helpers[i])
            helpers_close(pool->helpers[i]);
    }
    free(pool->scratch);
    free(pool);
}

static const char *program_of(const Compilation *compilation)
{
    return compiler_program(compilation->request.compiler, compilation->language);
}

static void on_ended(uv_handle_t *ending)
{
    Compilation *compilation = ending->data;
    compilation->compiled.folder = compilation->folder ? copy_string(compilation->folder) : NULL;
    if (compilation->done)
        compilation->done(compilation->context, compilation->compiled);
    else
        compiler_result_free(&compilation->compiled);
    if (compilation->folder)
        remove_tree(compilation->folder);
    free(compilation->folder);
    free(compilation);
}

static void end(Compilation *compilation)
{
    compilation->compiled.milliseconds = (double)(uv_hrtime() - compilation->started) / 1e6;
    uv_close((uv_handle_t *)&compilation->ending, on_ended);
}

static void fail(Compilation *compilation, const Problem *problem)
{
    diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed", "%s", problem->text);
    end(compilation);
}

static void explain_failure(Compilation *compilation, const ProgramExit *ended)
{
    char *how = ended->signal_number ? format_string("was ended by %s", os_signal_name(ended->signal_number))
                : ended->status      ? format_string("failed with status %d", (int)ended->status)
                                     : copy_string("wrote no module");
    Span log = span_trim(ended->log);
    diagnostics_add_error(&compilation->compiled.diagnostics, "compiler-failed", "%s %s%s%.*s", program_of(compilation),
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
                          program_of(compilation), (double)compilation->request.compiler->timeout_ms / 1e3);
}

static void on_overdue(uv_timer_t *ending)
{
    Compilation *compilation = ending->data;
    compilation->is_overdue = true;
    if (compilation->run) {
        program_run_kill(compilation->run);
        return;
    }
    helper_kill(compilation->helper);
    compilation->helper = NULL;
    explain_timeout(compilation);
    end(compilation);
}

static void start_time_limit(Compilation *compilation)
{
    uv_update_time(compilation->ending.loop);
    uv_timer_start(&compilation->ending, on_overdue, compilation->request.compiler->timeout_ms, 0);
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
        char *copy = os_path_in_mirror(mirror, file->path);
        if (plain && file->exists)
            status = write_file_and_folders(copy, buffer_span(&file->text), (Audience){.readers = READERS_EVERYONE});
        free(copy);
        free(plain);
    }
    return status;
}

static const char *own_folder(Compilation *compilation)
{
    CompilerPool *pool = compilation->pool;
    if (!compilation->folder)
        compilation->folder = format_string("%s/%llu", pool->scratch, (unsigned long long)++pool->folder_count);
    return compilation->folder;
}

/* The compiler is given copies of all the sources if one is unsaved, each at its own path below the mirror. */
static bool write_command(Compilation *compilation, const char *output, StringList *words, Problem *problem)
{
    const Sources *sources = compilation->request.sources;
    char *mirror = is_any_unsaved(sources) ? path_join(own_folder(compilation), MIRROR_NAME) : copy_string("");
    int status = *mirror ? write_mirror(sources, mirror) : 0;
    bool is_written = status < 0
                          ? refuse(problem, "cannot write in %s: %s", compilation->folder, uv_strerror(status))
                          : compiler_command(&compilation->request, (CompilerFiles){output, mirror}, words, problem);
    compilation->compiled.is_unlegalized = is_written && command_skips_legalization(words);
    free(mirror);
    return is_written;
}

static void read_program_result(Compilation *compilation, const ProgramExit *ended)
{
    CompilerResult *compiled = &compilation->compiled;
    char *output = path_join(compilation->folder, COMPILED_MODULE_NAME);
    bool has_error = read_compiler_output(ended->log, &compiled->diagnostics);
    bool is_clean = ended->status == 0 && ended->signal_number == 0;
    compiled->succeeded = is_clean && read_file(output, &compiled->module) == 0 && compiled->module.size > 0;
    decode_module_strings(&compiled->module);
    if (compilation->is_overdue && !is_clean)
        explain_timeout(compilation);
    else if (!compiled->succeeded && (!has_error || ended->signal_number))
        explain_failure(compilation, ended);
    free(output);
}

static void on_program_ended(void *context, const ProgramExit *ended)
{
    Compilation *compilation = context;
    compilation->run = NULL;
    if (ended->problem) {
        fail(compilation, ended->problem);
        return;
    }
    if (compilation->done)
        read_program_result(compilation, ended);
    end(compilation);
}

static void run_program(Compilation *compilation)
{
    if (compilation->request.step == STEP_PREPROCESS) {
        compilation->compiled.cannot_preprocess = true;
        end(compilation);
        return;
    }
    char *output = path_join(own_folder(compilation), COMPILED_MODULE_NAME);
    StringList words = {0};
    Problem problem;
    if (write_command(compilation, output, &words, &problem)) {
        compilation->run = program_run_start(compilation->ending.loop, words.strings, compilation->folder,
                                             on_program_ended, compilation);
        start_time_limit(compilation);
    } else {
        fail(compilation, &problem);
    }
    string_list_free(&words);
    free(output);
}

/* Whatever a helper cannot explain is left to the program, which may well manage, and otherwise tells how it ended. */
static void on_replied(void *context, const JobReply *reply)
{
    Compilation *compilation = context;
    CompilerResult *compiled = &compilation->compiled;
    compilation->helper = NULL;
    compiled->succeeded = reply->outcome == JOB_SUCCEEDED;
    bool has_error = reply->outcome != JOB_DECLINED && read_compiler_output(reply->log, &compiled->diagnostics);
    if (!compiled->succeeded && !has_error) {
        diagnostics_free(&compiled->diagnostics);
        run_program(compilation);
        return;
    }
    buffer_append(&compiled->module, reply->output);
    if (compiled->module.failed)
        out_of_memory();
    end(compilation);
}

static void send_job(Compilation *compilation, const StringList *words)
{
    const Sources *sources = compilation->request.sources;
    HelperJob job = {.only_preprocesses = compilation->request.step == STEP_PREPROCESS,
                     .arguments = (const char **)words->strings + 1,
                     .argument_count = words->count - 2,
                     .files = allocate(sources->count * sizeof *job.files)};
    for (const SourceFile *file = sources->files; file < sources->files + sources->count; file++) {
        if (file->exists)
            job.files[job.file_count++] =
                (JobFile){span_of(file->path), span_of(file->canonical), buffer_span(&file->text)};
    }
    helper_run(compilation->helper, &job, on_replied, compilation);
    start_time_limit(compilation);
    free(job.files);
}

static Helper *find_helper(const Compilation *compilation, CompilerKind kind)
{
    CompilerPool *pool = compilation->pool;
    const CompileRequest *request = &compilation->request;
    if (!warm_compilers[kind].start_up_ms || !request->sources->files[0].exists ||
        (request->step == STEP_PREPROCESS && !warm_compilers[kind].preprocesses))
        return NULL;
    if (!pool->helpers[kind])
        pool->helpers[kind] =
            helpers_open(pool->loop, program_of(compilation), warm_compilers[kind].start_up_ms, pool->size);
    return helpers_find_free(pool->helpers[kind]);
}

static void begin(Compilation *compilation)
{
    CompilerKind kind = compiler_kind(compilation->request.compiler, compilation->language);
    Helper *helper = find_helper(compilation, kind);
    StringList words = {0};
    Problem problem;
    if (!helper) {
        run_program(compilation);
    } else if (write_command(compilation, COMPILED_MODULE_NAME, &words, &problem)) {
        compilation->helper = helper;
        send_job(compilation, &words);
    } else {
        fail(compilation, &problem);
    }
    string_list_free(&words);
}

Compilation *compilation_start(CompilerPool *pool, const CompileRequest *request, CompilationDone *done, void *context)
{
    Compilation *compilation = allocate(sizeof *compilation);
    *compilation = (Compilation){.pool = pool,
                                 .request = *request,
                                 .language = language_of(request->options.language, request->sources->files[0].path),
                                 .started = uv_hrtime(),
                                 .done = done,
                                 .context = context};
    uv_timer_init(pool->loop, &compilation->ending);
    compilation->ending.data = compilation;
    begin(compilation);
    return compilation;
}

void compilation_cancel(Compilation *compilation)
{
    compilation->done = NULL;
    if (compilation->run) {
        program_run_kill(compilation->run);
    } else if (compilation->helper) {
        helper_cancel(compilation->helper);
        end(compilation);
    }
}
