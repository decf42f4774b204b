#include "clients/symbols/symbolize.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "clients/symbols/symbolize_arguments.h"
#include "clients/symbols/twins.h"
#include "protocol/optimize_answer.h"
#include "protocol/symbolize.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_HASH = 8,
};

typedef struct Search {
    const SymbolizeArguments *arguments;
    Optimizer *optimizer;
    char code_hash[HASH_TEXT_SIZE]; /* or its start */
    SymbolQuery query;
    Buffer shipped;
    Buffer twin;
    size_t match_count;
    ExitStatus status;
} Search;

static void fail(Search *search, ExitStatus status)
{
    if (status > search->status)
        search->status = status;
}

static void report_error(Search *search, const char *path, Answer error)
{
    Buffer text = {0};
    describe_diagnostics(&text, &(Job){.input = path}, &error);
    file_write_all(STANDARD_ERROR, buffer_span(&text));
    buffer_free(&text);
    fail(search, error.code == RPC_FILE_ERROR ? STATUS_USAGE_OR_IO : STATUS_REJECTED);
    answer_free(&error);
}

static bool read_contents(Search *search, const char *path, Buffer *contents)
{
    int status = read_file(path, contents);
    if (status < 0)
        report_error(search, path, answer_error(RPC_FILE_ERROR, "cannot read it: %s", uv_strerror(status)));
    return status == 0;
}

static bool identify_module(Search *search, const char *path)
{
    if (!read_contents(search, path, &search->shipped))
        return false;
    search->query.shipped = buffer_span(&search->shipped);
    const Result *result = optimizer_identify(search->optimizer, search->query.shipped);
    if (optimizer_code_hash(search->optimizer, search->code_hash))
        return true;
    report_error(search, path, failure_to_answer(result));
    return false;
}

static bool identify(Search *search, const char *shipped)
{
    size_t length = strlen(shipped);
    bool is_hash = length >= SHORTEST_HASH && length < HASH_TEXT_SIZE &&
                   strspn(shipped, "0123456789abcdefABCDEF") == length && !path_exists(shipped);
    if (!is_hash)
        return identify_module(search, shipped);
    for (size_t i = 0; i < length; i++)
        search->code_hash[i] = (char)tolower((unsigned char)shipped[i]);
    return true;
}

static void print_match(Search *search, const char *path, cJSON *result)
{
    Buffer text = {0};
    json_add_text(result, "twin", path);
    if (search->arguments->json) {
        append_json(&text, result);
        buffer_append_text(&text, "\n");
    } else {
        describe_symbols(&text, result);
    }
    int status = text.failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(&text));
    buffer_free(&text);
    if (status < 0) {
        print_error("cannot write to stdout: %s", uv_strerror(status));
        fail(search, STATUS_USAGE_OR_IO);
    }
    const cJSON *symbol = NULL;
    cJSON_ArrayForEach(symbol, cJSON_GetObjectItemCaseSensitive(result, "results"))
    {
        if (cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(symbol, "opcode")))
            fail(search, STATUS_REJECTED);
    }
}

static void try_twin(Search *search, const char *path)
{
    if (twin_name_rules_out(path_last_part(path), search->code_hash) || !read_contents(search, path, &search->twin) ||
        !twin_mentions(buffer_span(&search->twin), search->code_hash))
        return;
    Answer answer = symbolize_to_answer(search->optimizer, buffer_span(&search->twin), &search->query);
    if (answer.code != RPC_OK) {
        report_error(search, path, answer);
        return;
    }
    const char *hash = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(answer.body, "codeHash"));
    if (span_starts_with(span_of(hash), search->code_hash)) {
        search->match_count++;
        print_match(search, path, answer.body);
    }
    answer_free(&answer);
}

static void try_twins(Search *search, const char *folder)
{
    StringList names = {0};
    Problem problem;
    bool readable = find_files(folder, NULL, is_twin_name, &names, &problem);
    for (size_t i = 0; readable && i < names.count; i++) {
        char *path = path_join(folder, names.strings[i]);
        try_twin(search, path);
        free(path);
    }
    string_list_free(&names);
    if (!readable) {
        print_error("%s", problem.text);
        fail(search, STATUS_USAGE_OR_IO);
    } else if (search->match_count == 0) {
        print_error("no debug twin (*.dbg.spv) under %s has the codeHash %s", folder, search->code_hash);
        fail(search, STATUS_REJECTED);
    }
}

static int symbolize(const CommandLine *line)
{
    const SymbolizeArguments *arguments = line->arguments;
    Search search = {.arguments = arguments,
                     .optimizer = optimizer_create(0),
                     .query = {.places = arguments->places, .place_count = arguments->place_count}};
    if (!search.optimizer)
        report_error(&search, arguments->shipped, answer_out_of_memory());
    else if (identify(&search, arguments->shipped))
        try_twins(&search, arguments->symbols);
    optimizer_destroy(search.optimizer);
    buffer_free(&search.shipped);
    buffer_free(&search.twin);
    return (int)search.status;
}

const Command symbolize_command = {
    .name = "symbolize",
    .summary = "Find the source of instructions in a shipped module",
    .usage = "SHIPPED|HASH --symbols=DIR [--json] LOCATION...",
    .description =
        "Finds the debug twins of a shipped module, or of its codeHash, and prints the source of each LOCATION:\n"
        "%ID, index:INSTRUCTION or offset:WORD.",
    .flags = symbolize_flags,
    .size = sizeof(SymbolizeArguments),
    .takes_operands = true,
    .check = symbolize_arguments_check,
    .run = symbolize,
    .release = symbolize_arguments_free,
};
