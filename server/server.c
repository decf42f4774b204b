#include "server/server.h"

#include "base/os/process.h"
#include "base/os/sandbox.h"
#include "base/os/scheduling.h"
#include "base/os/service.h"
#include "protocol/redis/redis_url.h"
#include "server/net/listener.h"
#include "server/net/peer.h"
#include "server/telemetry/log.h"

#include <stdlib.h>

typedef struct Server {
    const Config *config;
    uv_loop_t loop;
    uv_signal_t signals[STOP_SIGNAL_COUNT];
    uv_timer_t drain_deadline;
    uv_timer_t idle_deadline;
    Counters counters;
    Jobs jobs;
    Broker broker;
    Budget budget;
    Service service;
    Peers peers;
    Listeners listeners;
} Server;

static void stop(Server *server, bool at_once)
{
    listeners_close(&server->listeners, false);
    peers_drop(&server->peers);
    jobs_stop(&server->jobs, at_once);
}

static void on_drain_deadline(uv_timer_t *timer)
{
    log_event(LOG_WARNING, "drain-expired", NULL, "the time for draining is up; dropping what is left");
    stop(timer->data, true);
}

static void on_drained(void *owner)
{
    stop(owner, false);
}

static void begin_drain(Server *server)
{
    server->counters.draining = true;
    listeners_close(&server->listeners, true);
    uv_timer_start(&server->drain_deadline, on_drain_deadline, server->config->drain_seconds * 1000, 0);
    peers_drain(&server->peers);
}

/* Takes no more connections or jobs, answers the requests in hand, and then stops. */
static void drain(Server *server, const char *reason)
{
    if (server->counters.draining)
        return;
    begin_drain(server);
    os_notify_service_manager("STOPPING=1");
    log_event(LOG_INFO, "stopping", LOG_FIELDS(LOG_TEXT("reason", reason)), "stopping: %s", reason);
}

static void on_idle_deadline(uv_timer_t *timer)
{
    Server *server = timer->data;
    if (server->peers.list.length == 0)
        drain(server, "no client has come for the time that --exit-when-idle allows");
}

static void start_idle_time(Server *server)
{
    size_t seconds = server->config->exit_when_idle_seconds;
    if (seconds > 0 && !server->counters.draining)
        uv_timer_start(&server->idle_deadline, on_idle_deadline, seconds * 1000, 0);
}

static void on_shutdown(void *owner)
{
    drain(owner, "a client asked for it");
}

static void on_peer_closed(void *owner, const Peer *peer)
{
    Server *server = owner;
    if (peer->is_stdio)
        drain(server, "the client on stdio is done");
    if (server->peers.list.length == 0)
        start_idle_time(server);
}

static void reload_secrets(Server *server)
{
    Problem problem;
    if (secrets_load(&server->peers.secrets, server->config, &problem))
        log_event(LOG_INFO, "reloaded", NULL, "reloaded the token and certificate files");
    else
        log_event(LOG_ERROR, "reload-failed", NULL, "keeping the old tokens and certificate: %s", problem.text);
}

static bool means_reload(const Server *server, const StopSignal *stop_signal)
{
    return stop_signal->kind == SIGNAL_HANG_UP && !server->config->stdio;
}

static void on_signal(uv_signal_t *handle, int signal_number)
{
    (void)signal_number;
    Server *server = handle->data;
    const StopSignal *stop_signal = &os_stop_signals[handle - server->signals];
    if (means_reload(server, stop_signal))
        reload_secrets(server);
    else if (server->counters.draining && stop_signal->kind == SIGNAL_INTERRUPT)
        stop(server, true);
    else
        drain(server, stop_signal->name);
}

static void init_deadline(Server *server, uv_timer_t *timer)
{
    uv_timer_init(&server->loop, timer);
    timer->data = server;
    uv_unref((uv_handle_t *)timer);
}

/* These handles are unreferenced: the loop ends when the last listener, peer and worker has gone. */
static void watch_for_stop(Server *server)
{
    for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
        uv_signal_t *handle = &server->signals[i];
        uv_signal_init(&server->loop, handle);
        handle->data = server;
        /* Under nohup too, a token that was revoked must stop working. */
        if (means_reload(server, &os_stop_signals[i]) || !os_ignores_signal(os_stop_signals[i].number))
            uv_signal_start(handle, on_signal, os_stop_signals[i].number);
        uv_unref((uv_handle_t *)handle);
    }
    init_deadline(server, &server->drain_deadline);
    init_deadline(server, &server->idle_deadline);
}

