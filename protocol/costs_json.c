#include "protocol/costs_json.h"

#include "protocol/json.h"
#include "protocol/json_writer.h"

static void write_place_members(Buffer *out, SourceLine place)
{
    json_write_count(out, "file", place.file);
    json_write_count(out, "line", place.line);
}

static void write_place(Buffer *out, const char *name, SourceLine place)
{
    if (!place.line)
        return;
    json_open_object(out, name);
    write_place_members(out, place);
    json_close_object(out);
}

static void write_lines(Buffer *out, const char *name, const LineCost *lines, uint32_t count)
{
    json_open_array(out, name);
    for (uint32_t i = 0; i < count; i++) {
        json_open_object(out, NULL);
        write_place_members(out, lines[i].place);
        json_write_count(out, "instructions", lines[i].instructions);
        if (lines[i].hoisted)
            json_write_count(out, "hoisted", lines[i].hoisted);
        json_close_object(out);
    }
    json_close_array(out);
}

static void write_call(Buffer *out, const CallCost *call)
{
    json_open_object(out, NULL);
    if (call->caller != NO_CALLER)
        json_write_count(out, "caller", call->caller);
    json_write_text(out, "function", call->function);
    write_place(out, "definedAt", call->definition);
    write_place(out, "calledAt", call->call);
    json_write_count(out, "instructions", call->instructions);
    json_close_object(out);
}

void json_write_costs(Buffer *out, const char *name, const Costs *costs)
{
    json_open_object(out, name);
    json_open_array(out, "files");
    for (uint32_t i = 0; i < costs->file_count; i++)
        json_write_text_or_null(out, NULL, costs->files[i]);
    json_close_array(out);
    write_lines(out, "lines", costs->lines, costs->line_count);
    write_lines(out, "misses", costs->misses, costs->miss_count);
    json_open_array(out, "calls");
    for (uint32_t i = 0; i < costs->call_count; i++)
        write_call(out, &costs->calls[i]);
    json_close_array(out);
    json_close_object(out);
}

static SourceLine read_place(Span object, const Costs *costs)
{
    SourceLine place = {json_count(json_member(object, "file"), UINT32_MAX),
                        json_count(json_member(object, "line"), 0)};
    return place.file < costs->file_count ? place : (SourceLine){0};
}

static void *allocate_elements(Span array, size_t size, MemoryRegion *memory)
{
    size_t count = json_length(array);
    return count > 0 ? region_allocate(memory, count, size) : NULL;
}

static void read_files(Span array, Costs *costs, MemoryRegion *memory)
{
    const char **files = allocate_elements(array, sizeof *files, memory);
    Span item;
    for (JsonCursor items = json_enter(array); files && json_next_element(&items, &item);) {
        const char *name = json_text(item, memory);
        files[costs->file_count++] = name ? name : "";
    }
    costs->files = files;
}

static const LineCost *read_lines(Span array, const Costs *costs, uint32_t *count, MemoryRegion *memory)
{
    LineCost *lines = allocate_elements(array, sizeof *lines, memory);
    Span item;
    for (JsonCursor items = json_enter(array); lines && json_next_element(&items, &item);) {
        LineCost line = {read_place(item, costs), json_count(json_member(item, "instructions"), 0),
                         json_count(json_member(item, "hoisted"), 0)};
        if (line.place.line)
            lines[(*count)++] = line;
    }
    return lines;
}

static void read_calls(Span array, Costs *costs, MemoryRegion *memory)
{
    CallCost *calls = allocate_elements(array, sizeof *calls, memory);
    Span item;
    for (JsonCursor items = json_enter(array); calls && json_next_element(&items, &item); costs->call_count++) {
        uint32_t caller = json_count(json_member(item, "caller"), NO_CALLER);
        calls[costs->call_count] = (CallCost){.caller = caller < costs->call_count ? caller : NO_CALLER,
                                              .function = json_text(json_member(item, "function"), memory),
                                              .definition = read_place(json_member(item, "definedAt"), costs),
                                              .call = read_place(json_member(item, "calledAt"), costs),
                                              .instructions = json_count(json_member(item, "instructions"), 0)};
    }
    costs->calls = calls;
}

Costs json_read_costs(Span object, MemoryRegion *memory)
{
    Costs costs = {0};
    read_files(json_member(object, "files"), &costs, memory);
    costs.lines = read_lines(json_member(object, "lines"), &costs, &costs.line_count, memory);
    costs.misses = read_lines(json_member(object, "misses"), &costs, &costs.miss_count, memory);
    read_calls(json_member(object, "calls"), &costs, memory);
    return costs;
}
