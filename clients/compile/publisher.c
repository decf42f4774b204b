#include "clients/compile/publisher.h"

#include "base/allocate.h"
#include "protocol/optimize_params.h"

#include <stdlib.h>

/* The parameters of a request, ready to be sent again. */
typedef struct Record {
    Buffer params; /* empty if there is none */
    uint64_t serial;
    bool is_unsent;
} Record;

struct Publication {
    Publisher *publisher;
    ListNode link;
    IndexEntry entry;
    char *name;
    size_t holders;
    RpcCall call;
    Record *sending;   /* in that call, or NULL if there is none */
    bool is_forgotten; /* and is here only until the daemon has been told */
    Record good;
    Record failure;  /* counts only if it is the later of the two */
    Record deletion; /* counts only while it is forgotten */
};

static void free_publication(Publication *publication)
{
    linked_list_remove(&publication->link);
    index_remove(&publication->publisher->by_name, &publication->entry);
    buffer_free(&publication->good.params);
    buffer_free(&publication->failure.params);
    buffer_free(&publication->deletion.params);
    free(publication->name);
    free(publication);
}

static void free_if_unused(Publication *publication)
{
    if (publication->is_forgotten && !publication->deletion.is_unsent && publication->holders == 0 &&
        !publication->sending)
        free_publication(publication);
}

static void send_unsent(Publication *publication);

static void on_answered(void *context, Answer answer)
{
    Publication *publication = context;
    publication->sending->is_unsent |= answer.code == RPC_CANCELLED;
    publication->sending = NULL;
    answer_free(&answer);
    send_unsent(publication);
    free_if_unused(publication);
}

static void print_record(void *context, Buffer *out)
{
    Publication *publication = context;
    buffer_append(out, buffer_span(&publication->sending->params));
    publication->failure.is_unsent = true; /* a good module ends the failure that the daemon had */
    publication->sending->is_unsent = false;
}

static void send_record(Publication *publication, Record *record, const char *method)
{
    publication->sending = record;
    publication->call = (RpcCall){method, print_record, on_answered, publication, .retries.limit = SIZE_MAX};
    rpc_client_call(publication->publisher->client, &publication->call);
}

/* One record at a time, so that retries cannot put a failure before the module that it follows. */
static void send_unsent(Publication *publication)
{
    RpcClient *client = publication->publisher->client;
    Record *good = &publication->good;
    Record *failure = &publication->failure;
    if (publication->holders > 0 || publication->sending || !client || !rpc_client_is_up(client))
        return;
    if (publication->is_forgotten) {
        buffer_free(&good->params);
        buffer_free(&failure->params);
        if (publication->deletion.is_unsent)
            send_record(publication, &publication->deletion, "unpublish");
    } else if (good->is_unsent && good->params.size > 0) {
        send_record(publication, good, "optimize");
    } else if (failure->is_unsent && failure->params.size > 0 && failure->serial > good->serial) {
        send_record(publication, failure, "publishFailure");
    }
}

static void stop_sending(Publication *publication)
{
    if (publication->sending)
        rpc_client_cancel(publication->publisher->client, &publication->call);
}

void publisher_free(Publisher *publisher)
{
    for_each_listed(Publication, publication, &publisher->publications, link)
        free_publication(publication);
}

/* Leaves the object open. */
static void print_name(Buffer *params, const Publication *publication)
{
    json_open_object(params, NULL);
    json_write_text(params, "name", publication->name);
    json_write_text(params, "channel", publication->publisher->channel);
}

void publisher_forget(Publisher *publisher, const char *name)
{
    Digest key = digest_of(span_of(name));
    Publication *publication = index_find(&publisher->by_name, &key);
    if (!publication || publication->is_forgotten)
        return;
    buffer_clear(&publication->deletion.params);
    print_name(&publication->deletion.params, publication);
    json_close_object(&publication->deletion.params);
    publication->is_forgotten = publication->deletion.is_unsent = true;
    stop_sending(publication);
    send_unsent(publication);
}

void publisher_lose_daemon(Publisher *publisher)
{
    for_each_listed(Publication, publication, &publisher->publications, link)
        publication->good.is_unsent = publication->failure.is_unsent = true;
}

void publisher_catch_up(Publisher *publisher)
{
    for_each_listed(Publication, publication, &publisher->publications, link)
        send_unsent(publication);
}

void print_interactive_params(Buffer *out, Span module, const Options *options, const Publication *publication)
{
    RequestTerms terms = {.priority = "interactive", .publish = publication != NULL};
    if (publication) {
        terms.name = publication->name;
        terms.channel = publication->publisher->channel;
    }
    optimize_params_print(out, OPERATION_OPTIMIZE, module, options, &terms);
}

Publication *publication_hold(Publisher *publisher, const char *name)
{
    Digest key = digest_of(span_of(name));
    Publication *publication = index_find(&publisher->by_name, &key);
    if (!publication) {
        publication = allocate(sizeof *publication);
        *publication = (Publication){.publisher = publisher, .entry.key = key, .name = copy_string(name)};
        index_add(&publisher->by_name, &publication->entry, publication);
        linked_list_prepend(&publisher->publications, &publication->link, publication);
    }
    publication->holders++;
    publication->is_forgotten = false;
    stop_sending(publication);
    return publication;
}

void publication_release(Publication *publication)
{
    publication->holders--;
    send_unsent(publication);
    free_if_unused(publication);
}

static void replace_record(Record *record, uint64_t serial, Buffer *params, bool is_sent)
{
    if (serial > record->serial) {
        buffer_free(&record->params);
        *record = (Record){buffer_take(params), serial, !is_sent};
    }
    buffer_free(params);
}

void publication_succeeded(Publication *publication, uint64_t serial, Buffer *params, bool is_sent)
{
    replace_record(&publication->good, serial, params, is_sent);
}

void publication_failed(Publication *publication, uint64_t serial, const DiagnosticList *diagnostics, bool is_sent)
{
    Buffer params = {0};
    print_name(&params, publication);
    json_write_diagnostics(&params, diagnostics);
    json_close_object(&params);
    replace_record(&publication->failure, serial, &params, is_sent);
}
