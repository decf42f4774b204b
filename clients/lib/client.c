/* The library's client. Its thread owns the loop and the RPC client, so a frame never waits for a name lookup, a
 * handshake or the decoding of a module. */
#include "base/os/process.h"
#include "clients/lib/inbox.h"
#include "clients/lib/options.h"
#include "clients/link/rpc_client.h"
#include "protocol/optimize_params.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NANOSECONDS_PER_MS = 1000000,
    RETRIES = 1, /* a daemon may close a connection as idle just as a call is made; more is for the caller to decide */
};

/* Lives on the stack of the thread that waits for it. */
typedef struct BlockingCall {
    struct BlockingCall *next;
    spvopt_client *client;
    Span module;
    Options options;
    RpcCall call;
    spvopt_result *result;
} BlockingCall;

typedef struct Subscription {
    struct Subscription *next;
    spvopt_client *client;
    char *params;
    RpcCall call;
    bool is_sent; /* on the present connection; the client's thread alone knows */
} Subscription;

struct spvopt_client {
    Endpoint endpoint;
    bool has_thread; /* false if the endpoint is at fault, and then `status` never changes */
    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t wake;
    RpcClient *rpc;

    uv_mutex_t lock; /* for all that follows */
    uv_cond_t changed;
    BlockingCall *calls;         /* not yet sent */
    Subscription *subscriptions; /* only ever added to, at the front, so what follows it needs no lock */
    Inbox inbox;
    bool is_ending;
    bool has_subscribed_over_http; /* which outweighs `status`, since no connection mends it */
    spvopt_status status;
    Problem trouble;
};

static spvopt_status status_of_answer(const Answer *answer)
{
    return error_is_passing(answer) ? SPVOPT_UNAVAILABLE : status_of_code(answer->code);
}

/* Takes over an answer to `optimize`, and leaves it empty. */
static spvopt_result *result_of_answer(Answer *answer)
{
    if (answer->code == RPC_OK && answer->module.size == 0)
        return result_of_failure(SPVOPT_UNAVAILABLE, "the daemon's result has no module");
    spvopt_result *result = result_create(status_of_answer(answer), *answer);
    *answer = (Answer){0};
    return result;
}

/* For the parameters of `moduleChanged`. Returns NULL if they cannot be read, and the shared result without memory. */
static spvopt_result *result_of_change(Span params)
{
    Answer change;
    Problem problem;
    Span name = json_member(params, "name");
    if (json_type(name) != JSON_STRING || !answer_read_members(params, &change, &problem))
        return NULL;
    if (change.code != RPC_OK)
        return result_out_of_memory();
    const char *text = json_text(name, &change.memory);
    if (!text && !change.memory.failed) {
        answer_free(&change);
        return NULL;
    }
    bool is_good = span_equals(json_member(params, "ok"), "true");
    const OwnedDiagnostic *error = diagnostics_first_error(&change.diagnostics);
    if (!is_good)
        change.message = error ? error->headline.message : "the build failed";
    spvopt_result *result = result_create(is_good ? SPVOPT_OK : SPVOPT_REJECTED, change);
    if (!result->is_shared) {
        result->name = text;
        result->is_deleted = span_equals(json_member(params, "deleted"), "true");
    }
    return result;
}

static void set_status(spvopt_client *client, spvopt_status status, const char *message)
{
    uv_mutex_lock(&client->lock);
    client->status = status;
    refuse(&client->trouble, "%s", message);
    uv_mutex_unlock(&client->lock);
}

static void print_job(void *context, Buffer *out)
{
    const BlockingCall *call = context;
    optimize_params_print(out, OPERATION_OPTIMIZE, call->module, &call->options, &(RequestTerms){0});
}

static void on_optimized(void *context, Answer answer)
{
    BlockingCall *call = context;
    spvopt_client *client = call->client;
    spvopt_result *result = result_of_answer(&answer);
    answer_free(&answer);
    uv_mutex_lock(&client->lock);
    call->result = result;
    uv_cond_broadcast(&client->changed);
    uv_mutex_unlock(&client->lock);
}

/* A new connection subscribes again, and is sent the latest of each name, so nothing stays missed. */
static void start_afresh(spvopt_client *client)
{
    rpc_client_reset(client->rpc, "this process ran out of memory");
}

