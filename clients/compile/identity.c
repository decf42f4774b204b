#include "clients/compile/identity.h"

#include "base/allocate.h"
#include "base/io/file_stamp.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/compile/command.h"
#include "clients/compile/program_run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_DIGITS = HASH_TEXT_SIZE - 1,
};

/* A memo is the file's hash, and then a hash of that and the file's stamp. So a damaged one is merely out of date. */
static void seal_memo(Span hash, const FileStamp *stamp, Buffer *memo)
{
    char *sealed = format_string("%.*s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRId64, (int)hash.size, hash.data,
                                 stamp->device, stamp->inode, stamp->size, stamp->changed_ns);
    char seal[HASH_TEXT_SIZE];
    sha256_hex(span_of(sealed), seal);
    buffer_clear(memo);
    buffer_printf(memo, "%.*s %s\n", (int)hash.size, hash.data, seal);
    free(sealed);
}

static bool recall(const char *memo_path, const FileStamp *stamp, Buffer *hashes)
{
    Buffer stored = {0};
    Buffer expected = {0};
    bool is_valid = read_file_within(memo_path, 4 * (size_t)HASH_TEXT_SIZE, &stored) == 0 && stored.size > HASH_DIGITS;
    if (is_valid)
        seal_memo((Span){stored.data, HASH_DIGITS}, stamp, &expected);
    is_valid = is_valid && spans_equal(buffer_span(&stored), buffer_span(&expected));
    if (is_valid)
        buffer_append(hashes, (Span){stored.data, HASH_DIGITS});
    buffer_free(&stored);
    buffer_free(&expected);
    return is_valid;
}

static bool add_file_hash(const char *path, const char *memo_folder, Buffer *hashes)
{
    char hash[HASH_TEXT_SIZE];
    sha256_hex(span_of(path), hash);
    char *memo_path = memo_folder ? path_join(memo_folder, hash) : NULL;
    FileStamp stamp = file_stamp(path);
    int status = 0;
    if (!memo_path || !recall(memo_path, &stamp, hashes)) {
        Buffer contents = {0};
        status = read_file(path, &contents);
        sha256_hex(buffer_span(&contents), hash);
        buffer_append_text(hashes, hash);
        seal_memo(span_of(hash), &stamp, &contents);
        if (status == 0 && memo_path && !stamp.is_racy)
            write_file_and_folders(memo_path, buffer_span(&contents), (Audience){.readers = READERS_EVERYONE});
        buffer_free(&contents);
    }
    free(memo_path);
    return status == 0;
}

static bool add_installation(const Installation *installation, const char *memo_folder, Buffer *hashes)
{
    bool is_read = add_file_hash(installation->program, memo_folder, hashes);
    for (size_t i = 0; is_read && i < installation->libraries.count; i++)
        is_read = add_file_hash(installation->libraries.strings[i], memo_folder, hashes);
    return is_read;
}

/* In "python3 compile.py {input} {output}", the script is the compiler. */
static bool add_template(const StringList *words, const char *memo_folder, Buffer *hashes)
{
    bool is_read = true;
    for (size_t i = 1; is_read && i < words->count; i++) {
        const char *word = words->strings[i];
        buffer_append(hashes, (Span){word, strlen(word) + 1});
        if (!path_is_stdin(word) && path_exists(word) && !path_is_folder(word) && !path_is_special(word))
            is_read = add_file_hash(word, memo_folder, hashes);
    }
    return is_read;
}

typedef struct VersionQuery {
    Buffer *answer;
    ProgramRun *run;
    uv_timer_t time_limit;
    bool is_answered;
} VersionQuery;

static void on_version(void *context, const ProgramExit *ended)
{
    VersionQuery *query = context;
    query->is_answered = !ended->problem && !ended->signal_number;
    buffer_append(query->answer, ended->log);
    uv_close((uv_handle_t *)&query->time_limit, NULL);
}

static void on_silence(uv_timer_t *time_limit)
{
    program_run_kill(((VersionQuery *)time_limit->data)->run);
}

/* A version manager's script stays the same when the compiler behind it changes. */
static bool add_version(const Compiler *compiler, CompilerKind kind, char *script, Buffer *hashes)
{
    Problem problem;
    uv_loop_t loop;
    char *folder = make_scratch_folder(&problem);
    VersionQuery query = {.answer = hashes, .time_limit.data = &query};
    if (folder && uv_loop_init(&loop) == 0) {
        char *words[] = {script, kind == COMPILER_SLANG ? "-version" : "--version", NULL};
        uv_timer_init(&loop, &query.time_limit);
        uv_timer_start(&query.time_limit, on_silence, compiler->timeout_ms, 0);
        query.run = program_run_start(&loop, words, folder, on_version, &query);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }
    if (folder)
        remove_tree(folder);
    free(folder);
    return query.is_answered;
}

bool compiler_identify(CompilerIdentity *identity, const Compiler *compiler, const char *language,
                       const char *memo_folder)
{
    *identity = (CompilerIdentity){.name = compiler_program(compiler, language)};
    installation_update(&identity->installation, identity->name);
    char *program = identity->installation.program;
    if (!program)
        return false;
    CompilerKind kind = compiler_kind(compiler, language);
    bool is_template = kind == COMPILER_TEMPLATE;
    identity->is_opaque = is_template || is_script(program);
    Buffer hashes = {0};
    buffer_append_text(&hashes, is_template ? "" : compiler_arguments(kind));
    bool is_read = add_installation(&identity->installation, memo_folder, &hashes) &&
                   (is_template ? add_template(&compiler->words, memo_folder, &hashes)
                                : !identity->is_opaque || add_version(compiler, kind, (char *)identity->name, &hashes));
    if (hashes.failed)
        out_of_memory();
    sha256_hex(buffer_span(&hashes), identity->hash);
    buffer_free(&hashes);
    return is_read;
}

void compiler_identity_free(CompilerIdentity *identity)
{
    installation_free(&identity->installation);
}

bool compiler_identity_is_current(const CompilerIdentity *identity)
{
    return !installation_has_changed(&identity->installation, identity->name);
}
