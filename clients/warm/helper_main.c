#include "clients/warm/helper_main.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "clients/warm/library.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROWTH = 256 << 20, /* bytes since the first job; compilers are written to run once, and they leak */
};

static const CompilerLibrary *const libraries[] = {&glslang_library, &dxc_library, &slang_library};

/* Nothing is written to stdin, so this returns when the command has gone, however it ended. The library may be in an
 * endless loop by then. Nothing is worth tidying up, here or below, and the library's destructors take time. */
static void end_with_parent(void *unused)
{
    (void)unused;
    char byte = 0;
    (void)file_read_some(STANDARD_INPUT, &byte, 1);
    _Exit(EXIT_SUCCESS);
}

static bool receive(Buffer *fields)
{
    char header[MESSAGE_HEADER_SIZE];
    if (file_read_exactly(REQUEST_DESCRIPTOR, header, sizeof header) < 0)
        return false;
    size_t size = (size_t)message_size(header);
    buffer_clear(fields);
    if (!buffer_reserve(fields, size) || file_read_exactly(REQUEST_DESCRIPTOR, fields->data, size) < 0)
        return false;
    fields->size = size;
    return true;
}

static bool send_reply(const JobReply *reply)
{
    Buffer message = reply_encode(reply);
    bool is_sent = !message.failed && file_write_all(REPLY_DESCRIPTOR, buffer_span(&message)) == 0;
    buffer_free(&message);
    return is_sent;
}

static bool has_grown(size_t *first_size)
{
    size_t size = 0;
    uv_resident_set_memory(&size);
    if (*first_size == 0)
        *first_size = size;
    return size > *first_size + MOST_GROWTH;
}

static void serve(const CompilerLibrary *library, void *loaded)
{
    Buffer fields = {0};
    Buffer log = {0};
    Buffer output = {0};
    size_t first_size = 0;
    for (JobReply reply = {.outcome = HELPER_LOADED}; send_reply(&reply) && !reply.is_last && receive(&fields);) {
        buffer_clear(&log);
        buffer_clear(&output);
        HelperJob job;
        JobOutcome outcome =
            job_decode(buffer_span(&fields), &job) ? library->run(loaded, &job, &log, &output) : JOB_DECLINED;
        job_free(&job);
        if (log.failed || output.failed)
            out_of_memory();
        reply = (JobReply){outcome, has_grown(&first_size), buffer_span(&log), buffer_span(&output)};
    }
}

bool is_compiler_helper(char **argv)
{
    return argv[0] && argv[1] && strcmp(argv[1], HELPER_FLAG) == 0 && argv[2] && argv[3];
}

void compiler_helper_main(char **argv)
{
    uv_thread_t watcher;
    if (uv_thread_create(&watcher, end_with_parent, NULL) < 0)
        _Exit(EXIT_FAILURE);
    Installation installation = {.program = argv[3], .libraries.strings = argv + 4};
    while (installation.libraries.strings[installation.libraries.count])
        installation.libraries.count++;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        void *loaded = strcmp(argv[2], libraries[i]->program_name) == 0 ? libraries[i]->load(&installation) : NULL;
        if (loaded)
            serve(libraries[i], loaded);
    }
    _Exit(EXIT_SUCCESS);
}
