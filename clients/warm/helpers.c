#include "clients/warm/helpers.h"

#include "base/allocate.h"
#include "clients/warm/helper_process.h"

#include <stdlib.h>

enum {
    IDLE_MS = 60000,         /* after which only the first helper stays, since one save needs no more */
    FIRST_JOB_ALLOWANCE = 8, /* start-ups; on a busy machine, typing must not keep a helper from ever getting warm */
};

struct Helper {
    Helpers *helpers;
    HelperProcess *process; /* or NULL */
    uint64_t generation;    /* of the installation that the process loaded */
    bool has_replied;
    bool is_working; /* on a job that was cancelled, unless there is `done` and nothing is waiting */
    Buffer waiting;  /* the job that is not sent yet */
    JobDone *done;   /* NULL if the helper is free */
    void *context;
    uv_timer_t timer; /* ends a cancelled job, or an idle helper */
};

struct Helpers {
    uv_loop_t *loop;
    const char *program_name;
    uint64_t start_up_ms;
    Installation installation;
    uint64_t generation;
    bool is_usable;
    Helper *all;
    size_t count;
};

static void send_waiting_job(Helper *helper);

static void stop_process(Helper *helper)
{
    if (helper->process)
        helper_process_stop(helper->process);
    helper->process = NULL;
    helper->is_working = helper->has_replied = false;
}

static void on_timer(uv_timer_t *timer)
{
    stop_process(timer->data);
    send_waiting_job(timer->data);
}

static void end_job(Helper *helper, const JobReply *reply)
{
    helper->is_working = false;
    uv_timer_stop(&helper->timer);
    if (helper->waiting.size > 0) {
        send_waiting_job(helper);
        return;
    }
    if (helper->process && helper != helper->helpers->all)
        uv_timer_start(&helper->timer, on_timer, IDLE_MS, 0);
    JobDone *done = helper->done;
    helper->done = NULL;
    if (done)
        done(helper->context, reply);
}

static void on_replied(void *context, const JobReply *reply)
{
    Helper *helper = context;
    helper->has_replied = true;
    if (reply->is_last)
        stop_process(helper);
    end_job(helper, reply);
}

static void on_ended(void *context, bool had_loaded)
{
    Helper *helper = context;
    if (!had_loaded && helper->generation == helper->helpers->generation)
        helper->helpers->is_usable = false;
    helper->process = NULL;
    helper->has_replied = false;
    end_job(helper, &(JobReply){.outcome = JOB_DECLINED});
}

static void send_waiting_job(Helper *helper)
{
    if (helper->is_working || helper->waiting.size == 0)
        return;
    Helpers *helpers = helper->helpers;
    if (helper->generation != helpers->generation)
        stop_process(helper);
    helper->generation = helpers->generation;
    if (!helper->process)
        helper->process = helper_process_start(helpers->loop, helpers->program_name, &helpers->installation,
                                               (HelperEvents){helper, on_replied, on_ended});
    uv_timer_stop(&helper->timer);
    helper->is_working = true;
    helper_process_send(helper->process, &helper->waiting);
}

void helper_run(Helper *helper, const HelperJob *job, JobDone *done, void *context)
{
    helper->waiting = job_encode(job);
    if (helper->waiting.failed)
        out_of_memory();
    helper->done = done;
    helper->context = context;
    send_waiting_job(helper);
}

void helper_cancel(Helper *helper)
{
    uint64_t allowance = helper->helpers->start_up_ms * (helper->has_replied ? 1 : FIRST_JOB_ALLOWANCE);
    if (helper->waiting.size == 0)
        uv_timer_start(&helper->timer, on_timer, allowance, 0);
    buffer_free(&helper->waiting);
    helper->done = NULL;
}

void helper_kill(Helper *helper)
{
    helper_cancel(helper);
    uv_timer_stop(&helper->timer);
    stop_process(helper);
}

/* Waiting for a cancelled job costs no more than a start-up, and mostly far less. */
static int readiness(const Helper *helper)
{
    return helper->done ? 0 : !helper->process ? 1 : helper->is_working ? 2 : 3;
}

Helper *helpers_find_free(Helpers *helpers)
{
    if (installation_update(&helpers->installation, helpers->program_name)) {
        helpers->generation++;
        helpers->is_usable = helpers->installation.libraries.count > 0;
    }
    Helper *best = helpers->all;
    for (Helper *helper = helpers->all; helper < helpers->all + helpers->count; helper++)
        best = readiness(helper) > readiness(best) ? helper : best;
    return helpers->is_usable && !best->done ? best : NULL;
}

Helpers *helpers_open(uv_loop_t *loop, const char *program_name, uint64_t start_up_ms, size_t count)
{
    Helpers *helpers = allocate(sizeof *helpers);
    *helpers = (Helpers){.loop = loop,
                         .program_name = program_name,
                         .start_up_ms = start_up_ms,
                         .all = allocate(count * sizeof *helpers->all),
                         .count = count};
    for (Helper *helper = helpers->all; helper < helpers->all + count; helper++) {
        helper->helpers = helpers;
        uv_timer_init(loop, &helper->timer);
        helper->timer.data = helper;
    }
    return helpers;
}

static void on_timer_closed(uv_handle_t *timer)
{
    Helpers *helpers = ((Helper *)timer->data)->helpers;
    if (--helpers->count > 0)
        return;
    installation_free(&helpers->installation);
    free(helpers->all);
    free(helpers);
}

void helpers_close(Helpers *helpers)
{
    for (Helper *helper = helpers->all; helper < helpers->all + helpers->count; helper++) {
        stop_process(helper);
        uv_close((uv_handle_t *)&helper->timer, on_timer_closed);
    }
}
