/* `spvopt symbolize`: prints the source of some places in a module, by its own debug info or by its twins in a folder.
 * Given no module, it filters a log. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/utf8.h"
#include "clients/output/diagnostic_text.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "clients/symbols/candidates.h"
#include "clients/symbols/log_filter.h"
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
    const char *const *locations; /* ends with NULL */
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

static bool parse_instruction(const char *text, Quote *quote)
{
    Span trimmed = span_trim(span_of(text));
    return trimmed.size > 0 && quote_parse(trimmed, quote) == trimmed.size;
}

static bool check_log_arguments(const SymbolizeArguments *arguments, Problem *problem)
{
    if (!arguments->symbols || uv_guess_handle(STANDARD_INPUT) == UV_TTY)
        return refuse(problem,
                      "symbolize needs the shipped module or its codeHash, or --symbols=DIR and a log on stdin; "
                      "see spvopt symbolize --help");
    return !arguments->json || refuse(problem, "--json needs a module: a log passes through as text");
}

static bool symbolize_arguments_check(CommandLine *line, Problem *problem)
{
    SymbolizeArguments *arguments = line->arguments;
    arguments->shipped = line->operands[0];
    if (!arguments->shipped)
        return check_log_arguments(arguments, problem);
    arguments->locations = line->operands + 1;
    Place place;
    Quote quote;
    for (const char *const *text = arguments->locations; *text; text++) {
        if (!parse_place(*text, &place) && !parse_instruction(*text, &quote))
            return refuse(problem,
                          "'%s' is not a location: write %%N or id:N, index:N, offset:N, or an instruction such as "
                          "'OpStore %%36 %%33'",
                          *text);
    }
    return true;
}

typedef struct TwinSearch {
    const SymbolizeArguments *arguments;
    Optimizer *optimizer;
    char code_hash[HASH_TEXT_SIZE]; /* or its start */
    SymbolQuery query;
    Place *places; /* the query's */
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
    const Result *result = optimizer_identify(search->optimizer, search->query.shipped);
    if (optimizer_code_hash(search->optimizer, search->code_hash))
        return true;
    bool has_failed = result->outcome != OUTCOME_DONE;
    report_error(search, path, has_failed ? failure_to_answer(result, WITHOUT_EXTRAS) : answer_out_of_memory());
    return false;
}

static bool read_hash(TwinSearch *search, const char *shipped)
{
    size_t length = strlen(shipped);
    if (length < SHORTEST_HASH || length >= HASH_TEXT_SIZE || strspn(shipped, "0123456789abcdefABCDEF") != length ||
        path_exists(shipped))
        return false;
    for (size_t i = 0; i < length; i++)
        search->code_hash[i] = (char)tolower((unsigned char)shipped[i]);
    return true;
}

static void add_place(TwinSearch *search, Place place)
{
    search->places = reallocate(search->places, (search->query.place_count + 1) * sizeof place);
    search->places[search->query.place_count++] = place;
    search->query.places = search->places;
}

static bool add_match(void *context, const QuoteMatch *match)
{
    add_place(context, (Place){PLACE_INSTRUCTION_INDEX, match->index});
    return true;
}

/* An instruction's text stands for the index of each that it fits. */
static void add_quoted_places(TwinSearch *search, const char *path, const char *text)
{
    Quote quote;
    parse_instruction(text, &quote);
    size_t first = search->query.place_count;
    Span shipped = search->query.shipped;
    find_quote(shipped.data ? shipped : buffer_span(&search->twin),
               &(QuoteSearch){&quote, ANY_EXECUTION_MODEL, !shipped.data, add_match, search});
    size_t count = search->query.place_count - first;
    if (count > 1)
        print_line("spvopt: warning: '%s' is ambiguous: it fits %zu instructions of %s", text, count, path);
    if (count == 0) {
        print_error("'%s' is in no function of %s", text, path);
        raise_status(&search->status, STATUS_REJECTED);
    }
}

