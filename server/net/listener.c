#include "server/net/listener.h"

#include "base/allocate.h"
#include "server/net/peer.h"
#include "server/telemetry/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    BACKLOG = 4096,
    MOST_SURPLUS_PEERS = 16,
    DESCRIPTORS_FOR_A_WORKER = 2,
    DESCRIPTORS_FOR_AN_ADDRESS = 2,
    OTHER_DESCRIPTORS = 32, /* the loop's own, Redis, files, and those that starting a worker needs for a moment */
};

typedef struct Listener {
    ListNode in_listeners;
    Peers *peers;
    const Address *address;
    LocalListener *local; /* or NULL if it listens on `tcp` */
    uv_tcp_t tcp;
} Listener;

void listeners_fit_descriptor_limit(Config *config, size_t limit)
{
    size_t reserved = OTHER_DESCRIPTORS + MOST_SURPLUS_PEERS + config->workers * DESCRIPTORS_FOR_A_WORKER +
                      config->address_count * DESCRIPTORS_FOR_AN_ADDRESS;
    size_t available = limit > reserved ? limit - reserved : 1;
    if (config->max_connections <= available)
        return;
    config->max_connections = available;
    log_event(LOG_WARNING, "few-descriptors", LOG_FIELDS(LOG_NUMBER("maxConnections", available)),
              "taking only %zu connections, because the process may open only %zu files (ulimit -n)", available, limit);
}

static bool evict_unauthenticated(Peers *peers, bool among_surplus)
{
    for_each_listed(Peer, peer, &peers->list, in_peers) {
        if (!peer->is_admitted && peer->is_surplus == among_surplus) {
            peer_note_refusal(peer, REFUSAL_FULL, "there are too many connections");
            peer_close(peer);
            return true;
        }
    }
    return false;
}

/* Peers without the token cannot keep others out by taking every place. */
static bool find_place(Peers *peers)
{
    if (peers->counters->connections < peers->config->max_connections || evict_unauthenticated(peers, false))
        return true;
    if (peers->list.length - peers->counters->connections >= MOST_SURPLUS_PEERS)
        evict_unauthenticated(peers, true);
    return false;
}

static void on_connection(void *context, int status)
{
    Listener *listener = context;
    Peers *peers = listener->peers;
    const WireProtocol *protocol = address_uses_http(listener->address) ? &http_protocol : &stream_protocol;
    Acceptor acceptor = {peers->loop, listener->local, &listener->tcp};
    if (status == 0)
        status = peer_accept(peers, acceptor, listener->address, protocol, !find_place(peers));
    if (status < 0)
        refusals_note(&peers->counters->refusals, REFUSAL_IO, "a new client", uv_strerror(status), uv_now(peers->loop));
}

static void on_tcp_connection(uv_stream_t *tcp, int status)
{
    on_connection(tcp->data, status);
}

static Listener *add_listener(Listeners *listeners, const Address *address)
{
    Listener *listener = allocate(sizeof *listener);
    *listener = (Listener){.peers = listeners->peers, .address = address};
    linked_list_append(&listeners->list, &listener->in_listeners, listener);
    return listener;
}

static void on_closed(uv_handle_t *tcp)
{
    free(tcp->data);
}

static void remove_listener(Listener *listener)
{
    linked_list_remove(&listener->in_listeners);
    if (listener->local)
        local_listener_close(listener->local);
    if (address_is_network(listener->address))
        uv_close((uv_handle_t *)&listener->tcp, on_closed);
    else
        free(listener);
}

static bool open_local(Listeners *listeners, const Address *address, Problem *problem)
{
    Listener *listener = add_listener(listeners, address);
    Problem cause;
    listener->local =
        local_listener_open(listeners->peers->loop, address->path, BACKLOG, on_connection, listener, &cause);
    return listener->local || refuse(problem, "cannot listen on %s: %s", address->text, cause.text);
}

static bool is_loopback(const struct sockaddr *host)
{
    static const uint8_t ipv6_loopback[16] = {[15] = 1};
    if (host->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)host)->sin_addr.s_addr) >> 24 == 127;
    return memcmp(&((const struct sockaddr_in6 *)host)->sin6_addr, ipv6_loopback, sizeof ipv6_loopback) == 0;
}

