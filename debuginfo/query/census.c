/* Walks the code in binary order, and reads the records as RenderDoc does: a variable shows its last entry above. */
#include "debuginfo/query/census.h"

#include "debuginfo/model.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_names.h"

enum {
    /* Variables times lines is quadratic, so following them stops after this many steps. */
    MOST_VARIABLE_STEPS = 1 << 22,
};

/* What the entries so far say about a variable. */
typedef struct Watch {
    uint32_t place; /* one more than its index in the census */
    const Source *source;
    uint64_t shown_leaves;
} Watch;

typedef struct Entry {
    const DebugRecord *record;
    bool shows_value;
} Entry;

typedef struct Counter {
    DebugInfo *info;
    Arena *arena;
    Describer describer;
    Census census;
    IdNumbers file_places; /* by the OpString that names the file; like all places here, one more than an index */
    Table line_places;
    uint32_t *call_places; /* by InlinedCall.index */
    VEC(const Site *) chain;
    Watch *watches; /* by DebugNode.index */
    Table entry_places;
    VEC(Entry) entries; /* the last for each part of each variable */
    uint32_t steps;
} Counter;

static uint32_t file_index(Counter *counter, Source *source)
{
    uint32_t place = number_get(&counter->file_places, source->file);
    if (place)
        return place - 1;
    CensusFile file = {.name = source->file->text};
    for (uint32_t line = 1;; line++) {
        LocationId location = location_add(counter->info, (Location){.source = source, .line = line});
        const char *text = describe_source_line(&counter->describer, location);
        if (!text && (line == 1 || line > source->line_lengths.count))
            break;
        vec_push(counter->arena, file.text, text);
    }
    vec_push(counter->arena, counter->census.files, file);
    number_set(counter->arena, &counter->file_places, source->file, counter->census.files.count);
    return counter->census.files.count - 1;
}

static LineCount *line_count(Counter *counter, Source *source, uint32_t line)
{
    uint32_t index = file_index(counter, source);
    CensusFile *file = &counter->census.files.items[index];
    Probe probe = table_probe(hash_mix(hash_mix(0, index), line));
    /* A place that belongs to another file can only match by being right for this one too. */
    for (uint32_t place; (place = table_next(&counter->line_places, &probe));) {
        if (place <= file->counts.count && file->counts.items[place - 1].line == line)
            return &file->counts.items[place - 1];
    }
    vec_push(counter->arena, file->counts, (LineCount){line, 0});
    table_add(counter->arena, &counter->line_places, probe.hash, file->counts.count);
    return &vec_last(file->counts);
}

static const char *function_name(const Counter *counter, const Scope *scope)
{
    const DebugNode *function = scope->function->node;
    return function->op == DEBUG_FUNCTION ? debug_unmangle(counter->info->arena, node_text(function, OPERAND_NAME))
                                          : NULL;
}

static const char *function_file(const Scope *scope)
{
    const DebugNode *source = node_operand(scope->function->node, OPERAND_SOURCE);
    return source && source->op == DEBUG_SOURCE ? node_text(source, 0) : NULL;
}

/* Adds the calls that lead to `site`, outermost first, and returns the index of the innermost. */
static uint32_t call_index(Counter *counter, const Site *site, uint32_t root)
{
    if (!site)
        return root;
    for (; site->call && !counter->call_places[site->call->index]; site = site->call->caller)
        vec_push(counter->arena, counter->chain, site);
    uint32_t index = site->call ? counter->call_places[site->call->index] - 1 : root;
    while (counter->chain.count) {
        site = vec_pop(counter->chain);
        if (debug_names_wrapper(function_name(counter, site->call->caller->scope)))
            continue;
        CensusCall call = {index, function_name(counter, site->scope), function_file(site->call->caller->scope),
                           site->call->line, 0};
        index = counter->census.calls.count;
        vec_push(counter->arena, counter->census.calls, call);
        counter->call_places[site->call->index] = index + 1;
    }
    return index;
}

static void list_variables(Counter *counter)
{
    for_each(DebugNode, node, counter->info->nodes) {
        if (node->op != DEBUG_LOCAL_VARIABLE || !node->variable || !node->variable->scope)
            continue;
        const DebugNode *declared_in = node_operand(node, OPERAND_SOURCE);
        const Source *source = declared_in && declared_in->op == DEBUG_SOURCE ? declared_in->source : NULL;
        vec_push(counter->arena, counter->census.variables,
                 (CensusVariable){.name = node_text(node, OPERAND_NAME),
                                  .function = function_name(counter, node->variable->scope),
                                  .file = source ? source->file->text : NULL,
                                  .line = node_number(node, OPERAND_LINE)});
        counter->watches[node->index] = (Watch){counter->census.variables.count, source, 0};
    }
}

static uint32_t leaves_at(const Counter *counter, const Variable *variable, IndexPath path)
{
    const Shape *shape = shape_of(counter->info, node_operand(variable->node, OPERAND_TYPE));
    for (uint32_t i = 0; i < path.depth && path.indexes[i] < shape->count; i++)
        shape = shape_part(shape, path.indexes[i]);
    return shape->leaves ? shape->leaves : 1;
}

