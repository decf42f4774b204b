#include "server/board.h"

#include "base/allocate.h"
#include "server/subscriber.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TOPICS = 1 << 16, /* a new pattern may have to be matched against them all */
    FEWEST_LISTINGS = 64,
};

static void set_cost(Board *board, Topic *topic, size_t cost)
{
    board->counters->published_bytes -= topic->cost;
    board->counters->published_bytes += cost;
    topic->cost = cost;
}

static void recount(Board *board, Topic *topic)
{
    set_cost(board, topic,
             sizeof *topic + sizeof(Listing) + strlen(topic->channel) + strlen(topic->name) +
                 topic->diagnostics.capacity + (topic->good ? product_cost(topic->good) : 0));
}

/* Closes the gaps that forgotten topics left, and makes room for as many topics again. */
static void repack_listings(Board *board)
{
    size_t count = 0;
    for (size_t i = 0; i < board->listing_count; i++) {
        if (board->listings[i].topic) {
            board->listings[i].topic->listing = count;
            board->listings[count++] = board->listings[i];
        }
    }
    board->listing_count = count;
    board->listing_capacity = 2 * count + FEWEST_LISTINGS;
    board->listings = reallocate(board->listings, board->listing_capacity * sizeof *board->listings);
}

static void add_listing(Board *board, Topic *topic)
{
    if (board->listing_count == board->listing_capacity)
        repack_listings(board);
    topic->listing = board->listing_count++;
    board->listings[topic->listing] = (Listing){name_filter_of(topic->channel, topic->name), topic};
}

static Topic *add_topic(Board *board, const Digest *key, const char *channel, const char *name)
{
    Topic *topic = allocate(sizeof *topic);
    *topic = (Topic){
        .entry.key = *key,
        .channel = copy_string(channel),
        .name = copy_string(name),
        .revision = board->highest_forgotten_revision,
    };
    index_add(&board->index, &topic->entry, topic);
    add_listing(board, topic);
    board->counters->published_names++;
    recount(board, topic);
    subscribers_meet(board, topic);
    return topic;
}

static void forget(Board *board, Topic *topic)
{
    if (topic->revision > board->highest_forgotten_revision)
        board->highest_forgotten_revision = topic->revision;
    subscribers_forget(topic);
    board->counters->published_names--;
    set_cost(board, topic, 0);
    index_remove(&board->index, &topic->entry);
    board->listings[topic->listing] = (Listing){0};
    chain_leave(&topic->in_forgettable);
    product_release(topic->good);
    buffer_free(&topic->diagnostics);
    free(topic->channel);
    free(topic->name);
    free(topic);
}

void board_trim(Board *board)
{
    while (board->forgettable.length > 1 &&
           (board->counters->published_bytes > board->capacity || board->index.count > MOST_TOPICS))
        forget(board, chain_first(&board->forgettable));
}

void board_clear(Board *board)
{
    for (size_t i = 0; i < board->listing_count; i++) {
        if (board->listings[i].topic)
            forget(board, board->listings[i].topic);
    }
    free(board->listings);
}

Digest board_key(const char *channel, const char *text)
{
    char *both = format_string("%zu %s%s", strlen(channel), channel, text);
    Digest key = digest_of(span_of(both));
    free(both);
    return key;
}

Ticket board_take_ticket(Board *board, const char *channel, const char *name)
{
    Digest key = board_key(channel, name);
    Topic *topic = index_find(&board->index, &key);
    if (!topic)
        topic = add_topic(board, &key, channel, name);
    topic->open_tickets++;
    chain_leave(&topic->in_forgettable);
    return (Ticket){topic, ++board->arrivals};
}

void board_return_ticket(Board *board, Ticket ticket)
{
    Topic *topic = ticket.topic;
    topic->open_tickets--;
    if (topic->open_tickets == 0 && topic->newest_arrival == 0)
        forget(board, topic);
    else if (topic->open_tickets == 0)
        chain_append(&board->forgettable, &topic->in_forgettable, topic);
    board_trim(board);
}

static void announce(Board *board, Topic *topic)
{
    topic->revision++;
    board->counters->publications++;
    recount(board, topic);
    subscribers_notify(topic);
}

static void set_outcome(Ticket ticket, bool ok, Buffer *diagnostics)
{
    Topic *topic = ticket.topic;
    topic->newest_arrival = ticket.arrival;
    topic->ok = ok;
    buffer_free(&topic->diagnostics);
    topic->diagnostics = buffer_take(diagnostics);
}

void board_publish_failure(Board *board, Ticket ticket, Buffer *diagnostics)
{
    if (ticket.arrival > ticket.topic->newest_arrival) {
        set_outcome(ticket, false, diagnostics);
        announce(board, ticket.topic);
    }
    buffer_free(diagnostics);
    board_return_ticket(board, ticket);
}

static void publish_error(Board *board, Ticket ticket, Span error)
{
    Buffer diagnostics = {0};
    Span given = json_member(json_member(error, "data"), "diagnostics");
    Span message = json_member(error, "message");
    if (json_type(given) == JSON_ARRAY) {
        buffer_append(&diagnostics, given);
    } else {
        buffer_append_text(&diagnostics, "[{\"severity\":\"error\",\"code\":\"job-failed\",\"message\":");
        buffer_append(&diagnostics, message.data ? message : span_of("\"the worker's answer makes no sense\""));
        buffer_append_text(&diagnostics, "}]");
    }
    board_publish_failure(board, ticket, &diagnostics);
}

/* A build that was overtaken by a failure still gives the last good module, though the failure stands. */
static void publish_result(Board *board, Ticket ticket, Product *product)
{
    Topic *topic = ticket.topic;
    Span result = product_body(product);
    if (ticket.arrival > topic->newest_arrival) {
        Buffer diagnostics = {0};
        buffer_append(&diagnostics, json_member(result, "diagnostics"));
        set_outcome(ticket, true, &diagnostics);
    }
    if (ticket.arrival > topic->good_arrival) {
        product_release(topic->good);
        topic->good = product_hold(product);
        topic->good_arrival = ticket.arrival;
        topic->module = json_member(result, "module");
        topic->code_hash = json_member(result, "codeHash");
        announce(board, topic);
    }
    board_return_ticket(board, ticket);
}

void board_publish(Board *board, Ticket ticket, Product *product)
{
    /* This is the one place where the daemon looks into a worker's answer, and it trusts no worker. */
    JsonFault fault;
    if (!json_check(product_body(product), &fault))
        publish_error(board, ticket, (Span){0});
    else if (product_is_error(product))
        publish_error(board, ticket, product_body(product));
    else
        publish_result(board, ticket, product);
}
