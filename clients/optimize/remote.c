/* Does a run's jobs on a daemon. Their inputs are read only as fast as the daemon takes them. */

#include "base/allocate.h"
#include "base/os/process.h"
#include "clients/link/rpc_client.h"
#include "clients/optimize/run.h"
#include "clients/output/messages.h"
#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_HELD_BYTES = 256 << 20, /* of inputs, which are kept until their jobs are done */
    TIMEOUT_GRACE_MS = 2000,     /* for the daemon to report a time-out itself */
};

typedef struct RemoteRun {
    Run *run;
    const Endpoint *endpoint;
    const RemoteSettings *settings;
    RpcClient *client;
    size_t next_job;
    size_t open_jobs;
    size_t held_bytes;
    bool has_results;
    Answer failure; /* why the daemon was given up; its code is RPC_OK if it was not */
    FallbackPolicy fallback;
} RemoteRun;

typedef struct RemoteJob {
    RemoteRun *remote;
    size_t index;
    Buffer input;
    RpcCall call;
} RemoteJob;

static void print_params(void *context, Buffer *out)
{
    const RemoteJob *job = context;
    const RunPlan *plan = job->remote->run->plan;
    const PlannedJob *planned = &plan->jobs[job->index];
    const RequestTerms *defaults = &job->remote->settings->terms;
    RequestTerms terms = planned->terms;
    terms.name = terms.name ? terms.name : planned->input;
    terms.build_id = rpc_client_build_id(job->remote->client);
    terms.timeout_ms = terms.timeout_ms ? terms.timeout_ms : defaults->timeout_ms;
    terms.priority = terms.priority ? terms.priority : defaults->priority;
    if (!terms.priority && plan->job_count > 1)
        terms.priority = "batch";
    optimize_params_print(out, plan->operation, buffer_span(&job->input), &planned->options, &terms);
}

/* Whether an error that retries did not mend ends the use of the daemon, or fails its job alone. */
static bool ends_the_run(const RemoteJob *job, const Answer *error)
{
    const RemoteRun *remote = job->remote;
    bool is_last = remote->open_jobs == 0 && remote->next_job == remote->run->plan->job_count;
    bool is_alone = is_last || rpc_client_did_others(remote->client, &job->call);
    return !rpc_client_is_up(remote->client) || error_gives_up_daemon(error, remote->fallback, is_alone);
}

static void give_up(RemoteRun *remote, Answer error)
{
    const char *build_id = remote->has_results ? rpc_client_build_id(remote->client) : optimizer_build_id();
    remote->failure = error;
    if (error_allows_fallback(&error, remote->fallback) && strcmp(build_id, optimizer_build_id()) != 0) {
        remote->fallback = FALLBACK_NEVER;
        remote->failure = answer_error(error.code, "%s; --fallback would mix its build, %s, with this command's, %s",
                                       error.message, build_id, optimizer_build_id());
        answer_free(&error);
    }
    rpc_client_close(remote->client);
}

static void on_answered(void *context, Answer answer)
{
    RemoteJob *job = context;
    RemoteRun *remote = job->remote;
    remote->open_jobs--;
    remote->held_bytes -= job->input.size;
    bool needs_module = remote->run->plan->operation == OPERATION_OPTIMIZE;
    if (answer.code == RPC_OK && answer.kind != (needs_module ? RESULT_MODULE : RESULT_VERDICT)) {
        answer_free(&answer);
        answer = unreachable_error(remote->endpoint, "bad reply from",
                                   needs_module ? "the result has no module" : "the result has no verdict");
    }
    if (ends_the_run(job, &answer)) {
        run_put_back_input(remote->run, job->index, &job->input);
        if (remote->failure.code == RPC_OK)
            give_up(remote, answer);
        else
            answer_free(&answer);
    } else {
        remote->has_results |= answer_is_final(&answer);
        run_finish_job(remote->run, job->index, answer);
    }
    buffer_free(&job->input);
    free(job);
}

/* Fails if the job's input cannot be read, which the run then reports. */
static bool start_job(RemoteRun *remote, size_t index)
{
    Buffer input = {0};
    if (!run_read_input(remote->run, index, &input)) {
        buffer_free(&input);
        return false;
    }
    const RemoteSettings *settings = remote->settings;
    RemoteJob *job = allocate(sizeof *job);
    *job = (RemoteJob){remote, index, .input = input};
    job->call = (RpcCall){operation_name(remote->run->plan->operation),
                          print_params,
                          on_answered,
                          job,
                          .retries.limit = settings->retries,
                          .build_id = remote->run->plan->jobs[index].terms.build_id};
    remote->open_jobs++;
    remote->held_bytes += input.size;
    rpc_client_call(remote->client, &job->call);
    return true;
}

static void on_room(void *context)
{
    RemoteRun *remote = context;
    while (remote->next_job < remote->run->plan->job_count && remote->held_bytes < MOST_HELD_BYTES) {
        if (start_job(remote, remote->next_job++))
            return;
    }
    if (remote->open_jobs == 0)
        rpc_client_close(remote->client);
}

/* 0 unless every job has one. */
static size_t longest_timeout(const RunPlan *plan, const RequestTerms *defaults)
{
    size_t longest = defaults->timeout_ms;
    for (size_t i = 0; longest > 0 && i < plan->job_count; i++)
        longest = plan->jobs[i].terms.timeout_ms > longest ? plan->jobs[i].terms.timeout_ms : longest;
    return longest;
}

static void use_daemon(RemoteRun *remote, size_t parallelism)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0) {
        remote->failure = no_listener_error(remote->endpoint, uv_strerror(status));
        return;
    }
    size_t timeout_ms = longest_timeout(remote->run->plan, &remote->settings->terms);
    RpcClientSettings settings = {
        .endpoint = remote->endpoint,
        .name = "spvopt",
        .window = parallelism,
        .timeout_ms = timeout_ms > 0 ? timeout_ms + TIMEOUT_GRACE_MS : 0,
        .timeout_cause = "--timeout has passed",
        .waits_for_daemon = remote->settings->has_retries,
        .keeps_build = true,
        .context = remote,
        .has_room = on_room,
    };
    remote->client = require_memory(rpc_client_open(&loop, settings));
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

void run_remotely(Run *run, const Arguments *arguments)
{
    RemoteRun remote = {run, &arguments->endpoint, &arguments->remote,
                        .fallback = arguments->remote.falls_back ? FALLBACK_IF_PASSING : FALLBACK_NEVER};
    os_raise_descriptor_limit();
    use_daemon(&remote, arguments->parallelism);
    if (error_allows_fallback(&remote.failure, remote.fallback)) {
        progress_hide(&run->progress);
        print_line("spvopt: warning: %s; going on in this process", remote.failure.message);
        answer_free(&remote.failure);
        run_locally(run, arguments->parallelism < uv_available_parallelism() ? arguments->parallelism : 0);
    } else if (remote.failure.code != RPC_OK) {
        run_abandon(run, remote.failure);
    }
}
