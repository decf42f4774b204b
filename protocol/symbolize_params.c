#include "protocol/symbolize_params.h"

#include "base/allocate.h"
#include "protocol/answer/operations.h"

#include <stdlib.h>

static bool read_place(Span location, Place *place)
{
    Span key;
    Span value;
    JsonCursor members = json_enter(location);
    size_t number = 0;
    if (json_type(location) != JSON_OBJECT || !json_next_member(&members, &key, &value) ||
        !span_to_size(value, &number) || number > UINT32_MAX)
        return false;
    for (PlaceKind kind = PLACE_ID; kind <= PLACE_WORD_OFFSET; kind++) {
        if (json_string_equals(key, place_kind_name(kind))) {
            *place = (Place){kind, (uint32_t)number};
            return !json_next_member(&members, &key, &value);
        }
    }
    return false;
}

static bool read_places(Span locations, Place *places, Problem *problem)
{
    Span location;
    for (JsonCursor elements = json_enter(locations); json_next_element(&elements, &location);) {
        if (!read_place(location, places++))
            return refuse(problem,
                          "a location is an object with one of \"id\", \"instructionIndex\" and \"wordOffset\", a "
                          "whole number below 2^32; not %.*s",
                          json_quoted_length(location), location.data);
    }
    return true;
}

static bool read_names(Span value, ShippedNames *names, Problem *problem)
{
    if (json_type(value) == JSON_BOOLEAN)
        *names = span_equals(value, "true") ? NAMES_KEPT : NAMES_STRIPPED;
    else if (json_type(value) != JSON_ABSENT && json_type(value) != JSON_NULL)
        return refuse(problem, "\"keepNames\" must be true or false");
    return true;
}

Answer symbolize_params_to_answer(Optimizer *optimizer, Span params, Buffer *module)
{
    Span locations = json_member(params, "locations");
    if (json_type(locations) != JSON_ARRAY)
        return answer_error(RPC_INVALID_PARAMS, "\"locations\" must be an array");
    size_t count = json_length(locations);
    if (count > MAX_LOCATIONS)
        return answer_limit_passed("there are too many locations", "maxLocations", MAX_LOCATIONS);

    Place *places = allocate((count + 1) * sizeof *places);
    SymbolQuery query = {.places = places, .place_count = count};
    Problem problem;
    Answer answer;
    if (read_places(locations, places, &problem) &&
        read_names(json_member(params, "keepNames"), &query.names, &problem) &&
        json_read_base64(json_member(params, "module"), "module", module, &problem))
        answer = symbolize_to_answer(optimizer, buffer_span(module), &query);
    else
        answer = module->failed ? answer_out_of_memory() : answer_error(RPC_INVALID_PARAMS, "%s", problem.text);
    free(places);
    return answer;
}
