/* Lifts names, and turns the debug instructions among the code into locations and records. */
#include "debuginfo/lift/lifter.h"

#include "spirv/ir/types.h"

enum {
    /* What may be cloned before any record is shed. */
    FREE_RECORDS = 4096,
    RECORDS_PER_INPUT_INSTRUCTION = 4,
};

typedef struct CodeLifter {
    Lifter *lifter;
    Function *function;
    Location location;
    LocationId location_id; /* of `location`, if that has not changed */
    bool moved;
    Site *last_site;   /* what an instruction with neither scope nor line inherits */
    Inst waiting;      /* holds the records that have no instruction after them yet */
    Table global_uses; /* pairs of a function's scope and a global variable */
} CodeLifter;

typedef struct Operands {
    const InputItem *item;
    const uint32_t *words;
    uint32_t count;
} Operands;

static const char *text_at(Lifter *lifter, const InputItem *item, uint32_t word)
{
    const uint32_t *words = item_words(lifter->input, item);
    uint32_t size = item_size(lifter->input, item);
    if (word < size && string_words(words + word, size - word))
        return (const char *)(words + word);
    lifter_note_fault(lifter, item, "has a string with no end");
    return NULL;
}

static void lift_name(Lifter *lifter, const InputItem *item)
{
    DebugInfo *info = lifter->info;
    const uint32_t *words = item_words(lifter->input, item);
    const char *text = text_at(lifter, item, item->op == SpvOpName ? 2 : 3);
    const Inst *target = text ? lifter_inst(lifter, words[1]) : NULL;
    if (target && item->op == SpvOpName) {
        map_set(info->arena, &info->names, target, (void *)text);
    } else if (target && target->op == SpvOpTypeStruct && words[2] < target->count) {
        MemberName *name = NEW(info->arena, MemberName);
        *name = (MemberName){map_get(&info->member_names, target), words[2], text};
        map_set(info->arena, &info->member_names, target, name);
    }
}

static bool is_sound_source(Lifter *lifter, const InputItem *item)
{
    enum {
        FILE_WORD = 3,
        TEXT_WORD = 4
    };
    uint32_t size = item_size(lifter->input, item);
    const Inst *file = size > FILE_WORD ? lifter_inst(lifter, item_words(lifter->input, item)[FILE_WORD]) : NULL;
    if (size < FILE_WORD || (size > FILE_WORD && (!file || file->op != SpvOpString))) {
        lifter_note_fault(lifter, item, "does not name a file");
        return false;
    }
    return size <= TEXT_WORD || text_at(lifter, item, TEXT_WORD);
}

static void lift_preamble(Lifter *lifter)
{
    for (uint32_t i = 0; i < lifter->input->first_function; i++) {
        const InputItem *item = &lifter->input->items.items[i];
        bool has_only_text =
            item->op == SpvOpSourceContinued || item->op == SpvOpSourceExtension || item->op == SpvOpModuleProcessed;
        if (item->op == SpvOpName || item->op == SpvOpMemberName)
            lift_name(lifter, item);
        else if (has_only_text ? text_at(lifter, item, 1) != NULL
                               : item->op == SpvOpSource && is_sound_source(lifter, item))
            vec_push(lifter->info->arena, lifter->info->notes, item);
    }
}

static void set_line(CodeLifter *code, const InputItem *item, Location line)
{
    Source *source = line.source;
    if (source && !source_has_line(source, line.line)) {
        /* Line 0 is how code says that it has none. */
        if (line.line)
            lifter_note_fault(code->lifter, item, "names a line that its source does not have");
        line = (Location){0};
    } else if (source) {
        bool ends_well = line.line_end >= line.line && source_has_line(source, line.line_end);
        if (!ends_well)
            line.line_end = line.line;
        bool ordered = line.line_end > line.line || line.column_end >= line.column;
        if (!ends_well || !ordered || !source_has_column(source, line.line, line.column) ||
            !source_has_column(source, line.line_end, line.column_end)) {
            lifter_note_fault(code->lifter, item, "has a range that its source does not have");
            line.column = line.column_end =
                source_has_column(source, line.line, line.column) && line.line_end == line.line ? line.column : 0;
        }
    }
    line.site = code->location.site;
    code->location = line;
    code->moved = true;
}

