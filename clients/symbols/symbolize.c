/* `spvopt symbolize`: finds the debug twins of a shipped module in a folder, and prints what each says of some places.
 */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/utf8.h"
#include "clients/output/diagnostic_text.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"
#include "protocol/answer/operations.h"
#include "protocol/answer_json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_HASH = 8,
};

typedef struct SymbolizeArguments {
    const char *shipped; /* a path or a hash */
    const char *symbols;
    Place *places;
    size_t place_count;
    bool json;
} SymbolizeArguments;

static const Flag symbolize_flags[] = {
    {.heading = "Symbolizing"},
    {"--symbols", "DIR", flag_text, offsetof(SymbolizeArguments, symbols), .once = true,
     .help = "The folder that holds the debug twins"},
    {"--json", NULL, flag_switch, offsetof(SymbolizeArguments, json), .help = "Print one JSON object for each twin"},
    {0},
};

static const char *const short_names[] = {
    [PLACE_ID] = "id",
    [PLACE_INSTRUCTION_INDEX] = "index",
    [PLACE_WORD_OFFSET] = "offset",
};

static bool read_number(const char *text, uint32_t *number)
{
    bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = is_hex ? text + 2 : text;
    if (!*digits || digits[strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    unsigned long long value = strtoull(digits, NULL, is_hex ? 16 : 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool parse_place(const char *text, Place *place)
{
    place->kind = PLACE_ID;
    if (*text == '%')
        return read_number(text + 1, &place->number);
    Span name = {text, strcspn(text, ":=")};
    for (size_t kind = 0; text[name.size] && kind < COUNT_OF(short_names); kind++) {
        place->kind = (PlaceKind)kind;
        if (span_equals(name, short_names[kind]) || span_equals(name, place_kind_name(place->kind)))
            return read_number(text + name.size + 1, &place->number);
    }
    return false;
}

static bool symbolize_arguments_check(CommandLine *line, Problem *problem)
{
    SymbolizeArguments *arguments = line->arguments;
    arguments->shipped = line->operands[0];
    if (!arguments->shipped)
        return refuse(problem, "symbolize needs the shipped module or its codeHash; see spvopt symbolize --help");
    arguments->places = allocate(line->operand_count * sizeof(Place));
    for (const char **text = line->operands + 1; *text; text++) {
        if (!parse_place(*text, &arguments->places[arguments->place_count++]))
            return refuse(problem, "'%s' is not a location: write %%N or id:N, index:N, or offset:N", *text);
    }
    return arguments->symbols ||
           refuse(problem, "symbolize needs --symbols=DIR, the folder that holds the debug twins");
}

static void symbolize_arguments_free(void *arguments)
{
    free(((SymbolizeArguments *)arguments)->places);
}

typedef struct TwinSearch {
    const SymbolizeArguments *arguments;
    Optimizer *optimizer;
    char code_hash[HASH_TEXT_SIZE]; /* or its start */
    SymbolQuery query;
    Buffer shipped;
    Buffer twin;
    size_t match_count;
    ExitStatus status;
} TwinSearch;

static void report_error(TwinSearch *search, const char *path, Answer error)
{
    Buffer text = {0};
    DiagnosticList list = {0};
    answer_take_diagnostics(&error, &list);
    for (size_t i = 0; !list.memory.failed && i < list.count; i++)
        append_diagnostic(&text, &(Style){0}, path, &list.items[i]);
    diagnostics_free(&list);
    file_write_all(STANDARD_ERROR, buffer_span(&text));
    buffer_free(&text);
    raise_status(&search->status, error.code == RPC_FILE_ERROR ? STATUS_USAGE_OR_IO : STATUS_REJECTED);
    answer_free(&error);
}

static bool read_contents(TwinSearch *search, const char *path, Buffer *contents)
{
    int status = read_file(path, contents);
    if (status < 0)
        report_error(search, path, answer_error(RPC_FILE_ERROR, "cannot read it: %s", uv_strerror(status)));
    return status == 0;
}

static bool identify_module(TwinSearch *search, const char *path)
{
    if (!read_contents(search, path, &search->shipped))
        return false;
    search->query.shipped = buffer_span(&search->shipped);
    const Result *result = optimizer_identify(search->optimizer, search->query.shipped);
    if (optimizer_code_hash(search->optimizer, search->code_hash))
        return true;
    bool has_failed = result->outcome != OUTCOME_DONE;
    report_error(search, path, has_failed ? failure_to_answer(result, WITHOUT_EXTRAS) : answer_out_of_memory());
    return false;
}

static bool identify(TwinSearch *search, const char *shipped)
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

static void append_frame(Buffer *out, const char *role, const Annotation *frame)
{
    Buffer line = {0};
    buffer_printf(&line, "    %s %s", role, frame->function ? frame->function : "??");
    if (frame->file)
        buffer_printf(&line, " at %s", frame->file);
    if (frame->file && frame->line)
        buffer_printf(&line, ":%u", frame->line);
    if (frame->file && frame->column)
        buffer_printf(&line, ":%u", frame->column);
    append_line(out, &line);
}

static void append_symbol(Buffer *out, const OwnedSymbol *symbol)
{
    buffer_printf(out, "  %s %u: %s%s\n", place_kind_name(symbol->place.kind), symbol->place.number,
                  symbol->opcode ? symbol->opcode : "not in the module",
                  symbol->opcode && symbol->frames.count == 0 ? ", outside functions" : "");
    for (size_t i = 0; i < symbol->frames.count; i++)
        append_frame(out, i == 0 ? "in" : "inlined into", &symbol->frames.items[i]);
}

static void print_match(TwinSearch *search, const char *path, const Answer *answer)
{
    Buffer text = {0};
    Buffer line = {0};
    if (search->arguments->json) {
        json_open_object(&line, NULL);
        json_write_result_members(&line, answer);
        json_write_text(&line, "twin", path);
        json_close_object(&line);
        append_json_line(&text, &line);
    } else {
        append_valid_utf8(&line, span_of(path));
        append_line(&text, &line);
    }
    for (size_t i = 0; i < answer->symbol_count; i++) {
        if (!search->arguments->json)
            append_symbol(&text, &answer->symbols[i]);
        if (!answer->symbols[i].opcode)
            raise_status(&search->status, STATUS_REJECTED);
    }
    if (!print_output(&text))
        raise_status(&search->status, STATUS_USAGE_OR_IO);
}

static void try_twin(TwinSearch *search, const char *path)
{
    if (twin_name_rules_out(path_last_part(path), search->code_hash) || !read_contents(search, path, &search->twin) ||
        !twin_mentions(buffer_span(&search->twin), search->code_hash))
        return;
    Answer answer = symbolize_to_answer(search->optimizer, buffer_span(&search->twin), &search->query);
    if (answer.code != RPC_OK) {
        report_error(search, path, answer);
        return;
    }
    if (has_prefix(answer.code_hash, search->code_hash)) {
        search->match_count++;
        print_match(search, path, &answer);
    }
    answer_free(&answer);
}

static void try_twins(TwinSearch *search, const char *folder)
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
        raise_status(&search->status, STATUS_USAGE_OR_IO);
    } else if (search->match_count == 0) {
        print_error("no debug twin (*.dbg.spv) under %s has the codeHash %s", folder, search->code_hash);
        raise_status(&search->status, STATUS_REJECTED);
    }
}

static int symbolize(const CommandLine *line)
{
    const SymbolizeArguments *arguments = line->arguments;
    TwinSearch search = {.arguments = arguments,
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
