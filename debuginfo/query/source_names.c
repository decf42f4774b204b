#include "debuginfo/query/source_names.h"

#include "debuginfo/model.h"
#include "debuginfo/query/frames.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 100,
    LONGEST_LINE = 1000,
    SOURCE_FILE_WORD = 3,
    SOURCE_TEXT_WORD = 4,
};

typedef VEC(char) Text;

typedef struct SourceText {
    Text text;
    Words line_starts;
} SourceText;

static const char *copy_text(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

static void note_variable(Describer *describer, const DebugRecord *record)
{
    const Inst *holder = record->pointer ? record->pointer : record->value;
    if (record->variable && holder && !record->path.depth && !map_get(&describer->variable_names, holder))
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
        return scope ? node_text(scope->node, OPERAND_NAME) : NULL;
    }
    const DebugNode *global = map_get(&describer->info->descriptions, inst);
    if (global)
        return node_text(global, OPERAND_NAME);
    if (!describer->knows_variables)
        index_variables(describer);
    return map_get(&describer->variable_names, inst);
}

const char *describe_name(Describer *describer, const Inst *inst)
{
    const char *name = declared_name(describer, inst);
    if (!name || !*name)
        name = debug_name(describer->info, inst);
    if (!name || !*name)
        return NULL;
    return inst->op == SpvOpFunction ? debug_unmangle(describer->info->arena, name) : name;
}