static void list_places(TwinSearch *search, const char *path)
{
    search->query.place_count = 0;
    for (const char *const *text = search->arguments->locations; *text; text++) {
        Place place;
        if (parse_place(*text, &place))
            add_place(search, place);
        else
            add_quoted_places(search, path, *text);
    }
}

static void append_symbol(Buffer *out, const OwnedSymbol *symbol)
{
    buffer_printf(out, "  %s %u: %s%s\n", place_kind_name(symbol->place.kind), symbol->place.number,
                  symbol->opcode ? symbol->opcode : "not in the module",
                  symbol->opcode && symbol->frames.count == 0 ? ", outside functions" : "");
    for (size_t i = 0; i < symbol->frames.count; i++) {
        const Annotation *frame = &symbol->frames.items[i];
        append_frame(out, i, (Frame){frame->function, frame->file, frame->line, frame->column});
    }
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

static void try_module(TwinSearch *search, const char *path, Span module)
{
    list_places(search, path);
    Answer answer = symbolize_to_answer(search->optimizer, module, &search->query);
    if (answer.code != RPC_OK) {
        report_error(search, path, answer);
        return;
    }
    if (search->query.is_unsplit || has_prefix(answer.code_hash, search->code_hash)) {
        search->match_count++;
        print_match(search, path, &answer);
    }
    answer_free(&answer);
}

static void try_twin(TwinSearch *search, const char *path)
{
    if (!twin_name_rules_out(path_last_part(path), search->code_hash) && read_contents(search, path, &search->twin) &&
        twin_mentions(buffer_span(&search->twin), search->code_hash))
        try_module(search, path, buffer_span(&search->twin));
}

static void try_twins(TwinSearch *search, const char *folder)
{
    if (!folder) {
        print_error("symbolize needs --symbols=DIR, the folder that holds the debug twins");
        raise_status(&search->status, STATUS_USAGE_OR_IO);
        return;
    }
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

static void search_for(TwinSearch *search, const char *shipped)
{
    if (read_hash(search, shipped)) {
        try_twins(search, search->arguments->symbols);
        return;
    }
    if (!read_contents(search, shipped, &search->shipped))
        return;
    search->query.shipped = buffer_span(&search->shipped);
    search->query.is_unsplit = optimizer_summarize_twin(search->query.shipped).content >= TWIN_LINES;
    if (search->query.is_unsplit)
        try_module(search, shipped, search->query.shipped);
    else if (identify_module(search, shipped))
        try_twins(search, search->arguments->symbols);
}

static int symbolize(const CommandLine *line)
{
    const SymbolizeArguments *arguments = line->arguments;
    if (!arguments->shipped)
        return (int)filter_log(arguments->symbols);
    TwinSearch search = {.arguments = arguments, .optimizer = optimizer_create(0)};
    if (search.optimizer)
        search_for(&search, arguments->shipped);
    else
        report_error(&search, arguments->shipped, answer_out_of_memory());
    free(search.places);
    optimizer_destroy(search.optimizer);
    buffer_free(&search.shipped);
    buffer_free(&search.twin);
    return (int)search.status;
}

const Command symbolize_command = {
    .name = "symbolize",
    .summary = "Find the source of instructions in a shipped module",
    .usage = "[--symbols=DIR] [--json] [MODULE|HASH LOCATION...]",
    .description = "Prints the source of each LOCATION: %ID, index:INSTRUCTION, offset:WORD, or an instruction's text. "
                   "It uses the\n"
                   "module's own debug info, or else its twins in DIR. Given no module, it copies a log from stdin to "
                   "stdout, and\n"
                   "adds the source to the validation layer's messages.",
    .flags = symbolize_flags,
    .size = sizeof(SymbolizeArguments),
    .takes_operands = true,
    .check = symbolize_arguments_check,
    .run = symbolize,
};
