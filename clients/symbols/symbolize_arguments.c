#include "clients/symbols/symbolize_arguments.h"

#include "base/allocate.h"
#include "protocol/symbolize_params.h"

#include <stdlib.h>
#include <string.h>

const Flag symbolize_flags[] = {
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

bool symbolize_arguments_check(CommandLine *line, Problem *problem)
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

void symbolize_arguments_free(void *arguments)
{
    free(((SymbolizeArguments *)arguments)->places);
}
