/* Keeps a window of jobs in flight, and sends a job again when its failure may pass. A job is the same bytes wherever
 * it runs, as long as the build is the same, so repeating one is always safe. */
#include "clients/optimize/remote.h"

#include "base/allocate.h"
#include "base/os/process.h"
#include "clients/link/backoff.h"
#include "clients/link/link.h"
#include "clients/optimize/job_request.h"
#include "clients/optimize/local.h"
#include "opt/optimize.h"
#include "protocol/members.h"

#include <stdlib.h>
#include <string.h>

enum {
    STREAM_WINDOW = 256,
    HTTP_WINDOW = 64,            /* each takes a connection */
    MOST_HELD_BYTES = 256 << 20, /* of inputs, which are kept until their jobs are done */
    MOST_UNSENT_BYTES = 4 << 20, /* inputs are read only as fast as the daemon takes them */
    DEFAULT_RETRIES = 10,
    MOST_WORKER_RETRIES = 2, /* beyond which the module is the likely cause */
    ANSWERS_PER_WIDENING = 4,
    LONGEST_ASKED_WAIT_MS = 30000,
    SILENCE_GRACE_MS = 2000, /* for the daemon to report a time-out itself */
};

typedef struct Exchange Exchange;

/* A job that has been read and is not done: in flight, or resting before another try. */
typedef struct Task {
    Exchange *exchange;
    size_t job;
    Buffer input;
    size_t failures;
    size_t worker_deaths;
    size_t done_at_first_failure;
    uint64_t due; /* by the loop's clock */
    struct Task *next_resting;
} Task;

struct Exchange {
    Run *run;
    const Endpoint *endpoint;
    const RemoteSettings *settings;
    size_t retries;
    size_t patience_ms; /* with a daemon that does no job; 0 for no limit */
    Link *link;         /* NULL once the exchange is over */
    uv_timer_t rest_timer;
    uv_timer_t silence_timer;
    char *build_id; /* of the run; NULL until a daemon has been reached */

    size_t next_job;
    size_t done_count; /* by a daemon */
    size_t task_count;
    size_t in_flight;
    size_t held_bytes;
    Task *resting; /* the one that is due first comes first */
    size_t widest;
    size_t window;  /* narrows when the daemon is busy */
    size_t losses;  /* of the connection, since a job was last done */
    Answer failure; /* why jobs are left undone; it has no body if none are */
};

static void free_task(Task *task)
{
    task->exchange->task_count--;
    task->exchange->held_bytes -= task->input.size;
    buffer_free(&task->input);
    free(task);
}

static void rest(Task *task, uint64_t wait_ms)
{
    Exchange *exchange = task->exchange;
    task->due = uv_now(exchange->rest_timer.loop) + wait_ms;
    Task **place = &exchange->resting;
    while (*place && (*place)->due <= task->due)
        place = &(*place)->next_resting;
    task->next_resting = *place;
    *place = task;
}

static void hang_up(Exchange *exchange)
{
    Link *link = exchange->link;
    exchange->link = NULL;
    link_close(link);
    uv_close((uv_handle_t *)&exchange->rest_timer, NULL);
    uv_close((uv_handle_t *)&exchange->silence_timer, NULL);
}

static void give_up(Exchange *exchange, const Answer *error)
{
    exchange->failure = (Answer){.code = error->code, .body = cJSON_Duplicate(error->body, true)};
    hang_up(exchange);
}

static void on_silence(uv_timer_t *timer)
{
    Exchange *exchange = timer->data;
    Answer error = unreachable_error(exchange->endpoint, "no answer from", "--timeout has passed");
    give_up(exchange, &error);
    answer_free(&error);
}

static void expect_answer(Exchange *exchange)
{
    if (exchange->patience_ms == 0)
        return;
    uv_update_time(exchange->silence_timer.loop); /* reading an input may have taken a while */
    uv_timer_start(&exchange->silence_timer, on_silence, exchange->patience_ms + SILENCE_GRACE_MS, 0);
}

static void finish(Task *task, Answer answer)
{
    run_finish_job(task->exchange->run, task->job, answer);
    free_task(task);
}

static uint64_t wait_after(const Answer *error, size_t failures)
{
    uint64_t asked_ms = number_member(member(error->body, "data"), "retryAfterMs");
    return backoff_ms(failures) + (asked_ms < LONGEST_ASKED_WAIT_MS ? asked_ms : LONGEST_ASKED_WAIT_MS);
}

static bool others_were_done(const Task *task)
{
    return task->exchange->done_count > task->done_at_first_failure;
}

/* Returns whether the job may be tried again. Being turned away is no mark against it while the daemon is doing the
 * run's other jobs. */
