#include "server/server.h"

#include "protocol/memory.h"
#include "protocol/os.h"
#include "server/connection.h"
#include "server/listener.h"
#include "server/log.h"

#include <signal.h>

static void stop_now(Server *server)
{
    for (Connection *connection = server->connections; connection; connection = connection->next)
        connection_drop(connection);
    jobs_kill(&server->jobs);
}

static void on_drain_deadline(uv_timer_t *timer)
{
    log_event(LOG_WARNING, "drain-expired", NULL, "the time for draining is up; dropping what is left");
    stop_now(timer->data);
}

void server_connection_closed(Server *server)
{
    if (server->draining && server->connection_count == 0)
        jobs_stop(&server->jobs);
}

static void begin_drain(Server *server)
{
    server->draining = true;
    listeners_close(server);
    uv_timer_start(&server->drain_deadline, on_drain_deadline, server->config->drain_seconds * 1000, 0);
    for (Connection *connection = server->connections; connection; connection = connection->next)
        connection_wake(connection);
    if (server->connection_count == 0)
        jobs_stop(&server->jobs);
}

void server_drain(Server *server, const char *reason)
{
    if (server->draining)
        return;
    begin_drain(server);
    log_event(LOG_INFO, "stopping", LOG_FIELDS(LOG_TEXT("reason", reason)), "stopping: %s", reason);
}

static void on_stop_signal(uv_signal_t *handle, int signal_number)
{
    Server *server = handle->data;
    if (server->draining && signal_number == SIGINT)
        stop_now(server);
    else
        server_drain(server, signal_number == SIGINT ? "SIGINT" : "SIGTERM");
}

/* These handles are unreferenced: the loop ends when the last listener, connection and worker has gone. */
static void watch_for_stop(Server *server)
{
    static const int signal_numbers[COUNT_OF(server->stop_signals)] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < COUNT_OF(signal_numbers); i++) {
        uv_signal_t *handle = &server->stop_signals[i];
        uv_signal_init(&server->loop, handle);
        handle->data = server;
        uv_signal_start(handle, on_stop_signal, signal_numbers[i]);
        uv_unref((uv_handle_t *)handle);
    }
    uv_timer_init(&server->loop, &server->drain_deadline);
    server->drain_deadline.data = server;
    uv_unref((uv_handle_t *)&server->drain_deadline);
}

static bool start(Server *server, Problem *problem)
{
    const Config *config = server->config;
    for (size_t i = 0; i < config->address_count; i++) {
        if (!listener_open(server, &config->addresses[i], problem))
            return false;
    }
    if (!jobs_start(&server->jobs, problem) || (config->stdio && !connection_open_stdio(server, problem)))
        return false;

    /* Scripts wait for these lines, so they come only once nothing can fail any more. */
    for (size_t i = 0; i < config->address_count; i++)
        log_event(LOG_INFO, "listening", NULL, "listening on %s", config->addresses[i].text);
    if (config->stdio)
        log_event(LOG_INFO, "listening", NULL, "listening on stdio");
    return true;
}

static void release(Server *server)
{
    for (size_t i = 0; i < COUNT_OF(server->stop_signals); i++)
        uv_close((uv_handle_t *)&server->stop_signals[i], NULL);
    uv_close((uv_handle_t *)&server->drain_deadline, NULL);
    jobs_close(&server->jobs);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    jobs_free(&server->jobs);
    board_clear(&server->board);
}

bool server_run(const Config *config, Problem *problem)
{
    os_raise_descriptor_limit();
    Server server = {.config = config};
    int status = uv_loop_init(&server.loop);
    if (status < 0)
        return refuse(problem, "cannot start the event loop: %s", uv_strerror(status));
    server.started_at = uv_now(&server.loop);
    jobs_init(&server.jobs, &server.loop, config, &server.counters);
    server.board = (Board){.capacity = config->max_published_bytes, .counters = &server.counters};
    watch_for_stop(&server);

    bool started = start(&server, problem);
    if (!started)
        begin_drain(&server);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    release(&server);
    return started;
}
