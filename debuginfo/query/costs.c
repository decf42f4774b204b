/* A debugger must not stop on a line whose code was hoisted, so that code has no line in the output. But the line is
 * still what the author would change to be rid of it. What never had a line takes after its neighbours. */
#include "debuginfo/query/costs.h"

#include "debuginfo/model.h"
#include "debuginfo/query/declarations.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_names.h"

typedef struct Tally {
    VEC(LineCost) lines;
    Table places;
} Tally;

typedef struct Counter {
    DebugInfo *info;
    Arena *arena;
    Describer describer;
    IdMap declarations;
    VEC(const char *) files;
    Tally code;
    Tally misses;
    VEC(CallCost) calls;
    IdNumbers file_places; /* by the OpString that names the file; like all places here, one more than an index */
    uint32_t *call_places; /* by InlinedCall.index */
    VEC(const Site *) chain;
    uint32_t root; /* the call that stands for the function being counted */
} Counter;

static SourceLine source_line(Counter *counter, const Source *source, uint32_t line)
{
    if (!source || !line)
        return (SourceLine){0};
    if (!number_get(&counter->file_places, source->file)) {
        vec_push(counter->arena, counter->files, source->file->text);
        number_set(counter->arena, &counter->file_places, source->file, counter->files.count);
    }
    return (SourceLine){number_get(&counter->file_places, source->file) - 1, line};
}

static LineCost *line_cost(Arena *arena, Tally *tally, SourceLine line)
{
    Probe probe = table_probe(hash_mix(hash_mix(0, line.file), line.line));
    for (uint32_t place; (place = table_next(&tally->places, &probe));) {
        LineCost *cost = &tally->lines.items[place - 1];
        if (cost->place.file == line.file && cost->place.line == line.line)
            return cost;
    }
    vec_push(arena, tally->lines, (LineCost){.place = line});
    table_add(arena, &tally->places, probe.hash, tally->lines.count);
    return &vec_last(tally->lines);
}

/* Where the function around `site` begins, in the same inlined copy. */
static Location head_of(Site *site)
{
    const DebugNode *function = site->scope->function->node;
    uint32_t line = function->op == DEBUG_FUNCTION ? node_number(function, OPERAND_LINE) : 0;
    return (Location){.source = line ? scope_source(site->scope->function) : NULL, .line = line, .site = site};
}

/* Adds the calls that lead to `site`, outermost first, and returns the innermost. */
static CallCost *call_cost(Counter *counter, const Site *site)
{
    for (; site && site->call && !counter->call_places[site->call->index]; site = site->call->caller)
        vec_push(counter->arena, counter->chain, site);
    uint32_t index = site && site->call ? counter->call_places[site->call->index] - 1 : counter->root;
    while (counter->chain.count) {
        site = vec_pop(counter->chain);
        const Scope *caller = site->call->caller->scope;
        Location head = head_of((Site *)site);
        CallCost call = {index, debug_function_name(counter->arena, site->scope),
                         source_line(counter, head.source, head.line), .instructions = 0};
        if (debug_names_wrapper(debug_function_name(counter->arena, caller))) {
            counter->calls.items[index].definition = call.definition;
        } else {
            call.call = source_line(counter, scope_source(caller), site->call->line);
            index = counter->calls.count;
            vec_push(counter->arena, counter->calls, call);
        }
        counter->call_places[site->call->index] = index + 1;
    }
    return &counter->calls.items[index];
}

static void charge(Counter *counter, Location location, bool is_hoisted)
{
    CallCost *call = call_cost(counter, location.site);
    call->instructions++;
    SourceLine line = source_line(counter, location.source, location.line);
    if (!line.line)
        return;
    /* Some compilers do not say where a function begins. */
    if (!call->definition.line)
        call->definition = line;
    LineCost *cost = line_cost(counter->arena, &counter->code, line);
    cost->instructions++;
    cost->hoisted += is_hoisted;
}