static bool count_failure(Task *task, RpcCode code)
{
    const Exchange *exchange = task->exchange;
    if (code == RPC_WORKER_DIED)
        return ++task->worker_deaths <= MOST_WORKER_RETRIES && task->worker_deaths <= exchange->retries;
    bool was_turned_away = code == RPC_BUSY || code == RPC_WRONG_BUILD;
    if ((was_turned_away && others_were_done(task)) || (code == RPC_BUSY && exchange->in_flight > 0))
        task->failures = 0;
    if (task->failures++ == 0)
        task->done_at_first_failure = exchange->done_count;
    return task->failures <= exchange->retries;
}

/* Whether a job that is out of tries fails by itself, or ends the exchange. One that kills workers is never left to
 * --fallback, since it could take this process too. */
static bool fails_alone(const Task *task, RpcCode code)
{
    const Exchange *exchange = task->exchange;
    bool is_last = exchange->task_count == 1 && exchange->next_job == exchange->run->plan->job_count;
    return code == RPC_WORKER_DIED || (!exchange->settings->falls_back && (is_last || others_were_done(task)));
}

static Answer explain_wrong_build(const Exchange *exchange, Answer refusal)
{
    Answer error = answer_error(RPC_DAEMON_UNREACHABLE, "no daemon at %s has the build that this run began with: %s",
                                exchange->endpoint->text, error_message(&refusal));
    answer_free(&refusal);
    return error;
}

static void handle_setback(Task *task, Answer error)
{
    Exchange *exchange = task->exchange;
    if (error.code == RPC_BUSY)
        exchange->window = exchange->in_flight > 0 ? exchange->in_flight : 1;
    bool may_retry = count_failure(task, error.code);
    if (error.code == RPC_WRONG_BUILD)
        error = explain_wrong_build(exchange, error);
    if (!may_retry && fails_alone(task, error.code)) {
        finish(task, error);
        return;
    }
    rest(task, wait_after(&error, task->failures));
    if (!may_retry)
        give_up(exchange, &error);
    answer_free(&error);
}

static void advance(Exchange *exchange);

static void on_answered(void *context, Answer answer)
{
    Task *task = context;
    Exchange *exchange = task->exchange;
    exchange->in_flight--;
    const char *fault = answer.code == RPC_OK ? job_result_fault(exchange->run->plan, &answer) : NULL;
    if (fault) {
        answer_free(&answer);
        answer = unreachable_error(exchange->endpoint, "bad reply from", fault);
    }
    if (!exchange->link || !link_is_up(exchange->link)) {
        rest(task, 0); /* what became of the connection is dealt with once, for all its jobs */
        answer_free(&answer);
    } else if (error_is_passing(&answer) || answer.code == RPC_WRONG_BUILD) {
        handle_setback(task, answer);
    } else if (answer.code == RPC_BAD_TOKEN || answer.code == RPC_DAEMON_UNTRUSTED || error_is_wrong_scheme(&answer)) {
        rest(task, 0);
        give_up(exchange, &answer);
        answer_free(&answer);
    } else {
        exchange->losses = 0;
        if (++exchange->done_count % ANSWERS_PER_WIDENING == 0 && exchange->window < exchange->widest)
            exchange->window++;
        expect_answer(exchange);
        finish(task, answer);
    }
    advance(exchange);
}

static void send_task(Task *task)
{
    Exchange *exchange = task->exchange;
    const Plan *plan = exchange->run->plan;
    const Job *job = &plan->jobs[task->job];
    if (job->build_id && strcmp(job->build_id, exchange->build_id) != 0) {
        Answer refusal =
            answer_error(RPC_WRONG_BUILD, "the optimizer's build is %s, not %s", exchange->build_id, job->build_id);
        cJSON_AddStringToObject(answer_data(&refusal), "buildId", exchange->build_id);
        finish(task, refusal);
        return;
    }
    Buffer params = {0};
    job_request_print(&params, plan, job, buffer_span(&task->input), &exchange->settings->terms, exchange->build_id);
    if (exchange->in_flight++ == 0)
        expect_answer(exchange);
    link_request(exchange->link, operation_name(plan->operation), &params, on_answered, task);
}

static void start_next_job(Exchange *exchange)
{
    Buffer input = {0};
    size_t job = exchange->next_job++;
    if (!run_read_input(exchange->run, job, &input)) {
        buffer_free(&input);
        return;
    }
    Task *task = allocate(sizeof *task);
    *task = (Task){.exchange = exchange, .job = job, .input = input};
    exchange->task_count++;
    exchange->held_bytes += input.size;
    send_task(task);
}

static void on_rested(uv_timer_t *timer)
{
    advance(timer->data);
}