static void print_subscription(void *context, Buffer *out)
{
    buffer_append_text(out, ((const Subscription *)context)->params);
}

static void on_subscribed(void *context, Answer answer)
{
    spvopt_client *client = ((Subscription *)context)->client;
    if (error_is_out_of_memory(&answer))
        start_afresh(client);
    else if (answer.code != RPC_OK)
        set_status(client, status_of_answer(&answer), answer.message);
    answer_free(&answer);
}

static void on_woken(uv_async_t *wake)
{
    spvopt_client *client = wake->data;
    uv_mutex_lock(&client->lock);
    BlockingCall *calls = client->calls;
    client->calls = NULL;
    bool is_ending = client->is_ending;
    Subscription *subscriptions = client->subscriptions;
    uv_mutex_unlock(&client->lock);

    for (Subscription *wanted = subscriptions; wanted && rpc_client_is_up(client->rpc); wanted = wanted->next) {
        if (!wanted->is_sent) {
            wanted->call = (RpcCall){"subscribe", print_subscription, on_subscribed, .context = wanted};
            rpc_client_call(client->rpc, &wanted->call);
        }
        wanted->is_sent = true;
    }
    for (BlockingCall *call = calls; call; call = call->next)
        rpc_client_call(client->rpc, &call->call);
    if (is_ending) {
        rpc_client_close(client->rpc);
        uv_close((uv_handle_t *)wake, NULL);
    }
}

static void on_up(void *context)
{
    spvopt_client *client = context;
    set_status(client, SPVOPT_OK, "");
    uv_mutex_lock(&client->lock);
    for (Subscription *wanted = client->subscriptions; wanted; wanted = wanted->next)
        wanted->is_sent = false;
    uv_mutex_unlock(&client->lock);
    on_woken(&client->wake);
}

static void on_down(void *context, const Answer *error)
{
    set_status(context, status_of_answer(error), error->message);
}

static void on_notified(void *context, Span method, Span params)
{
    spvopt_client *client = context;
    spvopt_result *result = json_string_equals(method, "moduleChanged") ? result_of_change(params) : NULL;
    if (!result)
        return;
    uv_mutex_lock(&client->lock);
    bool is_kept = !result->is_shared && inbox_put(&client->inbox, result);
    uv_cond_broadcast(&client->changed);
    uv_mutex_unlock(&client->lock);
    if (!is_kept)
        start_afresh(client);
}

static void serve(void *context)
{
    spvopt_client *client = context;
    os_block_signals();
    uv_run(&client->loop, UV_RUN_DEFAULT);
}

