#include "clients/compile/builder.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/os/process.h"
#include "clients/compile/places.h"
#include "clients/compile/program_run.h"
#include "clients/output/messages.h"
#include "protocol/answer/operations.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_MS = 5000, /* with a daemon that answers nothing */
    SPARE_THREADS = 4,  /* for looking up the daemon's name, and for cancelled work that had already begun */
};

struct Build {
    Builder *builder;
    BuildRequest request; /* its `done` is NULL once cancelled, and then its sources are gone */
    uint64_t serial;
    StringList option_texts; /* a thread may go on reading them after the build is cancelled */
    char *prefix_map;
    Publication *publication; /* or NULL */
    Compilation *compilation; /* while that lasts */
    CompilerResult compiled;
    uint64_t optimizing_since;

    bool is_on_daemon;
    RpcCall call;
    uv_work_t work;
    Answer answer; /* of the work in this process */
};

static bool is_module(const Sources *sources)
{
    return path_ends_with(sources->files[0].path, ".spv");
}

static void free_build(Build *build)
{
    if (build->publication)
        publication_release(build->publication);
    compiler_result_free(&build->compiled);
    string_list_free(&build->option_texts);
    free(build->prefix_map);
    free(build);
}

/* Takes over `answer`. */
static void finish(Build *build, Answer answer)
{
    bool succeeded = answer.code == RPC_OK;
    bool is_wanted = build->request.done != NULL;
    BuildResult built = {build, &answer, &build->compiled, build->compiled.milliseconds,
                         build->compiled.succeeded ? (double)(uv_hrtime() - build->optimizing_since) / 1e6 : 0};
    DiagnosticList diagnostics = diagnostics_copy(&build->compiled.diagnostics);
    if (build->compiled.succeeded)
        answer_take_diagnostics(&answer, &diagnostics);
    diagnostics_merge(&answer.diagnostics, &diagnostics);
    if (is_wanted && !is_module(build->request.sources))
        resolve_places(&answer.diagnostics, build->request.sources, &build->compiled);
    diagnostics_drop_silenced(&answer.diagnostics);
    if (answer.diagnostics.memory.failed)
        out_of_memory();

    /* A module that the daemon has published is the last good one, even if its build was cancelled meanwhile. */
    if (build->publication && succeeded && (is_wanted || build->is_on_daemon)) {
        Buffer params = {0};
        print_interactive_params(&params, buffer_span(&build->compiled.module), &build->request.options,
                                 build->publication);
        publication_succeeded(build->publication, build->serial, &params, build->is_on_daemon);
    } else if (build->publication && is_wanted) {
        bool is_sent = build->is_on_daemon && answer.code == RPC_MODULE_REJECTED;
        publication_failed(build->publication, build->serial, &answer.diagnostics, is_sent);
    }
    build->builder->running_count -= is_wanted;
    if (is_wanted)
        build->request.done(build->request.context, &built);
    answer_free(&answer);
    free_build(build);
}

static void optimize_on_thread(uv_work_t *work)
{
    Build *build = work->data;
    Optimizer *optimizer = optimizer_create(0);
    build->answer = optimizer ? operation_to_answer(optimizer, OPERATION_OPTIMIZE, buffer_span(&build->compiled.module),
                                                    &build->request.options, WITH_HASHES)
                              : answer_out_of_memory();
    optimizer_destroy(optimizer);
}

static void on_optimized_here(uv_work_t *work, int status)
{
    Build *build = work->data;
    finish(build, status == 0 ? build->answer : answer_error(RPC_CANCELLED, "the build was cancelled"));
}

static void optimize_here(Build *build)
{
    build->is_on_daemon = false;
    build->work.data = build;
    uv_queue_work(build->builder->loop, &build->work, optimize_on_thread, on_optimized_here);
}

static void on_answered(void *context, Answer answer)
{
    Build *build = context;
    if (answer.code == RPC_OK && !answer.module.data) {
        answer_free(&answer);
        answer = answer_error(RPC_INTERNAL_ERROR, "the daemon's result has no module");
    }
    if (build->request.done && error_allows_fallback(&answer, FALLBACK_ALWAYS)) {
        answer_free(&answer);
        optimize_here(build);
    } else {
        finish(build, answer);
    }
}

static void print_params(void *context, Buffer *out)
{
    const Build *build = context;
    print_interactive_params(out, buffer_span(&build->compiled.module), &build->request.options, build->publication);
}

/* Somebody is waiting, and this process is quicker than a retry. */
static void optimize(Build *build)
{
    Builder *builder = build->builder;
    build->optimizing_since = uv_hrtime();
    if (!builder->client || builder->daemon_fault != RPC_OK) {
        optimize_here(build);
        return;
    }
    build->is_on_daemon = true;
    build->call = (RpcCall){"optimize", print_params, on_answered, .context = build};
    rpc_client_call(builder->client, &build->call);
}

static void take_compiled(Build *build, CompilerResult compiled)
{
    build->compiled = compiled;
    build->prefix_map = compiled_prefix_map(&compiled, build->request.options.source_prefix_map);
    build->request.options.source_prefix_map = build->prefix_map;
    build->request.options.is_unlegalized |= compiled.is_unlegalized;
}