static void advance(Exchange *exchange)
{
    if (!exchange->link)
        return;
    size_t job_count = exchange->run->plan->job_count;
    uint64_t now = uv_now(exchange->rest_timer.loop);
    while (link_is_up(exchange->link) && exchange->in_flight < exchange->window &&
           link_unsent_bytes(exchange->link) < MOST_UNSENT_BYTES) {
        Task *task = exchange->resting;
        if (task && task->due <= now) {
            exchange->resting = task->next_resting;
            send_task(task);
        } else if (exchange->next_job < job_count && exchange->task_count < exchange->widest &&
                   exchange->held_bytes < MOST_HELD_BYTES) {
            start_next_job(exchange);
        } else {
            break;
        }
    }
    if (exchange->resting && exchange->resting->due > now)
        uv_timer_start(&exchange->rest_timer, on_rested, exchange->resting->due - now, 0);
    if (exchange->next_job == job_count && exchange->task_count == 0)
        hang_up(exchange);
}

static void on_sent(void *context)
{
    advance(context);
}

static void on_up(void *context)
{
    Exchange *exchange = context;
    const char *build_id = link_build_id(exchange->link);
    if (exchange->done_count == 0) {
        free(exchange->build_id);
        exchange->build_id = copy_string(build_id);
    }
    if (strcmp(build_id, exchange->build_id) != 0) {
        Problem problem;
        refuse(&problem, "its build is now %s, and this run began with %s", build_id, exchange->build_id);
        link_reset(exchange->link, problem.text);
    }
    advance(exchange);
}

/* An address where nothing has ever listened is more often a mistake than a restart, so by default that ends the run
 * at once. */
static void on_down(void *context, const Answer *error)
{
    Exchange *exchange = context;
    bool is_absent = !exchange->build_id && error_is_no_listener(error) && !exchange->settings->has_retries;
    if (!error_is_passing(error) || is_absent || ++exchange->losses > exchange->retries)
        give_up(exchange, error);
}

static void converse(Exchange *exchange)
{
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status < 0) {
        exchange->failure = no_listener_error(exchange->endpoint, uv_strerror(status));
        return;
    }
    uv_timer_init(&loop, &exchange->rest_timer);
    uv_timer_init(&loop, &exchange->silence_timer);
    exchange->rest_timer.data = exchange->silence_timer.data = exchange;
    exchange->link = link_open(&loop, exchange->endpoint, "spvopt",
                               (LinkEvents){exchange, .up = on_up, .down = on_down, .sent = on_sent});
    expect_answer(exchange);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

static void fall_back(Exchange *exchange, size_t parallelism)
{
    const char *cause = error_message(&exchange->failure);
    if (exchange->done_count > 0 && strcmp(exchange->build_id, optimizer_build_id()) != 0) {
        run_abandon(exchange->run, answer_error(exchange->failure.code,
                                                "%s; --fallback would mix its build, %s, with this command's, %s",
                                                cause, exchange->build_id, optimizer_build_id()));
    } else {
        run_warn(exchange->run, "%s; going on in this process", cause);
        run_locally(exchange->run, parallelism < uv_available_parallelism() ? parallelism : 0);
    }
    answer_free(&exchange->failure);
}

static size_t longest_timeout(const Plan *plan, const Terms *defaults)
{
    size_t longest = defaults->timeout_ms;
    for (size_t i = 0; longest > 0 && i < plan->job_count; i++)
        longest = plan->jobs[i].terms.timeout_ms > longest ? plan->jobs[i].terms.timeout_ms : longest;
    return longest;
}

void run_remotely(Run *run, const Arguments *arguments)
{
    size_t usual_window = address_uses_http(&arguments->endpoint.address) ? HTTP_WINDOW : STREAM_WINDOW;
    Exchange exchange = {
        .run = run,
        .endpoint = &arguments->endpoint,
        .settings = &arguments->remote,
        .retries = arguments->remote.has_retries ? arguments->remote.retries : DEFAULT_RETRIES,
        .patience_ms = longest_timeout(run->plan, &arguments->remote.terms),
        .widest = arguments->parallelism > 0 ? arguments->parallelism : usual_window,
    };
    exchange.window = exchange.widest;
    os_raise_descriptor_limit();
    converse(&exchange);

    for (Task *task = exchange.resting, *next; task; task = next) {
        next = task->next_resting;
        run_put_back_input(run, task->job, &task->input);
        free(task);
    }
    if (exchange.failure.body && arguments->remote.falls_back && error_is_passing(&exchange.failure))
        fall_back(&exchange, arguments->parallelism);
    else if (exchange.failure.body)
        run_abandon(run, exchange.failure);
    free(exchange.build_id);
}
