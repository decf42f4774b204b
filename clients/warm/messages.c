#include "clients/warm/messages.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

static void put_number(Buffer *message, uint64_t number)
{
    buffer_append(message, (Span){(const char *)&number, sizeof number});
}

static void put_field(Buffer *message, Span bytes)
{
    put_number(message, bytes.size);
    buffer_append(message, bytes);
    buffer_append(message, (Span){"", 1});
}

static Buffer begin_message(void)
{
    Buffer message = {0};
    put_number(&message, 0);
    return message;
}

static Buffer end_message(Buffer message)
{
    uint64_t size = message.size - MESSAGE_HEADER_SIZE;
    if (!message.failed)
        memcpy(message.data, &size, sizeof size);
    return message;
}

Buffer job_encode(const HelperJob *job)
{
    Buffer message = begin_message();
    put_number(&message, job->only_preprocesses);
    put_number(&message, job->argument_count);
    put_number(&message, job->file_count);
    for (size_t i = 0; i < job->argument_count; i++)
        put_field(&message, span_of(job->arguments[i]));
    for (size_t i = 0; i < job->file_count; i++) {
        put_field(&message, job->files[i].path);
        put_field(&message, job->files[i].canonical);
        put_field(&message, job->files[i].text);
    }
    return end_message(message);
}

Buffer reply_encode(const JobReply *reply)
{
    Buffer message = begin_message();
    put_number(&message, reply->outcome);
    put_number(&message, reply->is_last);
    put_field(&message, reply->log);
    put_field(&message, reply->output);
    return end_message(message);
}

uint64_t message_size(const char header[MESSAGE_HEADER_SIZE])
{
    uint64_t size = 0;
    memcpy(&size, header, sizeof size);
    return size;
}

/* These leave `rest` absent if it is too short, or the number too large. */
static size_t take_number(Span *rest, size_t most)
{
    bool fits = rest->size >= sizeof(uint64_t) && message_size(rest->data) <= most;
    size_t number = fits ? (size_t)message_size(rest->data) : 0;
    *rest = fits ? span_after(*rest, sizeof(uint64_t)) : (Span){0};
    return number;
}

static Span take_field(Span *rest)
{
    size_t size = take_number(rest, SIZE_MAX);
    Span field = size < rest->size ? (Span){rest->data, size} : (Span){0};
    *rest = field.data ? span_after(*rest, size + 1) : field;
    return field;
}

bool job_decode(Span fields, HelperJob *job)
{
    job->only_preprocesses = take_number(&fields, true);
    job->argument_count = take_number(&fields, fields.size);
    job->file_count = take_number(&fields, fields.size);
    job->arguments = allocate((job->argument_count + 1) * sizeof *job->arguments);
    job->files = allocate((job->file_count + 1) * sizeof *job->files);
    for (size_t i = 0; i < job->argument_count; i++)
        job->arguments[i] = take_field(&fields).data;
    for (size_t i = 0; i < job->file_count; i++) {
        job->files[i].path = take_field(&fields);
        job->files[i].canonical = take_field(&fields);
        job->files[i].text = take_field(&fields);
    }
    return fields.data && job->file_count > 0;
}

void job_free(HelperJob *job)
{
    free(job->arguments);
    free(job->files);
}

bool reply_decode(Span fields, JobReply *reply)
{
    reply->outcome = (JobOutcome)take_number(&fields, HELPER_LOADED);
    reply->is_last = take_number(&fields, true);
    reply->log = take_field(&fields);
    reply->output = take_field(&fields);
    return fields.data != NULL;
}