static bool same_part(const DebugRecord *a, const DebugRecord *b)
{
    bool same = a->variable == b->variable && a->path.depth == b->path.depth;
    for (uint32_t i = 0; same && i < a->path.depth; i++)
        same = a->path.indexes[i] == b->path.indexes[i];
    return same;
}

static Entry *entry_for(Counter *counter, const DebugRecord *record)
{
    Probe probe =
        table_probe(hash_words(hash_mix(0, record->variable->node->index), record->path.indexes, record->path.depth));
    for (uint32_t place; (place = table_next(&counter->entry_places, &probe));) {
        if (same_part(counter->entries.items[place - 1].record, record))
            return &counter->entries.items[place - 1];
    }
    vec_push(counter->arena, counter->entries, (Entry){record, false});
    table_add(counter->arena, &counter->entry_places, probe.hash, counter->entries.count);
    return &vec_last(counter->entries);
}

static void read_record(Counter *counter, const DebugRecord *record)
{
    Watch *watch = record->variable ? &counter->watches[record->variable->node->index] : NULL;
    if (!watch || !watch->place)
        return;
    Entry *entry = entry_for(counter, record);
    uint32_t leaves = leaves_at(counter, record->variable, record->path);
    watch->shown_leaves -= entry->shows_value ? leaves : 0;
    entry->shows_value = record->value || record->pointer;
    watch->shown_leaves += entry->shows_value ? leaves : 0;
    counter->census.variables.items[watch->place - 1].has_value |= entry->shows_value;
}

static bool may_step(Counter *counter, uint32_t steps)
{
    counter->census.variables_are_cut |= steps > MOST_VARIABLE_STEPS - counter->steps;
    if (!counter->census.variables_are_cut)
        counter->steps += steps;
    return !counter->census.variables_are_cut;
}

static void mark_variable(Counter *counter, const Variable *variable, const Location *location)
{
    const Watch *watch = &counter->watches[variable->node->index];
    CensusVariable *row = watch->place ? &counter->census.variables.items[watch->place - 1] : NULL;
    /* On the line that declares it, a variable has no value to show yet. */
    if (!row || watch->source != location->source || location->line < row->line ||
        (location->line == row->line && !watch->shown_leaves))
        return;
    uint32_t offset = location->line - row->line;
    if (offset >= row->lines.count && !may_step(counter, offset - row->lines.count))
        return;
    while (row->lines.count <= offset)
        vec_push(counter->arena, row->lines, 0);
    if (watch->shown_leaves)
        row->lines.items[offset] |= LINE_SHOWS_VALUE;
    if (watch->shown_leaves < leaves_at(counter, variable, (IndexPath){0}))
        row->lines.items[offset] |= LINE_LACKS_VALUE;
}

static void mark_variables(Counter *counter, const Location *location)
{
    for (const Site *site = location->site; site && may_step(counter, 1 + site->scope->variables.count);
         site = site->parent) {
        for_each(Variable, variable, site->scope->variables)
            mark_variable(counter, variable, location);
    }
}

static void count(Counter *counter, uint32_t op, Location location, uint32_t root)
{
    counter->census.opcodes[op]++;
    uint32_t call = call_index(counter, location.site, root);
    counter->census.calls.items[call].instructions++;
    if (location.source && location.line)
        line_count(counter, location.source, location.line)->instructions++;
}

/* No line can stand before a label or a phi, so these take after the code that they lead to. */
static void count_block(Counter *counter, const Block *block, uint32_t root)
{
    const DebugInfo *info = counter->info;
    Location first = *location_of(info, block->body.first->location);
    count(counter, SpvOpLabel, first, root);
    for_each_phi(phi, block)
        count(counter, phi->op, first, root);
    Location last = {0};
    for_each_inst(inst, block) {
        Location location = *location_of(info, inst->location);
        for_each_record(record, inst)
            read_record(counter, record);
        if (location.source && (inst->records || location.site != last.site || !same_line(&location, &last)))
            mark_variables(counter, &location);
        count(counter, inst->op, location, root);
        last = location;
    }
    if (block->merge_inst)
        count(counter, block->merge_inst->op, last, root);
}

static void count_function(Counter *counter, const Function *function)
{
    uint32_t root = counter->census.calls.count;
    const char *name = describe_name(&counter->describer, &function->def);
    vec_push(counter->arena, counter->census.calls, (CensusCall){.caller = NO_CALLER, .function = name});
    count(counter, SpvOpFunction, (Location){0}, root);
    count(counter, SpvOpFunctionEnd, (Location){0}, root);
    for_each_in_list(parameter, function->parameters)
        count(counter, parameter->op, (Location){0}, root);
    for_each_variable(variable, function)
        count(counter, variable->op, (Location){0}, root);
    for_each_block(block, function)
        count_block(counter, block, root);
}

Census debug_census(DebugInfo *info)
{
    Arena *arena = info->arena;
    Counter counter = {.info = info,
                       .arena = arena,
                       .describer = {.info = info},
                       .census.opcodes = NEW_ARRAY(arena, uint32_t, OPCODE_LIMIT),
                       .call_places = NEW_ARRAY(arena, uint32_t, info->call_count),
                       .watches = NEW_ARRAY(arena, Watch, info->nodes.count)};
    list_variables(&counter);
    for_each_function(function, info->module)
        count_function(&counter, function);
    return counter.census;
}