const char *describe(Describer *describer, const Inst *inst)
{
    const Input *input = describer->info->input;
    const char *name = describe_name(describer, inst);
    uint32_t traits = opcode_traits(inst->op);
    char text[LONGEST_NAME + sizeof "``"];
    if (name)
        (void)snprintf(text, sizeof text, "`%.*s`", LONGEST_NAME, name);
    else if (traits & TRAIT_HAS_RESULT && inst->word_offset && inst->word_offset < input->word_count)
        (void)snprintf(text, sizeof text, "%s %%%u", opcode_name(inst->op),
                       input->words[inst->word_offset + (traits & TRAIT_HAS_TYPE ? 2 : 1)]);
    else
        (void)snprintf(text, sizeof text, "%s", opcode_name(inst->op));
    return copy_text(describer->info->arena, text, strlen(text));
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

static void append_text(Arena *arena, Text *text, const char *more)
{
    size_t length = more ? strlen(more) : 0;
    vec_reserve(arena, *text, length + 1);
    memcpy(text->items + text->count, more ? more : "", length + 1);
    text->count += (uint32_t)length;
}

static void append_core_source(const DebugInfo *info, const Source *source, Text *text)
{
    bool is_wanted = false;
    for (uint32_t i = 0; i < info->notes.count; i++) {
        const InputItem *item = info->notes.items[i];
        const uint32_t *words = item_words(info->input, item);
        if (item->op == SpvOpSource) {
            is_wanted = !text->count && item_size(info->input, item) > SOURCE_TEXT_WORD &&
                        input_find(info->input, words[SOURCE_FILE_WORD])->inst == source->file;
            if (is_wanted)
                append_text(info->arena, text, (const char *)(words + SOURCE_TEXT_WORD));
        } else if (item->op == SpvOpSourceContinued && is_wanted) {
            append_text(info->arena, text, (const char *)(words + 1));
        }
    }
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* glslang may put comments before the source, and end them with `#line 1`. After any other #line directive a number no
 * longer says which line is meant, and no text is better than the wrong one. */
static void index_lines(Arena *arena, SourceText *source)
{
    const char *text = source->text.items;
    bool in_prologue = starts_with(text, "// OpModuleProcessed");
    for (const char *line = text; line;) {
        vec_push(arena, source->line_starts, (uint32_t)(line - text));
        if (*line == '#' && starts_with(line, "#line")) {
            source->line_starts.count = 0;
            if (!in_prologue)
                return;
            in_prologue = false;
        }
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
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
    append_text(info->arena, &known->text, source->node ? node_text(source->node, 1) : NULL);
    for (const DebugNode *more = source->continuation; more; more = more->continuation)
        append_text(info->arena, &known->text, node_text(more, 0));
    if (!known->text.count)
        append_core_source(info, source, &known->text);
    if (known->text.count)
        index_lines(info->arena, known);
    return known;
}

const char *describe_source_line(Describer *describer, LocationId location)
{
    const Location *where = location_of(describer->info, location);
    const SourceText *source = where->source ? text_of(describer, where->source) : NULL;
    if (!source || !where->line || where->line > source->line_starts.count)
        return NULL;
    const char *line = source->text.items + source->line_starts.items[where->line - 1];
    size_t length = strcspn(line, "\r\n");
    return length <= LONGEST_LINE ? copy_text(describer->info->arena, line, length) : NULL;
}

const char *describe_debug_instruction(uint32_t op)
{
    static const char *const names[] = {
        [DEBUG_INFO_NONE] = "DebugInfoNone",
        [DEBUG_COMPILATION_UNIT] = "DebugCompilationUnit",
        [DEBUG_TYPE_BASIC] = "DebugTypeBasic",
        [DEBUG_TYPE_POINTER] = "DebugTypePointer",
        [DEBUG_TYPE_QUALIFIER] = "DebugTypeQualifier",
        [DEBUG_TYPE_ARRAY] = "DebugTypeArray",
        [DEBUG_TYPE_VECTOR] = "DebugTypeVector",
        [DEBUG_TYPEDEF] = "DebugTypedef",
        [DEBUG_TYPE_FUNCTION] = "DebugTypeFunction",
        [DEBUG_TYPE_ENUM] = "DebugTypeEnum",
        [DEBUG_TYPE_COMPOSITE] = "DebugTypeComposite",
        [DEBUG_TYPE_MEMBER] = "DebugTypeMember",
        [DEBUG_TYPE_INHERITANCE] = "DebugTypeInheritance",
        [DEBUG_TYPE_PTR_TO_MEMBER] = "DebugTypePtrToMember",
        [DEBUG_TYPE_TEMPLATE] = "DebugTypeTemplate",
        [DEBUG_TYPE_TEMPLATE_PARAMETER] = "DebugTypeTemplateParameter",
        [DEBUG_TYPE_TEMPLATE_TEMPLATE_PARAMETER] = "DebugTypeTemplateTemplateParameter",
        [DEBUG_TYPE_TEMPLATE_PARAMETER_PACK] = "DebugTypeTemplateParameterPack",
        [DEBUG_GLOBAL_VARIABLE] = "DebugGlobalVariable",
        [DEBUG_FUNCTION_DECLARATION] = "DebugFunctionDeclaration",
        [DEBUG_FUNCTION] = "DebugFunction",
        [DEBUG_LEXICAL_BLOCK] = "DebugLexicalBlock",
        [DEBUG_LEXICAL_BLOCK_DISCRIMINATOR] = "DebugLexicalBlockDiscriminator",
        [DEBUG_SCOPE] = "DebugScope",
        [DEBUG_NO_SCOPE] = "DebugNoScope",
        [DEBUG_INLINED_AT] = "DebugInlinedAt",
        [DEBUG_LOCAL_VARIABLE] = "DebugLocalVariable",
        [DEBUG_INLINED_VARIABLE] = "DebugInlinedVariable",
        [DEBUG_DECLARE] = "DebugDeclare",
        [DEBUG_VALUE] = "DebugValue",
        [DEBUG_OPERATION] = "DebugOperation",
        [DEBUG_EXPRESSION] = "DebugExpression",
        [DEBUG_MACRO_DEF] = "DebugMacroDef",
        [DEBUG_MACRO_UNDEF] = "DebugMacroUndef",
        [DEBUG_IMPORTED_ENTITY] = "DebugImportedEntity",
        [DEBUG_SOURCE] = "DebugSource",
        [DEBUG_MODULE_INTEL] = "DebugModuleINTEL",
        [DEBUG_FUNCTION_DEFINITION] = "DebugFunctionDefinition",
        [DEBUG_SOURCE_CONTINUED] = "DebugSourceContinued",
        [DEBUG_LINE] = "DebugLine",
        [DEBUG_NO_LINE] = "DebugNoLine",
        [DEBUG_BUILD_IDENTIFIER] = "DebugBuildIdentifier",
        [DEBUG_STORAGE_PATH] = "DebugStoragePath",
        [DEBUG_ENTRY_POINT] = "DebugEntryPoint",
        [DEBUG_TYPE_MATRIX] = "DebugTypeMatrix",
        [DEBUG_TYPE_VECTOR_ID] = "DebugTypeVectorIdEXT",
        [DEBUG_TYPE_COOPERATIVE_MATRIX] = "DebugTypeCooperativeMatrixKHR",
    };
    return op < COUNT_OF(names) ? names[op] : NULL;
}