static void lift_core_line(CodeLifter *code, const InputItem *item)
{
    const uint32_t *words = item_words(code->lifter->input, item);
    Inst *file = item_size(code->lifter->input, item) == 4 ? lifter_inst(code->lifter, words[1]) : NULL;
    Location line = {0};
    if (file && file->op == SpvOpString && words[2])
        line = (Location){
            lifter_source_for_file(code->lifter, file), words[2], words[2], words[3], words[3], .site = NULL};
    set_line(code, item, line);
}

static Operands operands_of(const CodeLifter *code, const InputItem *item)
{
    const Input *input = code->lifter->input;
    return (Operands){item, item_words(input, item) + FIRST_DEBUG_OPERAND_WORD,
                      item_size(input, item) - FIRST_DEBUG_OPERAND_WORD};
}

static bool number_at(const CodeLifter *code, Operands operands, uint32_t index, uint32_t *number)
{
    const Inst *inst = index < operands.count ? lifter_inst(code->lifter, operands.words[index]) : NULL;
    return inst && constant_index(inst, number);
}

static DebugNode *node_at(const CodeLifter *code, Operands operands, uint32_t index)
{
    return index < operands.count ? lifter_node(code->lifter, operands.words[index]) : NULL;
}

static void lift_line(CodeLifter *code, Operands operands)
{
    const DebugNode *source = node_at(code, operands, 0);
    Location line = {0};
    if (source && source->op == DEBUG_SOURCE && number_at(code, operands, 1, &line.line) &&
        number_at(code, operands, 2, &line.line_end) && number_at(code, operands, 3, &line.column) &&
        number_at(code, operands, 4, &line.column_end)) {
        line.source = source->source;
    } else {
        lifter_note_fault(code->lifter, operands.item, "does not name a source and a range");
        line = (Location){0};
    }
    set_line(code, operands.item, line);
}

static void lift_scope(CodeLifter *code, Operands operands)
{
    const DebugNode *scope = node_at(code, operands, 0);
    const DebugNode *call = node_at(code, operands, 1);
    code->location.site = NULL;
    code->moved = true;
    if (!scope || !node_is_scope(scope) || (operands.count > 1 && (!call || call->op != DEBUG_INLINED_AT)))
        lifter_note_fault(code->lifter, operands.item, "does not name a scope");
    else
        code->last_site = code->location.site = site_for(code->lifter->info, scope->scope, call ? call->call : NULL);
}

/* Looks ahead from an OpFunction, since the code before its DebugFunctionDefinition belongs to the function too. */
static void lift_definition(CodeLifter *code, const InputItem *item)
{
    Lifter *lifter = code->lifter;
    while (item->op != SpvOpFunctionEnd &&
           !(lifter_in_dialect(lifter, item) && item_words(lifter->input, item)[4] == DEBUG_FUNCTION_DEFINITION))
        item++;
    if (item->op == SpvOpFunctionEnd)
        return;
    const DebugNode *function = node_at(code, operands_of(code, item), 0);
    if (function && function->op == DEBUG_FUNCTION)
        map_set(lifter->info->arena, &lifter->info->definitions, &code->function->def, function->scope);
    else
        lifter_note_fault(lifter, item, "does not name a function");
}

static LocationId current_location(CodeLifter *code)
{
    if (code->moved) {
        Location location = code->location;
        /* A wrapper that the source does not have is in no scope. */
        if (!location.site && !location.source && code->function &&
            map_get(&code->lifter->info->definitions, &code->function->def))
            location.site = code->last_site;
        code->location_id = location_add(code->lifter->info, location);
        code->moved = false;
    }
    return code->location_id;
}

/* A record speaks of the innermost open copy of its variable's function. */
static Site *home_of(const CodeLifter *code, const Variable *variable)
{
    const Site *site = code->location.site ? code->location.site : code->last_site;
    while (site && site->call && site->scope->function != variable->scope->function)
        site = site->call->caller;
    return site_for(code->lifter->info, variable->scope, site ? site->call : NULL);
}

