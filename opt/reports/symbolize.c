/* Inside functions, a twin and its shipped module hold the same real instructions in the same order. */
#include "opt/reports/symbolize.h"

#include "base/sha256.h"
#include "debuginfo/model.h"
#include "debuginfo/twin/twin_frames.h"

#include <stdio.h>

Span shipped_bytes(const StoredModule *module, bool keep_names)
{
    Words words = stored_strip(module, keep_names);
    return (Span){(const char *)words.items, words.count * sizeof *words.items};
}

static const InputItem *item_at(const StoredModule *shipped, Place place)
{
    if (place.kind == PLACE_ID)
        return stored_definition(shipped, place.number);
    if (place.kind == PLACE_WORD_OFFSET)
        return input_item_at(shipped->input, place.number);
    return place.number < shipped->input->items.count ? &shipped->input->items.items[place.number] : NULL;
}

TwinContent twin_content(const StoredModule *twin)
{
    TwinContent content = TWIN_NAMES;
    for (uint32_t i = 0; i < twin->input->items.count; i++) {
        const InputItem *item = &twin->input->items.items[i];
        uint32_t debug_op = stored_debug_op(twin, item);
        if (debug_op == DEBUG_LOCAL_VARIABLE || debug_op == DEBUG_GLOBAL_VARIABLE)
            return TWIN_VARIABLES;
        if (item->op == SpvOpLine || debug_op != NOT_A_DEBUG_OP)
            content = TWIN_LINES;
        else if (item->op == SpvOpSource && content == TWIN_NAMES)
            content = TWIN_LANGUAGE;
    }
    return content;
}

void summarize_twin(Job *job, Span twin, TwinSummary *summary)
{
    if (setjmp(job->on_failure))
        return;
    const StoredModule *stored = stored_read(job, twin);
    const char *code_hash = stored_code_hash(stored);
    summary->content = twin_content(stored);
    summary->ships_names = stored_ships_names(stored);
    (void)snprintf(summary->code_hash, HASH_TEXT_SIZE, "%s", code_hash ? code_hash : "");
}

void identify_shipped(Job *job, Span shipped, char code_hash[HASH_TEXT_SIZE])
{
    const StoredModule *module = stored_read(job, shipped);
    if (module->has_source_info)
        job_fail(job, FAILURE_INVALID, "not-shipped", NO_WORD_OFFSET,
                 "the module has no lines of its own, and is not stripped as spvopt ships them");
    sha256_hex(shipped_bytes(module, false), code_hash);
}

/* `described` has the debug info for `shipped`, and may be that module itself. */
static const Symbol *find_symbols(const StoredModule *shipped, const StoredModule *described, const SymbolQuery *query)
{
    Arena *arena = &shipped->input->job->arena;
    const TwinPositions *positions = twin_positions(described);
    Symbol *symbols = NEW_ARRAY(arena, Symbol, query->place_count);
    for (size_t i = 0; i < query->place_count; i++) {
        const InputItem *item = item_at(shipped, query->places[i]);
        if (!item)
            continue;
        symbols[i].opcode =
            opcode_is_known(item->op) ? opcode_name(item->op) : arena_format(arena, "opcode %u", item->op);
        uint32_t index = (uint32_t)(item - shipped->input->items.items);
        uint32_t first = shipped->input->first_function;
        if (index >= first)
            symbols[i].frames =
                twin_frames(positions, shipped == described ? twin_code_index(positions, index) : index - first);
    }
    return symbols;
}

const Symbol *symbolize(Job *job, Span twin, const SymbolQuery *query, char code_hash[HASH_TEXT_SIZE])
{
    if (query->is_unsplit) {
        const StoredModule *module = stored_read_unsplit(job, twin);
        return find_symbols(module, module, query);
    }
    const StoredModule *stored = stored_read(job, twin);
    if (!stored->has_source_info)
        job_fail(job, FAILURE_INVALID, "not-a-twin", NO_WORD_OFFSET,
                 "the module has no debug info: give the debug twin, not the module that was shipped");
    sha256_hex(shipped_bytes(stored, false), code_hash);
    const char *recorded = stored_code_hash(stored);
    if (!recorded || strcmp(recorded, code_hash) != 0)
        job_fail(job, FAILURE_INVALID, "not-a-twin", NO_WORD_OFFSET,
                 "the module is not a debug twin, or was changed after --debug-info=split wrote it: it does not hold "
                 "the hash of its code");

    Span code = query->shipped;
    if (!code.data)
        code = shipped_bytes(stored, query->names == NAMES_AS_TWIN_SAYS ? stored_ships_names(stored)
                                                                        : query->names == NAMES_KEPT);
    return find_symbols(stored_read(job, code), stored, query);
}
