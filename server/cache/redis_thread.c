#include "server/cache/redis_thread.h"

#include "base/allocate.h"
#include "server/cache/cache_entry.h"

enum {
    LONGEST_ROUND = 64, /* commands that share a round trip */
    LONGEST_QUOTE = 200,
};

static void add_command(RedisThread *thread, const RedisCommand *command)
{
    if (!command->is_store) {
        redis_connection_add_get(&thread->connection, &command->key);
        return;
    }
    const SharedAnswer *answer = command->answer;
    Buffer value = {0};
    cache_entry_encode(&value, &(CacheEntry){command->key, answer->module_digest, buffer_span(&answer->printed)});
    redis_connection_add_set(&thread->connection, &command->key, buffer_span(&value), thread->expiry_seconds);
    buffer_free(&value);
}

static CommandOutcome read_entry(RedisCommand *command, Span bytes)
{
    CacheEntry entry;
    if (!cache_entry_decode(bytes, &entry) || !digests_equal(&entry.key, &command->key))
        return COMMAND_CORRUPT;
    Buffer printed = {0};
    buffer_reserve(&printed, entry.printed.size + ROOM_AFTER_ANSWER);
    buffer_append(&printed, entry.printed);
    if (printed.failed)
        return COMMAND_MISSING;
    command->answer = shared_answer_create(&printed, &entry.module_digest);
    return COMMAND_FOUND;
}

static CommandOutcome read_reply(RedisCommand *command, const RedisReply *reply)
{
    Span text = buffer_span(&reply->text);
    if (reply->type == REDIS_REPLY_ERROR) {
        command->cause = copy_span((Span){text.data, text.size < LONGEST_QUOTE ? text.size : LONGEST_QUOTE});
        return COMMAND_REFUSED;
    }
    if (command->is_store)
        return COMMAND_STORED;
    if (reply->type == REDIS_REPLY_NIL)
        return COMMAND_MISSING;
    return reply->type == REDIS_REPLY_STRING ? read_entry(command, text) : COMMAND_CORRUPT;
}

static void hand_back(RedisThread *thread, RedisCommand *command)
{
    uv_mutex_lock(&thread->lock);
    linked_list_append(&thread->done, &command->node, command);
    uv_mutex_unlock(&thread->lock);
    uv_async_send(thread->has_news);
}

/* Leaves in `round` the commands that got no reply. */
static bool try_round(RedisThread *thread, LinkedList *round, Problem *problem)
{
    RedisConnection *connection = &thread->connection;
    if (!connection->context && !redis_connection_open(connection, problem))
        return false;
    for_each_listed(RedisCommand, command, round, node)
        add_command(thread, command);
    if (!redis_connection_send(connection, problem))
        return false;
    for_each_listed(RedisCommand, command, round, node) {
        if (!redis_connection_receive(connection, problem))
            return false;
        command->outcome = read_reply(command, &connection->reply);
        buffer_clear(&connection->reply.text);
        hand_back(thread, command);
    }
    return true;
}

/* Moves up to `most` commands to `round`. Returns false if there are none, which after waiting means the end. */
static bool take_commands(RedisThread *thread, LinkedList *round, size_t most, bool may_wait)
{
    uv_mutex_lock(&thread->lock);
    while (may_wait && thread->urgent.length + thread->to_do.length == 0 && !thread->stopping)
        uv_cond_wait(&thread->has_work, &thread->lock);
    while (thread->urgent.length + thread->to_do.length > 0 && round->length < most) {
        RedisCommand *command = linked_list_first(thread->urgent.length > 0 ? &thread->urgent : &thread->to_do);
        linked_list_append(round, &command->node, command);
    }
    uv_mutex_unlock(&thread->lock);
    return round->length > 0;
}

/* Or a Redis that is slower than the daemon's clients would fall behind for ever. */
static void drop_overdue(RedisThread *thread, LinkedList *round)
{
    uint64_t now = redis_clock_ms();
    for_each_listed(RedisCommand, command, round, node) {
        if (command->deadline != 0 && command->deadline <= now) {
            command->outcome = COMMAND_OVERDUE;
            hand_back(thread, command);
        }
    }
}

static void run_commands(void *argument)
{
    RedisThread *thread = argument;
    LinkedList round = {0};
    while (take_commands(thread, &round, LONGEST_ROUND, true)) {
        drop_overdue(thread, &round);
        Problem problem;
        /* Redis may have closed an idle connection, or restarted, and be well. */
        bool is_old = thread->connection.context != NULL;
        if (round.length == 0 || try_round(thread, &round, &problem) || (is_old && try_round(thread, &round, &problem)))
            continue;
        /* What came meanwhile would only wait for the same failure. */
        take_commands(thread, &round, SIZE_MAX, false);
        for_each_listed(RedisCommand, command, &round, node) {
            command->outcome = COMMAND_UNREACHABLE;
            command->cause = copy_string(problem.text);
            hand_back(thread, command);
        }
    }
    redis_connection_close(&thread->connection);
}

int redis_thread_start(RedisThread *thread)
{
    int status = uv_mutex_init(&thread->lock);
    if (status == 0)
        status = uv_cond_init(&thread->has_work);
    return status < 0 ? status : uv_thread_create(&thread->thread, run_commands, thread);
}

void redis_thread_give(RedisThread *thread, RedisCommand *command)
{
    uv_mutex_lock(&thread->lock);
    linked_list_append(command->is_urgent ? &thread->urgent : &thread->to_do, &command->node, command);
    uv_cond_signal(&thread->has_work);
    uv_mutex_unlock(&thread->lock);
}

RedisCommand *redis_thread_collect(RedisThread *thread)
{
    uv_mutex_lock(&thread->lock);
    RedisCommand *command = linked_list_first(&thread->done);
    if (command)
        linked_list_remove(&command->node);
    uv_mutex_unlock(&thread->lock);
    return command;
}

void redis_thread_stop(RedisThread *thread)
{
    uv_mutex_lock(&thread->lock);
    thread->stopping = true;
    uv_cond_signal(&thread->has_work);
    uv_mutex_unlock(&thread->lock);
    uv_thread_join(&thread->thread);
    uv_cond_destroy(&thread->has_work);
    uv_mutex_destroy(&thread->lock);
}
