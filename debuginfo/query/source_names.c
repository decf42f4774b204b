#include "debuginfo/query/source_names.h"

#include "debuginfo/model.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_text.h"
#include "spirv/ir/types.h"

#include <string.h>

enum {
    LONGEST_NAME = 100,
};

static void note_variable(Describer *describer, const DebugRecord *record)
{
    Inst *holder = record->pointer ? record->pointer : record->value;
    if (!record->variable || !holder || record->path.depth)
        return;
    holder = current_value(holder);
    if (!map_get(&describer->variable_names, holder))
        map_set(describer->info->arena, &describer->variable_names, holder,
                (void *)node_text(record->variable->node, OPERAND_NAME));
}

static void index_variables(Describer *describer)
{
    describer->knows_variables = true;
    if (!describer->info->variables.count)
        return;
    for_each_function(function, describer->info->module) {
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                for_each_record(record, inst)
                    note_variable(describer, record);
            }
        }
    }
}

static const char *declared_name(Describer *describer, const Inst *inst)
{
    if (inst->op == SpvOpFunction) {
        const Scope *scope = map_get(&describer->info->definitions, inst);
        const char *name = scope ? node_text(scope->node, OPERAND_NAME) : NULL;
        return debug_names_wrapper(name) ? NULL : name;
    }
    const DebugNode *global = map_get(&describer->info->descriptions, inst);
    if (global)
        return node_text(global, OPERAND_NAME);
    if (!describer->knows_variables)
        index_variables(describer);
    return map_get(&describer->variable_names, inst);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* DXC names a stage's variable after its semantic, and an argument's copy after its parameter. */
static const char *without_prefix(const char *name)
{
    static const char *const prefixes[] = {"in.var.", "out.var.", "param.var."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    }
    return name;
}

const char *describe_name(Describer *describer, const Inst *inst)
{
    const char *name = declared_name(describer, inst);
    if (!name || !*name)
        name = debug_name(describer->info, inst);
    if (!name || !*name)
        return NULL;
    return inst->op == SpvOpFunction ? debug_unmangle(describer->info->arena, name) : without_prefix(name);
}

const char *describe(Describer *describer, const Inst *inst)
{
    const Input *input = describer->info->input;
    const char *name = describe_name(describer, inst);
    uint32_t traits = opcode_traits(inst->op);
    Arena *arena = describer->info->arena;
    if (name)
        return arena_format(arena, "`%.*s`", LONGEST_NAME, name);
    if (!(traits & TRAIT_HAS_RESULT) || !inst->word_offset || inst->word_offset >= input->word_count)
        return opcode_name(inst->op);
    return arena_format(arena, "%s %%%u", opcode_name(inst->op),
                        input->words[inst->word_offset + (traits & TRAIT_HAS_TYPE ? 2 : 1)]);
}

static const char *member_name(const DebugInfo *info, const Inst *type, uint32_t member)
{
    const MemberName *name = map_get(&info->member_names, type);
    while (name && name->member != member)
        name = name->next;
    return name && *name->text ? name->text : NULL;
}

const char *describe_members(Describer *describer, const Inst *chain)
{
    const char *path = NULL;
    const char *subscript = "";
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count && i < DEEPEST_PATH; i++) {
        uint32_t index = 0;
        if (type->op == SpvOpTypeStruct) {
            const char *name = constant_index(arg(chain, i), &index) ? member_name(describer->info, type, index) : NULL;
            if (!name)
                break;
            path = path ? arena_format(describer->info->arena, "%s%s.%.*s", path, subscript, LONGEST_NAME, name) : name;
        }
        subscript = type->op == SpvOpTypeStruct ? "" : "[]";
        type = part_type(type, index);
    }
    return path;
}

LocationId describe_location(Describer *describer, const Inst *inst)
{
    if (inst->block || inst->op != SpvOpVariable)
        return inst->location;
    for_each(DebugNode, node, describer->info->nodes) {
        if (node->op != DEBUG_GLOBAL_VARIABLE || node->operands[OPERAND_GLOBAL_STORAGE].inst != inst)
            continue;
        Location declared = {.source = node_operand(node, OPERAND_SOURCE)->source,
                             .line = node_number(node, OPERAND_LINE),
                             .column = node_number(node, OPERAND_COLUMN)};
        return location_add(describer->info, declared);
    }
    return 0;
}

static void append_core_source(const DebugInfo *info, const Source *source, SourceText *text)
{
    bool is_wanted = false;
    for (uint32_t i = 0; i < info->notes.count; i++) {
        const InputItem *item = info->notes.items[i];
        const uint32_t *words = item_words(info->input, item);
        if (item->op == SpvOpSource) {
            is_wanted = !text->text.count && item_size(info->input, item) > SOURCE_TEXT_WORD &&
                        input_find(info->input, words[SOURCE_FILE_WORD])->inst == source->file;
            if (is_wanted)
                source_text_append(info->arena, text, (const char *)(words + SOURCE_TEXT_WORD));
        } else if (item->op == SpvOpSourceContinued && is_wanted) {
            source_text_append(info->arena, text, (const char *)(words + 1));
        }
    }
}

static const SourceText *text_of(Describer *describer, const Source *source)
{
    const DebugInfo *info = describer->info;
    SourceText *known = map_get(&describer->source_texts, source->file);
    if (known)
        return known;
    known = NEW(info->arena, SourceText);
    map_set(info->arena, &describer->source_texts, source->file, known);
    source_text_append(info->arena, known, source->node ? node_text(source->node, 1) : NULL);
    for (const DebugNode *more = source->continuation; more; more = more->continuation)
        source_text_append(info->arena, known, node_text(more, 0));
    if (!known->text.count)
        append_core_source(info, source, known);
    source_text_index(info->arena, known);
    return known;
}

const char *describe_source_line(Describer *describer, LocationId location)
{
    const Location *where = location_of(describer->info, location);
    return where->source ? source_text_line(describer->info->arena, text_of(describer, where->source), where->line)
                         : NULL;
}
