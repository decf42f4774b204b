/* What a command and its helper send each other. Both are the same program, so there is no version and no byte order.
 *
 * A message is its size and then its fields. A field is its size, its bytes and a NUL. Sizes are 64 bits wide. */
#ifndef CLIENTS_WARM_MESSAGES_H
#define CLIENTS_WARM_MESSAGES_H

#include "base/buffer.h"

#include <stdint.h>

enum {
    /* Descriptors of the helper. Requests do not use stdin, nor replies stdout, where a library may print. */
    REQUEST_DESCRIPTOR = 3,
    REPLY_DESCRIPTOR = 4,
    MESSAGE_HEADER_SIZE = sizeof(uint64_t),
};

/* A file as the command read it, or as an editor holds it. The spans end before a NUL. */
typedef struct JobFile {
    Span path;
    Span canonical;
    Span text;
} JobFile;

/* Asks for what the compiler's program would make of these arguments. */
typedef struct HelperJob {
    bool only_preprocesses;
    const char **arguments;
    size_t argument_count;
    JobFile *files; /* the shader comes first */
    size_t file_count;
} HelperJob;

typedef enum JobOutcome {
    JOB_DECLINED, /* the library might not do exactly what the program does */
    JOB_FAILED,
    JOB_SUCCEEDED,
    HELPER_LOADED, /* the first reply, which answers no job */
} JobOutcome;

typedef struct JobReply {
    JobOutcome outcome;
    bool is_last; /* the helper has grown, and ends */
    Span log;     /* as the program would print it */
    Span output;
} JobReply;

/* These make a whole message. */
Buffer job_encode(const HelperJob *job);
Buffer reply_encode(const JobReply *reply);

/* The size of what follows the header. */
uint64_t message_size(const char header[MESSAGE_HEADER_SIZE]);

/* These take what follows the header, and point into it. Call job_free() whether or not decoding succeeds. */
bool job_decode(Span fields, HelperJob *job);
void job_free(HelperJob *job);
bool reply_decode(Span fields, JobReply *reply);

#endif