static void log_listening(const char *address)
{
    log_event(LOG_INFO, "listening", LOG_FIELDS(LOG_TEXT("address", address)), "listening on %s", address);
}

/* Scripts wait for this, so it comes only once nothing can fail any more. */
static void announce_readiness(const Config *config)
{
    for (size_t i = 0; i < config->address_count; i++) {
        char *address = address_format(&config->addresses[i]);
        log_listening(address);
        free(address);
    }
    if (config->stdio)
        log_listening("stdio");
    os_notify_service_manager("READY=1");
}

static void compose(Server *server)
{
    static const PeersEvents events = {.closed = on_peer_closed, .drained = on_drained};
    const Config *config = server->config;
    uv_loop_t *loop = &server->loop;
    Counters *counters = &server->counters;
    *counters = (Counters){.started_at = uv_hrtime(),
                           .max_connections = config->max_connections,
                           .workers = config->workers,
                           .has_redis = config->redis_url != NULL};
    server->broker = (Broker){loop, .capacity = config->max_published_bytes, .counters = counters};
    server->budget = (Budget){
        .capacity = config->max_buffered_bytes, .stall_ms = config->stall_seconds * 1000, .counters = counters};
    budget_start(&server->budget, loop);
    server->service =
        (Service){loop, config, counters, &server->jobs, &server->broker, &server->budget, on_shutdown, server};
    server->peers = (Peers){loop, config, counters, &server->service, &events, .owner = server};
    server->listeners.peers = &server->peers;
}

static bool start(Server *server, Problem *problem)
{
    const Config *config = server->config;
    if (!secrets_load(&server->peers.secrets, config, problem))
        return false;
    for (size_t i = 0; i < config->address_count; i++) {
        if (!listener_open(&server->listeners, &config->addresses[i], problem))
            return false;
    }
    if (!jobs_start(&server->jobs, &server->loop, config, &server->counters, problem) ||
        (config->stdio && !peer_open_stdio(&server->peers, &stream_protocol, problem)))
        return false;
    if (sandbox_shortfall())
        log_event(LOG_WARNING, "no-sandbox", NULL, "the workers run without a sandbox: %s", sandbox_shortfall());
    announce_readiness(config);
    uv_update_time(&server->loop);
    start_idle_time(server);
    return true;
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* The handles that outlast the loop's run are parts of larger things, which are freed after them. */
static void release(Server *server)
{
    jobs_close(&server->jobs);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    jobs_free(&server->jobs);
    broker_clear(&server->broker);
    secrets_free(&server->peers.secrets);
}

static bool check_redis_url(const char *text, Problem *problem)
{
    RedisUrl url;
    bool good = redis_url_parse(text, &url, problem);
    redis_url_free(&url);
    return good;
}

bool server_check(const Config *config, Problem *problem)
{
    Secrets secrets = {0};
    bool good = secrets_load(&secrets, config, problem);
    secrets_free(&secrets);
    for (size_t i = 0; good && i < config->address_count; i++)
        good = listener_check(uv_default_loop(), config, &config->addresses[i], problem);
    return good && (!config->redis_url || check_redis_url(config->redis_url, problem));
}

/* A worker starts afresh from the executable, so all that it could inherit is descriptors and the environment. */
static void keep_secrets_from_workers(void)
{
    uv_disable_stdio_inheritance();
    uv_os_unsetenv("SPVOPT_TOKEN");
}

bool server_run(Config *config, Problem *problem)
{
    keep_secrets_from_workers();
    os_hint_workload(WORKLOAD_INTERACTIVE);
    listeners_fit_descriptor_limit(config, os_raise_descriptor_limit());
    Server server = {.config = config};
    int status = uv_loop_init(&server.loop);
    if (status < 0)
        return refuse(problem, "cannot start the event loop: %s", uv_strerror(status));
    compose(&server);
    watch_for_stop(&server);

    bool started = start(&server, problem);
    if (!started)
        begin_drain(&server);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    release(&server);
    return started;
}