/* `neighbour` stands in for a line that the code never had, unless it is of another function. */
static Location origin_or(const Counter *counter, LocationId id, Location neighbour)
{
    Location location = *location_of(counter->info, debug_origin(counter->info, id));
    if (location.source)
        return location;
    if (!location.site || (neighbour.source && neighbour.site && neighbour.site->call == location.site->call))
        return neighbour;
    Location head = head_of(location.site);
    return head.source ? head : neighbour;
}

/* Hoisted code says nothing of the block that it is now in. */
static Location first_line(const Counter *counter, const Block *block, Location otherwise)
{
    for_each_inst(inst, block) {
        const Location *location = location_of(counter->info, inst->location);
        if (location->source)
            return *location;
    }
    const Inst *last = terminator(block);
    return location_of(counter->info, last->location)->is_hoisted ? otherwise
                                                                  : origin_or(counter, last->location, otherwise);
}

/* A label and its phis take after the code that they lead to. Returns the terminator's line. */
static Location charge_block(Counter *counter, const Block *block, Location above)
{
    Location current = first_line(counter, block, above);
    charge(counter, current, false);
    for_each_phi(phi, block)
        charge(counter, current, false);
    for_each_inst(inst, block) {
        bool is_hoisted = location_of(counter->info, inst->location)->is_hoisted;
        Location location = origin_or(counter, inst->location, current);
        charge(counter, location, is_hoisted);
        if (!is_hoisted)
            current = location;
    }
    if (block->merge_inst)
        charge(counter, current, false);
    return current;
}

static void charge_variable(Counter *counter, const Inst *variable, Location head)
{
    const Declaration *declaration = map_get(&counter->declarations, debug_whole_variable(counter->info, variable));
    LocationId used_at = variable->uses ? variable->uses->user->location : 0;
    charge(counter, origin_or(counter, declaration ? declaration->location : used_at, head), false);
}

static void charge_function(Counter *counter, const Function *function)
{
    DebugInfo *info = counter->info;
    Site *site = site_for(info, map_get(&info->definitions, &function->def), NULL);
    Location head = site ? head_of(site) : *location_of(info, function->def.location);
    if (!head.source && function->blocks.count)
        head = first_line(counter, entry_block(function), head);
    counter->root = counter->calls.count;
    vec_push(counter->arena, counter->calls,
             (CallCost){.caller = NO_CALLER, .function = describe_name(&counter->describer, &function->def)});
    charge(counter, head, false); /* OpFunction */
    charge(counter, head, false); /* OpFunctionEnd */
    for_each_in_list(parameter, function->parameters)
        charge(counter, head, false);
    for_each_variable(variable, function)
        charge_variable(counter, variable, head);

    Location *exits = NEW_ARRAY(counter->arena, Location, function->blocks.count);
    for_each_block(block, function) {
        const Block *above = block->reachable ? block->idom : block->merge_of ? block->merge_of : block->continue_of;
        exits[block->index] = charge_block(counter, block, above && block->index ? exits[above->index] : head);
    }
}

Costs debug_costs(DebugInfo *info, Misses misses)
{
    Counter counter = {.info = info,
                       .arena = info->arena,
                       .describer = {.info = info},
                       .declarations = debug_declarations(info, (Declarations){0}),
                       .call_places = NEW_ARRAY(info->arena, uint32_t, info->call_count)};
    for_each_function(function, info->module)
        charge_function(&counter, function);
    for (uint32_t i = 0; i < misses.count; i++) {
        const Location *location = location_of(info, misses.items[i].location);
        SourceLine line = source_line(&counter, location->source, location->line);
        if (line.line)
            line_cost(info->arena, &counter.misses, line)->instructions += misses.items[i].instructions;
    }
    return (Costs){counter.files.items, counter.code.lines.items, counter.calls.items, counter.misses.lines.items,
                   counter.files.count, counter.code.lines.count, counter.calls.count, counter.misses.lines.count};
}