static bool start_thread(spvopt_client *client)
{
    if (uv_loop_init(&client->loop) < 0)
        return false;
    client->wake.data = client;
    if (uv_async_init(&client->loop, &client->wake, on_woken) == 0) {
        client->rpc =
            rpc_client_open(&client->loop, (RpcClientSettings){&client->endpoint, "libspvopt", .context = client,
                                                               .up = on_up, .down = on_down, .notified = on_notified});
        client->has_thread = client->rpc && uv_thread_create(&client->thread, serve, client) == 0;
        if (client->has_thread)
            return true;
        if (client->rpc)
            rpc_client_close(client->rpc);
        uv_close((uv_handle_t *)&client->wake, NULL);
        uv_run(&client->loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&client->loop);
    return false;
}

spvopt_client *spvopt_client_create(const char *address, const char *token, const char *tls_ca)
{
    spvopt_client *client = calloc(1, sizeof *client);
    if (!client || uv_mutex_init(&client->lock) < 0 || uv_cond_init(&client->changed) < 0) {
        free(client);
        return NULL;
    }
    const char *server = address ? address : os_variable("SPVOPT_SERVER");
    EndpointSettings settings = {server && *server ? address : "auto", token, tls_ca, spvopt_build_id()};
    client->status = SPVOPT_BAD_ARGUMENT;
    if (endpoint_make(&client->endpoint, &settings, &client->trouble)) {
        set_status(client, SPVOPT_UNAVAILABLE, "not connected yet");
        if (start_thread(client))
            return client;
    } else if (!client->trouble.is_lack_of_memory) {
        return client;
    }
    spvopt_client_destroy(client);
    return NULL;
}

void spvopt_client_destroy(spvopt_client *client)
{
    if (!client)
        return;
    if (client->has_thread) {
        uv_mutex_lock(&client->lock);
        client->is_ending = true;
        uv_async_send(&client->wake);
        uv_mutex_unlock(&client->lock);
        uv_thread_join(&client->thread);
        uv_loop_close(&client->loop);
    }
    for (Subscription *wanted = client->subscriptions, *next; wanted; wanted = next) {
        next = wanted->next;
        free(wanted->params);
        free(wanted);
    }
    inbox_free(&client->inbox);
    endpoint_free(&client->endpoint);
    uv_cond_destroy(&client->changed);
    uv_mutex_destroy(&client->lock);
    free(client);
}

spvopt_status spvopt_client_status(spvopt_client *client, char *message, size_t size)
{
    uv_mutex_lock(&client->lock);
    static const char refusal[] = "HTTP cannot subscribe; use a unix:, tcp:// or tls:// address";
    spvopt_status status = client->has_subscribed_over_http ? SPVOPT_BAD_ARGUMENT : client->status;
    (void)snprintf(message, size, "%s", client->has_subscribed_over_http ? refusal : client->trouble.text);
    uv_mutex_unlock(&client->lock);
    return status;
}

spvopt_result *spvopt_client_optimize(spvopt_client *client, const void *spirv, size_t size,
                                      const spvopt_options *options)
{
    if (!client->has_thread)
        return result_of_failure(client->status, client->trouble.text);
    BlockingCall call = {NULL, client, spirv ? (Span){spirv, size} : span_of(""), .options = options_values(options)};
    call.call = (RpcCall){"optimize", print_job, on_optimized, &call, .retries.limit = RETRIES};
    uv_mutex_lock(&client->lock);
    call.next = client->calls;
    client->calls = &call;
    uv_async_send(&client->wake);
    while (!call.result)
        uv_cond_wait(&client->changed, &client->lock);
    uv_mutex_unlock(&client->lock);
    return call.result;
}

static bool is_subscribed(const spvopt_client *client, const char *params)
{
    for (const Subscription *wanted = client->subscriptions; wanted; wanted = wanted->next) {
        if (strcmp(wanted->params, params) == 0)
            return true;
    }
    return false;
}

spvopt_status spvopt_client_subscribe(spvopt_client *client, const char *pattern, const char *channel)
{
    if (!client->has_thread || !pattern)
        return SPVOPT_BAD_ARGUMENT;
    if (address_uses_http(&client->endpoint.address)) {
        uv_mutex_lock(&client->lock);
        client->has_subscribed_over_http = true;
        uv_mutex_unlock(&client->lock);
        return SPVOPT_BAD_ARGUMENT;
    }
    Buffer params = {0};
    json_open_object(&params, NULL);
    json_write_text(&params, "pattern", pattern);
    json_write_text(&params, "channel", channel);
    json_close_object(&params);
    buffer_append(&params, (Span){"", 1});
    char *text = params.data;
    Subscription *wanted = params.failed ? NULL : malloc(sizeof *wanted);
    if (!wanted) {
        free(text);
        return SPVOPT_LIMIT_PASSED;
    }
    uv_mutex_lock(&client->lock);
    if (is_subscribed(client, text)) {
        free(text);
        free(wanted);
    } else {
        *wanted = (Subscription){client->subscriptions, client, .params = text};
        client->subscriptions = wanted;
        uv_async_send(&client->wake);
    }
    uv_mutex_unlock(&client->lock);
    return SPVOPT_OK;
}

spvopt_result *spvopt_client_poll(spvopt_client *client, uint32_t timeout_ms)
{
    uint64_t deadline = uv_hrtime() + (uint64_t)timeout_ms * NANOSECONDS_PER_MS;
    uv_mutex_lock(&client->lock);
    spvopt_result *result;
    for (uint64_t now; !(result = inbox_take(&client->inbox)) && (now = uv_hrtime()) < deadline;)
        uv_cond_timedwait(&client->changed, &client->lock, deadline - now);
    uv_mutex_unlock(&client->lock);
    return result;
}
