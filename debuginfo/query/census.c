/* Walks the code in binary order, and reads the records as RenderDoc does: a variable shows its last entry above. */
#include "debuginfo/query/census.h"

#include "debuginfo/model.h"
#include "debuginfo/query/costs.h"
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
    IdNumbers listed_files; /* by the OpString that names the file */
    Watch *watches;         /* by DebugNode.index */
    Table entry_places;
    VEC(Entry) entries; /* the last for each part of each variable */
    uint32_t steps;
} Counter;

static void list_file(Counter *counter, Source *source)
{
    if (!source || number_get(&counter->listed_files, source->file))
        return;
    number_set(counter->arena, &counter->listed_files, source->file, 1);
    CensusFile file = {.name = source->file->text};
    for (uint32_t line = 1;; line++) {
        LocationId location = location_add(counter->info, (Location){.source = source, .line = line});
        const char *text = describe_source_line(&counter->describer, location);
        if (!text && (line == 1 || line > source->line_lengths.count))
            break;
        vec_push(counter->arena, file.text, text);
    }
    vec_push(counter->arena, counter->census.files, file);
}

static void list_variable(Counter *counter, const DebugNode *node)
{
    const Scope *function = node->variable->scope->function;
    const DebugNode *declared_in = node_operand(node, OPERAND_SOURCE);
    const Source *source = declared_in && declared_in->op == DEBUG_SOURCE ? declared_in->source : NULL;
    uint32_t line = node_number(node, OPERAND_LINE);
    uint32_t head = function->node->op == DEBUG_FUNCTION ? node_number(function->node, OPERAND_LINE) : 0;
    /* A global that became local is declared outside each function that shows it. */
    bool is_global = node_number(node, OPERAND_LOCAL_FLAGS) & FLAG_ARTIFICIAL && head &&
                     (source != scope_source(function) || line < head);
    if (is_global) {
        source = scope_source(function);
        line = head;
    }
    vec_push(counter->arena, counter->census.variables,
             (CensusVariable){.name = node_text(node, OPERAND_NAME),
                              .function = debug_function_name(counter->arena, function),
                              .file = source ? source->file->text : NULL,
                              .line = line,
                              .is_global = is_global});
    counter->watches[node->index] = (Watch){counter->census.variables.count, source, 0};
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

static void count_list(Counter *counter, InstList list)
{
    for_each_in_list(inst, list)
        counter->census.opcodes[inst->op]++;
}

static void count_block(Counter *counter, const Block *block)
{
    counter->census.opcodes[SpvOpLabel]++;
    count_list(counter, block->phis);
    count_list(counter, block->body);
    if (block->merge_inst)
        counter->census.opcodes[block->merge_inst->op]++;
    Location last = {0};
    for_each_inst(inst, block) {
        Location location = *location_of(counter->info, inst->location);
        list_file(counter, location.source);
        for_each_record(record, inst)
            read_record(counter, record);
        if (location.source && (inst->records || location.site != last.site || !same_line(&location, &last)))
            mark_variables(counter, &location);
        last = location;
    }
}

static void count_function(Counter *counter, const Function *function)
{
    counter->census.opcodes[SpvOpFunction]++;
    counter->census.opcodes[SpvOpFunctionEnd]++;
    count_list(counter, function->parameters);
    count_list(counter, function->variables);
    for_each_block(block, function)
        count_block(counter, block);
}

Census debug_census(DebugInfo *info)
{
    Arena *arena = info->arena;
    Counter counter = {
        .info = info,
        .arena = arena,
        .describer = {.info = info},
        .census = {.costs = debug_costs(info, (Misses){0}), .opcodes = NEW_ARRAY(arena, uint32_t, OPCODE_LIMIT)},
        .watches = NEW_ARRAY(arena, Watch, info->nodes.count)};
    for_each(DebugNode, node, info->nodes) {
        if (node->op == DEBUG_LOCAL_VARIABLE && node->variable && node->variable->scope)
            list_variable(&counter, node);
    }
    for_each_function(function, info->module)
        count_function(&counter, function);
    return counter.census;
}
