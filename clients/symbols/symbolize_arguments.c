#include "clients/symbols/symbolize_arguments.h"

#include "base/allocate.h"
#include "base/command_line.h"
#include "protocol/symbolize.h"

#include <stdlib.h>
#include <string.h>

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

static bool read_argument(SymbolizeArguments *arguments, CommandLine *line, Problem *problem)
{
    if (command_line_has(line, "--symbols")) {
        return arguments->symbols ? refuse(problem, "--symbols is given twice")
                                  : command_line_text(line, "--symbols", &arguments->symbols, problem);
    }
    if (command_line_is(line, "--json"))
        arguments->json = true;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        arguments->wants_help = true;
    else if (line->current[0] == '-' && line->current[1])
        return refuse(problem, "symbolize has no option '%s'; see spvopt --help", line->current);
    else if (!arguments->shipped)
        arguments->shipped = line->current;
    else if (!parse_place(line->current, &arguments->places[arguments->place_count++]))
        return refuse(problem, "'%s' is not a location: write %%N or id:N, index:N, or offset:N", line->current);
    return true;
}

bool symbolize_arguments_read(SymbolizeArguments *arguments, int argc, char **argv, Problem *problem)
{
    *arguments = (SymbolizeArguments){.places = allocate((size_t)argc * sizeof(Place))};
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_argument(arguments, &line, problem))
            return false;
    }
    if (arguments->wants_help)
        return true;
    if (!arguments->shipped)
        return refuse(problem, "symbolize needs the shipped module or its codeHash; see spvopt --help");
    return (arguments->symbols && *arguments->symbols) ||
           refuse(problem, "symbolize needs --symbols=DIR, the folder that holds the debug twins");
}