static void on_compiled(void *context, CompilerResult compiled)
{
    Build *build = context;
    build->compilation = NULL;
    compiled.succeeded &= apply_warning_level(&compiled.diagnostics, &build->request.options);
    take_compiled(build, compiled);
    if (compiled.succeeded)
        optimize(build);
    else
        finish(build, answer_error(RPC_MODULE_REJECTED, "the shader did not compile"));
}

static void compile(Build *build)
{
    Builder *builder = build->builder;
    CompileRequest request = {
        .compiler = &builder->settings->compiler, .sources = build->request.sources, .options = build->request.compile};
    build->compilation = compilation_start(builder->compilers, &request, on_compiled, build);
}

static void keep_option_texts(Build *build)
{
    Options *options = &build->request.options;
    const OptionInfo *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (option->kind != OPTION_BOOLEAN && option->kind != OPTION_LIMIT && option_is_set(options, option))
            option_set_text(options, option,
                            string_list_add(&build->option_texts, copy_span(option_get_text(options, option))));
    }
}

Build *build_start(Builder *builder, const BuildRequest *request)
{
    Build *build = allocate(sizeof *build);
    *build = (Build){.builder = builder, .request = *request, .serial = ++builder->build_count};
    if (request->name && builder->client)
        build->publication = publication_hold(&builder->publisher, request->name);
    builder->running_count++;
    keep_option_texts(build);
    if (request->compiled) {
        take_compiled(build, compiler_result_copy(request->compiled));
        optimize(build);
        return build;
    }
    if (!is_module(request->sources)) {
        compile(build);
        return build;
    }
    build->compiled.succeeded = true;
    buffer_append(&build->compiled.module, buffer_span(&request->sources->files[0].text));
    optimize(build);
    return build;
}

void build_cancel(Build *build)
{
    build->request.done = NULL;
    build->builder->running_count--;
    if (build->compilation) {
        compilation_cancel(build->compilation);
        free_build(build);
    } else if (build->is_on_daemon) {
        rpc_client_cancel(build->builder->client, &build->call);
    } else {
        uv_cancel((uv_req_t *)&build->work);
    }
}

char *built_source_path(const BuildResult *built, const char *name)
{
    return compiled_source_path(name, built->build->request.sources, &built->build->compiled);
}

static void on_up(void *context)
{
    Builder *builder = context;
    builder->daemon_fault = RPC_OK;
    publisher_catch_up(&builder->publisher);
    builder->daemon_changed(builder->context, NULL);
}

static void on_down(void *context, const Answer *error)
{
    Builder *builder = context;
    bool is_news = builder->daemon_fault != error->code;
    builder->daemon_fault = error->code;
    publisher_lose_daemon(&builder->publisher);
    if (is_news)
        builder->daemon_changed(builder->context, error);
}

/* libuv's pool has four threads, unless this is set before the first work is queued. */
static void size_thread_pool(size_t parallelism)
{
    char *size = format_string("%zu", parallelism + SPARE_THREADS);
    os_set_variable("UV_THREADPOOL_SIZE", size);
    free(size);
}

static void on_signal(uv_signal_t *handle, int number)
{
    Builder *builder = handle->data;
    builder->stop_signal = number;
    builder->interrupted(builder->context);
}

/* A signal that is ignored stays so. */
static void catch_signals(Builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(builder->signals); i++) {
        uv_signal_init(builder->loop, &builder->signals[i]);
        builder->signals[i].data = builder;
        if (!os_ignores_signal(os_stop_signals[i].number))
            uv_signal_start(&builder->signals[i], on_signal, os_stop_signals[i].number);
    }
}

bool builder_begin(Builder *builder, const char *client_name, size_t parallelism)
{
    int status = uv_loop_init(builder->loop);
    if (status < 0) {
        print_error("cannot start the event loop: %s", uv_strerror(status));
        return false;
    }
    Problem problem;
    builder->scratch = make_scratch_folder(&problem);
    if (!builder->scratch) {
        print_error("%s", problem.text);
        uv_loop_close(builder->loop);
        return false;
    }
    catch_signals(builder);
    builder->parallelism = parallelism;
    size_thread_pool(parallelism);
    builder->compilers = compiler_pool_open(builder->loop, builder->scratch, parallelism);
    const BuildSettings *settings = builder->settings;
    RpcClientSettings client = {&settings->endpoint,
                                client_name,
                                .timeout_ms = PATIENCE_MS,
                                .timeout_cause = "it is silent",
                                .context = builder,
                                .up = on_up,
                                .down = on_down};
    builder->client = settings->endpoint.text ? require_memory(rpc_client_open(builder->loop, client)) : NULL;
    builder->publisher = (Publisher){.client = builder->client, .channel = settings->channel};
    return true;
}

void builder_close(Builder *builder)
{
    compiler_pool_close(builder->compilers);
    builder->compilers = NULL;
    if (builder->client)
        rpc_client_close(builder->client);
    builder->client = builder->publisher.client = NULL;
    for (size_t i = 0; i < COUNT_OF(builder->signals); i++)
        uv_close((uv_handle_t *)&builder->signals[i], NULL);
}

void builder_run(Builder *builder)
{
    uv_run(builder->loop, UV_RUN_DEFAULT);
    publisher_free(&builder->publisher);
    remove_tree(builder->scratch);
    free(builder->scratch);
    uv_loop_close(builder->loop);
}