/* Stops at an index that is not constant, and returns whether there was none. */
static bool lift_path(const CodeLifter *code, Operands operands, IndexPath *path)
{
    enum {
        FIRST_INDEX = 3
    };
    uint32_t wanted = operands.count - FIRST_INDEX;
    uint32_t *indexes = wanted ? NEW_ARRAY(code->lifter->info->arena, uint32_t, wanted) : NULL;
    *path = (IndexPath){indexes, 0};
    while (path->depth < wanted && number_at(code, operands, FIRST_INDEX + path->depth, &indexes[path->depth]))
        path->depth++;
    return path->depth == wanted;
}

static bool is_lone_deref(const DebugNode *expression)
{
    const DebugNode *operation = expression->count == 1 ? node_operand(expression, 0) : NULL;
    return operation && operation->op == DEBUG_OPERATION && node_number(operation, 0) == OPERATION_DEREF;
}

static void interpret_subject(DebugRecord *record, bool declares, Inst *subject, DebugNode *expression)
{
    bool is_pointer = is_pointer_type(subject->type);
    /* Front ends also declare parameters that are passed by value. A buffer address is such a value. */
    bool names_memory = declares ? is_pointer && storage_class(subject) != SpvStorageClassPhysicalStorageBuffer
                                 : is_pointer && is_lone_deref(expression);
    if (!names_memory) {
        record->value = subject;
        record->expression = expression->count ? expression : NULL;
    } else if (!declares || !expression->count) {
        record->kind = RECORD_DECLARE;
        record->pointer = subject;
    }
}

static void lift_record(CodeLifter *code, Operands operands, bool declares)
{
    DebugInfo *info = code->lifter->info;
    const DebugNode *node = node_at(code, operands, 0);
    DebugNode *expression = node_at(code, operands, 2);
    if (!node || (node->op != DEBUG_LOCAL_VARIABLE && node->op != DEBUG_INLINED_VARIABLE) || !node->variable ||
        operands.count < 3) {
        lifter_note_fault(code->lifter, operands.item, "does not name a local variable");
        return;
    }
    info->described_variables += !node->variable->described;
    if (code->lifter->detail != DETAIL_FULL) {
        node->variable->described = true;
        return;
    }
    variable_describe(info, node->variable);
    info->input_entries++;
    DebugRecord *record = NEW(info->arena, DebugRecord);
    *record = (DebugRecord){.kind = RECORD_VALUE, .location = current_location(code), .variable = node->variable};
    record->home = home_of(code, node->variable);
    record_append(&code->waiting, record);

    Inst *subject = lifter_inst(code->lifter, operands.words[1]);
    bool is_value = subject && subject->type && subject->op != SpvOpFunction &&
                    (subject->flags & INST_GLOBAL || (subject->block && subject->block->function == code->function));
    if (!lift_path(code, operands, &record->path) || node_at(code, operands, 1) == info->none)
        return;
    if (is_value && expression && expression->op == DEBUG_EXPRESSION)
        interpret_subject(record, declares, subject, expression);
    else
        lifter_note_fault(code->lifter, operands.item, "does not name a value and an expression");
}

static void lift_extended(CodeLifter *code, const InputItem *item)
{
    const uint32_t *words = item_words(code->lifter->input, item);
    Operands operands = operands_of(code, item);
    if (words[4] == DEBUG_LINE) {
        lift_line(code, operands);
    } else if (words[4] == DEBUG_NO_LINE) {
        set_line(code, item, (Location){0});
    } else if (words[4] == DEBUG_SCOPE) {
        lift_scope(code, operands);
    } else if (words[4] == DEBUG_NO_SCOPE) {
        code->location.site = NULL;
        code->moved = true;
    } else if ((words[4] == DEBUG_DECLARE || words[4] == DEBUG_VALUE) && code->function) {
        lift_record(code, operands, words[4] == DEBUG_DECLARE);
    }
}

/* If one of these globals becomes local or loses a store, the function will need a variable to show it in. */
static void note_global_uses(CodeLifter *code, const Inst *inst)
{
    DebugInfo *info = code->lifter->info;
    const Site *site = location_of(info, inst->location)->site;
    if (!site || site->scope->function->node->op != DEBUG_FUNCTION)
        return;
    Scope *function = site->scope->function;
    for_each_operand(operand, inst) {
        if (!operand->def || !map_get(&info->descriptions, operand->def))
            continue;
        Probe probe = table_probe(hash_mix(function->node->index << 16, operand->def->id));
        uint32_t id;
        while ((id = table_next(&code->global_uses, &probe)) && id != operand->def->id)
            continue;
        if (!id) {
            table_add(info->module->scratch, &code->global_uses, probe.hash, operand->def->id);
            vec_push(info->arena, function->globals, operand->def);
        }
    }
}

