#include "clients/link/dial.h"

#include "base/os/sockets.h"
#include "clients/link/auto_daemon.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PATIENCE_MS = 5000,     /* for each of a host's addresses */
    KEEPALIVE_SECONDS = 30, /* a machine that vanishes sends no reset */
};

struct Dial {
    const Endpoint *endpoint;
    Dialed *dialed; /* NULL once it has ended */
    void *context;
    size_t holders; /* the timer, and each request that libuv has */
    uv_timer_t timer;
    uv_getaddrinfo_t lookup;
    struct addrinfo *addresses;
    const struct addrinfo *untried;
    uv_connect_t connecting;
    uv_stream_t *socket;
};

static void on_socket_closed(uv_handle_t *socket)
{
    free(socket);
}

static void release(Dial *dial)
{
    if (--dial->holders > 0)
        return;
    uv_freeaddrinfo(dial->addresses);
    free(dial);
}

static void on_timer_closed(uv_handle_t *timer)
{
    release(timer->data);
}

static void drop_socket(Dial *dial)
{
    if (dial->socket)
        uv_close((uv_handle_t *)dial->socket, on_socket_closed);
    dial->socket = NULL;
}

void dial_abandon(Dial *dial)
{
    dial->dialed = NULL;
    drop_socket(dial);
    uv_close((uv_handle_t *)&dial->timer, on_timer_closed);
}

/* A NULL `cause` means success. */
static void conclude(Dial *dial, const char *cause)
{
    Dialed *dialed = dial->dialed;
    uv_stream_t *socket = cause ? NULL : dial->socket;
    if (socket)
        dial->socket = NULL;
    dial_abandon(dial);
    dialed(dial->context, socket, cause);
}

static void try_next_address(Dial *dial, int status);

static void on_connected(uv_connect_t *request, int status)
{
    Dial *dial = request->data;
    if (dial->dialed && status == 0 && dial->socket) {
        uv_tcp_nodelay((uv_tcp_t *)dial->socket, true);
        uv_tcp_keepalive((uv_tcp_t *)dial->socket, true, KEEPALIVE_SECONDS);
        conclude(dial, NULL);
    } else if (dial->dialed) {
        try_next_address(dial, dial->socket ? status : UV_ETIMEDOUT);
    }
    release(dial);
}

/* Closing the socket ends its request, and so leads to the next address. */
static void on_patience_lost(uv_timer_t *timer)
{
    drop_socket(timer->data);
}

/* `status` is why the one before failed. */
static void try_next_address(Dial *dial, int status)
{
    while (dial->untried) {
        const struct sockaddr *address = dial->untried->ai_addr;
        dial->untried = dial->untried->ai_next;
        drop_socket(dial);
        uv_tcp_t *socket = calloc(1, sizeof *socket);
        if (!socket) {
            status = UV_ENOMEM;
            break;
        }
        uv_tcp_init(dial->timer.loop, socket);
        dial->socket = (uv_stream_t *)socket;
        status = uv_tcp_connect(&dial->connecting, socket, address, on_connected);
        if (status == 0) {
            dial->holders++;
            uv_timer_start(&dial->timer, on_patience_lost, PATIENCE_MS, 0);
            return;
        }
    }
    conclude(dial, uv_strerror(status));
}

static void on_looked_up(uv_getaddrinfo_t *request, int status, struct addrinfo *addresses)
{
    Dial *dial = request->data;
    dial->untried = dial->addresses = addresses;
    if (dial->dialed)
        try_next_address(dial, status < 0 ? status : UV_EAI_NODATA);
    release(dial);
}

static void look_up_host(Dial *dial)
{
    const Address *address = &dial->endpoint->address;
    char port[sizeof "65535"];
    (void)snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = uv_getaddrinfo(dial->timer.loop, &dial->lookup, on_looked_up, address->host, port, &hints);
    if (status == 0)
        dial->holders++;
    else
        conclude(dial, uv_strerror(status));
}

static void connect_locally(Dial *dial)
{
    const Address *address = &dial->endpoint->address;
    uv_pipe_t *pipe = calloc(1, sizeof *pipe);
    if (!pipe) {
        conclude(dial, uv_strerror(UV_ENOMEM));
        return;
    }
    uv_pipe_init(dial->timer.loop, pipe, 0);
    dial->socket = (uv_stream_t *)pipe;
    int status = os_connect(pipe, address->path);
    if (dial->endpoint->auto_build_id && (status == UV_ENOENT || status == UV_ECONNREFUSED)) {
        Problem problem;
        if (!auto_daemon_start(address, &problem)) {
            conclude(dial, problem.text);
            return;
        }
        status = os_connect(pipe, address->path);
    }
    conclude(dial, status < 0 ? os_connect_failure(status) : NULL);
}

static void on_start(uv_timer_t *timer)
{
    Dial *dial = timer->data;
    (address_is_network(&dial->endpoint->address) ? look_up_host : connect_locally)(dial);
}

Dial *dial_start(uv_loop_t *loop, const Endpoint *endpoint, Dialed *dialed, void *context)
{
    Dial *dial = malloc(sizeof *dial);
    if (!dial)
        return NULL;
    *dial = (Dial){.endpoint = endpoint, .dialed = dialed, .context = context, .holders = 1};
    uv_timer_init(loop, &dial->timer);
    dial->timer.data = dial->lookup.data = dial->connecting.data = dial;
    uv_timer_start(&dial->timer, on_start, 0, 0);
    return dial;
}
