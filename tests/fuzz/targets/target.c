#include "tests/fuzz/targets/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_LIMIT = 128 << 20, /* a few bytes of settings may ask for any amount of inlining */
};

static const Target *const targets[] = {&spirv_target, &debug_info_target, &rpc_target,
                                        &http_target,  &pipeline_target,   &cache_entry_target};

const Target *target_start(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    }
    (void)fprintf(stderr, "there is no target \"%s\"\n", name);
    exit(2);
}

bool target_explains(void)
{
    return getenv("SPVOPT_FUZZ_EXPLAIN") != NULL;
}

void target_fail(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    abort();
}

Buffer target_read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(2);
    }
    Buffer contents = {0};
    char piece[BUFSIZ];
    do
        buffer_append(&contents, (Span){piece, fread(piece, 1, sizeof piece, file)});
    while (!feof(file) && !ferror(file));
    (void)fclose(file);
    return contents;
}

Optimizer *target_optimizer(size_t number)
{
    static Optimizer *optimizers[OPTIMIZER_COUNT];
    if (!optimizers[number])
        optimizers[number] = optimizer_create(MEMORY_LIMIT);
    EXPECT(optimizers[number]);
    return optimizers[number];
}

static void read_text(const char *text)
{
    volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

static void read_diagnostic(const Diagnostic *diagnostic)
{
    EXPECT(*diagnostic->code && *diagnostic->message);
    read_text(diagnostic->message);
    read_text(diagnostic->file);
    read_text(diagnostic->source_line);
    read_text(diagnostic->instruction);
    for (uint32_t i = 0; i < diagnostic->inlined_at.count; i++) {
        read_text(diagnostic->inlined_at.items[i].function);
        read_text(diagnostic->inlined_at.items[i].file);
    }
    for (uint32_t i = 0; i < diagnostic->note_count; i++) {
        read_text(diagnostic->notes[i].message);
        read_text(diagnostic->notes[i].file);
        read_text(diagnostic->notes[i].source_line);
        read_text(diagnostic->notes[i].instruction);
    }
}

const Result *checked(const Result *result)
{
    bool has_error = false;
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const Diagnostic *diagnostic = &result->diagnostics[i];
        read_diagnostic(diagnostic);
        has_error |= diagnostic->severity == SEVERITY_ERROR;
        if (diagnostic->severity == SEVERITY_ERROR && target_explains())
            (void)fprintf(stderr, "  %s [%s] %s\n", diagnostic->message, diagnostic->code,
                          diagnostic->instruction ? diagnostic->instruction : "");
    }
    EXPECT(result->outcome != OUTCOME_INTERNAL_ERROR);
    EXPECT(has_error == (result->outcome != OUTCOME_DONE));
    EXPECT(!has_error || !result->module.size);
    return result;
}

void check_answer(Span id, Answer answer)
{
    Buffer reply = {0};
    rpc_begin_reply(&reply, id);
    answer_print(&reply, &answer);
    buffer_append_text(&reply, "}");
    JsonFault fault;
    EXPECT(json_check(buffer_span(&reply), &fault));
    EXPECT(!memchr(reply.data, '\n', reply.size));

    Answer read;
    Problem problem;
    EXPECT(answer_read(buffer_span(&reply), &read, &problem));
    EXPECT(read.code == answer.code && spans_equal(read.module, answer.module));

    /* The decoder loses nothing that the encoder writes. */
    Buffer again = {0};
    rpc_begin_reply(&again, id);
    answer_print(&again, &read);
    buffer_append_text(&again, "}");
    EXPECT(spans_equal(buffer_span(&again), buffer_span(&reply)));
    answer_free(&read);
    answer_free(&answer);
    buffer_free(&again);
    buffer_free(&reply);
}