/* Gives NULL, or a list for uv_freeaddrinfo. */
static struct addrinfo *resolve(uv_loop_t *loop, const Config *config, const Address *address, Problem *problem)
{
    uv_getaddrinfo_t request;
    int status =
        uv_getaddrinfo(loop, &request, NULL, address->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status < 0) {
        refuse(problem, "cannot listen on %s: %s", address->text, uv_strerror(status));
        return NULL;
    }
    for (const struct addrinfo *host = request.addrinfo; host; host = host->ai_next) {
        if (!is_loopback(host->ai_addr) && !address_uses_tls(address) && !config->allow_plaintext) {
            refuse(problem,
                   "%s would send the token and the shaders over a network in plain text; use tls:// or https://, or "
                   "give --allow-plaintext",
                   address->text);
            uv_freeaddrinfo(request.addrinfo);
            return NULL;
        }
    }
    return request.addrinfo;
}

bool listener_check(uv_loop_t *loop, const Config *config, const Address *address, Problem *problem)
{
    if (!address_is_network(address))
        return true;
    struct addrinfo *hosts = resolve(loop, config, address, problem);
    bool usable = hosts != NULL;
    uv_freeaddrinfo(hosts);
    return usable;
}

static uint16_t *port_of(struct sockaddr_storage *socket_address)
{
    return socket_address->ss_family == AF_INET ? &((struct sockaddr_in *)socket_address)->sin_port
                                                : &((struct sockaddr_in6 *)socket_address)->sin6_port;
}

static int listen_on_host(Listeners *listeners, Address *address, const struct addrinfo *host)
{
    struct sockaddr_storage bound = {0};
    int size = sizeof bound;
    memcpy(&bound, host->ai_addr, host->ai_addrlen);
    *port_of(&bound) = htons(address->port);

    Listener *listener = add_listener(listeners, address);
    uv_tcp_t *tcp = &listener->tcp;
    uv_tcp_init(listeners->peers->loop, tcp);
    tcp->data = listener;
    int status = uv_tcp_bind(tcp, (struct sockaddr *)&bound, host->ai_family == AF_INET6 ? UV_TCP_IPV6ONLY : 0);
    if (status == 0)
        status = uv_listen((uv_stream_t *)tcp, BACKLOG, on_tcp_connection);
    if (status == 0)
        status = uv_tcp_getsockname(tcp, (struct sockaddr *)&bound, &size);
    if (status == 0)
        address->port = ntohs(*port_of(&bound));
    else
        remove_listener(listener);
    return status;
}

static bool is_repeat(const struct addrinfo *hosts, const struct addrinfo *host)
{
    for (; hosts != host; hosts = hosts->ai_next) {
        if (hosts->ai_addrlen == host->ai_addrlen && memcmp(hosts->ai_addr, host->ai_addr, host->ai_addrlen) == 0)
            return true;
    }
    return false;
}

/* A name such as localhost stands for several addresses, of which this machine may lack some. */
static bool open_network(Listeners *listeners, Address *address, Problem *problem)
{
    struct addrinfo *hosts = resolve(listeners->peers->loop, listeners->peers->config, address, problem);
    if (!hosts)
        return false;
    int status = UV_EADDRNOTAVAIL;
    for (const struct addrinfo *host = hosts; host && (status == 0 || status == UV_EADDRNOTAVAIL);
         host = host->ai_next) {
        int outcome = is_repeat(hosts, host) ? UV_EADDRNOTAVAIL : listen_on_host(listeners, address, host);
        if (outcome != UV_EADDRNOTAVAIL && outcome != UV_EAFNOSUPPORT)
            status = outcome;
    }
    uv_freeaddrinfo(hosts);
    return status == 0 || refuse(problem, "cannot listen on %s: %s", address->text, uv_strerror(status));
}

bool listener_open(Listeners *listeners, Address *address, Problem *problem)
{
    return address_is_network(address) ? open_network(listeners, address, problem)
                                       : open_local(listeners, address, problem);
}

void listeners_close(Listeners *listeners, bool spares_http)
{
    for_each_listed(Listener, listener, &listeners->list, in_listeners) {
        if (!spares_http || !address_uses_http(listener->address))
            remove_listener(listener);
    }
}
