#include "protocol/symbolize.h"

#include "base/allocate.h"
#include "protocol/optimize_answer.h"

#include <stdlib.h>

static const char *const place_kind_names[] = {
    [PLACE_ID] = "id",
    [PLACE_INSTRUCTION_INDEX] = "instructionIndex",
    [PLACE_WORD_OFFSET] = "wordOffset",
};

const char *place_kind_name(PlaceKind kind)
{
    return place_kind_names[kind];
}

static void add_text_or_null(cJSON *object, const char *name, const char *text)
{
    if (text)
        json_add_text(object, name, text);
    else
        cJSON_AddNullToObject(object, name);
}

static cJSON *symbol_to_json(Place place, const Symbol *symbol)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, place_kind_name(place.kind), place.number);
    add_text_or_null(object, "opcode", symbol->opcode);
    cJSON *frames = cJSON_AddArrayToObject(object, "frames");
    for (uint32_t i = 0; i < symbol->frames.count; i++) {
        const Frame *frame = &symbol->frames.items[i];
        cJSON *item = cJSON_CreateObject();
        add_text_or_null(item, "function", frame->function);
        add_text_or_null(item, "file", frame->file);
        cJSON_AddNumberToObject(item, "line", frame->line);
        cJSON_AddNumberToObject(item, "column", frame->column);
        cJSON_AddItemToArray(frames, item);
    }
    return object;
}

Answer symbolize_to_answer(Optimizer *optimizer, Span twin, const SymbolQuery *query)
{
    const Result *result = optimizer_symbolize(optimizer, twin, query);
    if (result->outcome != OUTCOME_DONE)
        return failure_to_answer(result);
    char hash[HASH_TEXT_SIZE];
    if (!optimizer_code_hash(optimizer, hash))
        return answer_out_of_memory();

    Answer answer = answer_result(cJSON_CreateObject());
    cJSON *results = cJSON_AddArrayToObject(answer.body, "results");
    for (size_t i = 0; i < query->place_count; i++)
        cJSON_AddItemToArray(results, symbol_to_json(query->places[i], &result->symbols[i]));
    cJSON_AddStringToObject(answer.body, "codeHash", hash);
    cJSON_AddStringToObject(answer.body, "buildId", optimizer_build_id());
    return answer;
}

static bool read_place(Span location, Place *place)
{
    Span key;
    Span value;
    JsonCursor members = json_enter(location);
    size_t number = 0;
    if (json_type(location) != JSON_OBJECT || !json_next_member(&members, &key, &value) ||
        !span_to_size(value, &number) || number > UINT32_MAX)
        return false;
    for (size_t kind = 0; kind < COUNT_OF(place_kind_names); kind++) {
        if (json_string_equals(key, place_kind_names[kind])) {
            *place = (Place){(PlaceKind)kind, (uint32_t)number};
            return !json_next_member(&members, &key, &value);
        }
    }
    return false;
}

static size_t count_elements(Span array)
{
    size_t count = 0;
    Span element;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &element);)
        count++;
    return count;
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
    size_t count = count_elements(locations);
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
