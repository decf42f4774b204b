#include "clients/compile/identity.h"

#include "base/allocate.h"
#include "base/io/file_stamp.h"
#include "base/io/files.h"
#include "clients/compile/command.h"
#include "clients/warm/installation.h"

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

static bool add_file_hash(const char *path, const char *memo_folder, Buffer *hashes, Problem *problem)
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
    return status == 0 || refuse(problem, "cannot read %s: %s", path, uv_strerror(status));
}

static bool add_installation(const Installation *installation, const char *memo_folder, Buffer *hashes,
                             Problem *problem)
{
    bool is_read = add_file_hash(installation->program, memo_folder, hashes, problem);
    for (size_t i = 0; is_read && i < installation->libraries.count; i++)
        is_read = add_file_hash(installation->libraries.strings[i], memo_folder, hashes, problem);
    return is_read;
}

/* In "python3 compile.py {input} {output}", the script is the compiler. */
static bool add_template(const StringList *words, const char *memo_folder, Buffer *hashes, Problem *problem)
{
    bool is_read = true;
    for (size_t i = 1; is_read && i < words->count; i++) {
        const char *word = words->strings[i];
        buffer_append(hashes, (Span){word, strlen(word) + 1});
        if (!path_is_stdin(word) && path_exists(word) && !path_is_folder(word) && !path_is_special(word))
            is_read = add_file_hash(word, memo_folder, hashes, problem);
    }
    return is_read;
}

bool compiler_identity(const Compiler *compiler, const char *language, const char *memo_folder,
                       char identity[HASH_TEXT_SIZE], Problem *problem)
{
    const char *name = compiler_program(compiler, language);
    Installation installation = {0};
    installation_update(&installation, name);
    if (!installation.program)
        return refuse(problem, "cannot find %s; install it, or name another compiler with --compiler", name);
    CompilerKind kind = compiler_kind(compiler, language);
    Buffer hashes = {0};
    buffer_append_text(&hashes, kind == COMPILER_TEMPLATE ? "" : compiler_arguments(kind));
    bool is_read = add_installation(&installation, memo_folder, &hashes, problem) &&
                   add_template(&compiler->words, memo_folder, &hashes, problem);
    if (hashes.failed)
        out_of_memory();
    sha256_hex(buffer_span(&hashes), identity);
    buffer_free(&hashes);
    installation_free(&installation);
    return is_read;
}