static void reset_location(CodeLifter *code)
{
    code->location = (Location){0};
    code->moved = true;
}

/* glslang gives no scope to a block that only branches. The block above it in the binary may be another arm, so it
 * takes the scope of its construct's header, or else of its dominator. */
static void inherit_site(CodeLifter *code, const Block *block)
{
    const Block *source = block->merge_of ? block->merge_of : block->continue_of ? block->continue_of : block->idom;
    if (source == block)
        source = block->idom;
    Site *site = source ? location_of(code->lifter->info, terminator(source)->location)->site : NULL;
    if (site)
        code->last_site = site;
}

static void lift_real(CodeLifter *code, const InputItem *item)
{
    DebugInfo *info = code->lifter->info;
    Inst *inst = item->inst;
    if (item->op == SpvOpFunction) {
        code->function = as_function(inst);
        if (info->dialect == DIALECT_SHADER)
            lift_definition(code, item);
        code->last_site = site_for(info, map_get(&info->definitions, inst), NULL);
        code->moved = true;
        inst->location = current_location(code);
    } else if (item->op == SpvOpFunctionEnd) {
        code->function = NULL;
        code->last_site = NULL;
        code->waiting.records = NULL;
        reset_location(code);
    } else if (inst && inst->block && inst->op == SpvOpLabel) {
        inherit_site(code, inst->block);
    } else if (inst && inst->block) {
        inst->location = current_location(code);
        if (inst->op == SpvOpPhi || inst->op == SpvOpFunctionParameter || is_variable(inst) ||
            inst == inst->block->merge_inst)
            return;
        const DebugRecord *last = code->waiting.records;
        info->has_mirrors |= last && last->value && inst->op == SpvOpStore && last->value == arg(inst, 1);
        debug_slide(&code->waiting, inst);
        if (info->descriptions.capacity)
            note_global_uses(code, inst);
        if (inst == terminator(inst->block))
            reset_location(code);
    }
}

static void lift_code(Lifter *lifter)
{
    const Input *input = lifter->input;
    CodeLifter code = {.lifter = lifter};
    /* An OpLine just before the first function is that function's. */
    uint32_t first = input->first_function;
    first -= first && input->items.items[first - 1].op == SpvOpLine;
    for (const InputItem *item = input->items.items + first; item != input->items.items + input->items.count; item++) {
        if (!item->is_debug)
            lift_real(&code, item);
        else if (item->op == SpvOpLine || item->op == SpvOpNoLine)
            lift_core_line(&code, item);
        else if (lifter_in_dialect(lifter, item))
            lift_extended(&code, item);
    }
}

DebugInfo *debug_lift(const Input *input, Module *module, DebugDetail detail)
{
    DebugInfo *info = NEW(module->arena, DebugInfo);
    info->module = module;
    info->arena = module->arena;
    info->input = input;
    locations_begin(info);
    if (!input->has_debug_info)
        return info;

    info->spare_records = FREE_RECORDS + (int64_t)RECORDS_PER_INPUT_INSTRUCTION * input->items.count;
    ArenaMark mark = arena_mark(module->scratch);
    Lifter lifter = {.info = info, .input = input, .detail = detail};
    lift_preamble(&lifter);
    lift_nodes(&lifter);
    if (detail != DETAIL_FULL)
        info->descriptions = (IdMap){0};
    lift_code(&lifter);
    arena_rewind(module->scratch, mark);
    if (lifter.repairs && detail != DETAIL_NONE)
        job_warn(module->job, "debug-info-repaired", lifter.first_fault_offset,
                 "repaired or dropped %u faulty debug instruction%s; the first %s", lifter.repairs,
                 lifter.repairs == 1 ? "" : "s", lifter.first_fault)
            ->severity = SEVERITY_REMARK;
    return info;
}
