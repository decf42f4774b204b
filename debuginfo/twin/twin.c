#include "debuginfo/twin/twin.h"

#include "debuginfo/model.h"
#include "debuginfo/twin/twin_format.h"
#include "spirv/job/text.h"

enum {
    LONGEST_PIECE = 262000, /* bytes of text that fit any instruction */
    IDENTIFIER_POSSIBLE_DUPLICATES = 1,
};

static const char hash_note[] = TWIN_HASH_MARK;
static const char names_note[] = TWIN_NAMES_MARK;

void debug_hide_shader_dialect(Input *input)
{
    input->has_debug_info = false;
    for (InputItem *item = input->items.items; item != input->items.items + input->items.count; item++) {
        if (!item->is_debug)
            continue;
        if (is_extended_item(item) &&
            input_find(input, item_words(input, item)[IMPORT_WORD])->inst->set != SET_OPENCL_DEBUG_INFO)
            item->op = SpvOpNop;
        else
            input->has_debug_info = true;
    }
}

/* Notes are instructions of the input, so new ones go at the end of a copy of it. */
typedef struct NoteEditor {
    DebugInfo *info;
    const Input *input; /* as it was */
    const InputItem **notes;
    uint32_t count;
    Words words;
} NoteEditor;

/* Takes all the notes out of the model. */
static NoteEditor begin_notes(DebugInfo *info)
{
    uint32_t size = info->input->word_count;
    Words words = {arena_copy(info->arena, info->input->words, size * sizeof(uint32_t)), size, size};
    NoteEditor editor = {info, info->input, info->notes.items, info->notes.count, words};
    info->notes.items = NULL;
    info->notes.count = info->notes.capacity = 0;
    return editor;
}

static void keep_note(NoteEditor *editor, const InputItem *note)
{
    vec_push(editor->info->arena, editor->info->notes, note);
}

/* The note has the `count` words of `operands`, and then the text. */
static void add_note(NoteEditor *editor, uint32_t op, const uint32_t *operands, uint32_t count, const char *text)
{
    Arena *arena = editor->info->arena;
    InputItem *note = NEW(arena, InputItem);
    *note = (InputItem){.offset = editor->words.count, .op = (uint16_t)op, .is_debug = true};
    size_t length = strlen(text);
    size_t size = 1 + count + length / sizeof(uint32_t) + 1;
    if (size > UINT16_MAX)
        job_fail(editor->input->job, FAILURE_INVALID, "instruction-too-long", NO_WORD_OFFSET,
                 "an %s would need %zu words, and SPIR-V allows 65535", opcode_name(op), size);
    vec_reserve(arena, editor->words, size);
    uint32_t *out = editor->words.items + editor->words.count;
    editor->words.count += (uint32_t)size;
    out[size - 1] = 0;
    *out++ = (uint32_t)size << SpvWordCountShift | op;
    for (uint32_t i = 0; i < count; i++)
        *out++ = operands[i];
    memcpy(out, text, length + 1);
    keep_note(editor, note);
}

static void end_notes(NoteEditor *editor)
{
    Input *input = arena_copy(editor->info->arena, editor->input, sizeof *input);
    input->words = editor->words.items;
    input->word_count = editor->words.count;
    editor->info->input = input;
}

static const char *note_text(const Input *input, const InputItem *note)
{
    uint32_t first = note->op == SpvOpSource ? SOURCE_TEXT_WORD : 1;
    return first < item_size(input, note) ? (const char *)(item_words(input, note) + first) : "";
}

/* Paths. */

typedef struct Mapper {
    DebugInfo *info;
    PrefixMap map;
    IdMap files; /* from an OpString to its mapped twin. The old one stays as it is, since real code may use it. */
} Mapper;

static Inst *mapped_file(Mapper *mapper, Inst *file)
{
    Arena *arena = mapper->info->arena;
    Inst *mapped = map_get(&mapper->files, file);
    if (!mapped) {
        mapped = ir_new_string(mapper->info->module, prefix_map_path(arena, mapper->map, file->text));
        map_set(arena, &mapper->files, file, mapped);
        map_set(arena, &mapper->files, mapped, mapped);
    }
    return mapped;
}

/* Takes as much off `*text` as one instruction can hold, without cutting a character. */
static const char *take_piece(Arena *arena, const char **text)
{
    size_t length = 0;
    while (length < LONGEST_PIECE && (*text)[length])
        length++;
    while (length > LONGEST_PIECE - 4 && ((unsigned char)(*text)[length] & 0xc0U) == 0x80U)
        length--;
    Text piece = {0};
    text_append(arena, &piece, *text, length);
    *text += length;
    return piece.items;
}

static NodeOperand string_operand(DebugInfo *info, const char *text)
{
    return (NodeOperand){.inst = ir_new_string(info->module, text), .role = ROLE_STRING};
}

/* A text is joined and cut anew, because a path may straddle two pieces, and its length decided where they were cut. */
static void map_source_node(Mapper *mapper, DebugNode *node)
{
    DebugInfo *info = mapper->info;
    node->operands[0].inst = mapped_file(mapper, node->operands[0].inst);
    if (node->count < 2)
        return;
    Text whole = {0};
    text_append(info->arena, &whole, node_text(node, 1), strlen(node_text(node, 1)));
    for (const DebugNode *more = node->source->continuation; more; more = more->continuation)
        text_append(info->arena, &whole, node_text(more, 0), strlen(node_text(more, 0)));

    const char *rest = prefix_map_source(info->arena, mapper->map, whole.items);
    node->operands[1] = string_operand(info, take_piece(info->arena, &rest));
    node->source->continuation = NULL;
    for (DebugNode **tail = &node->source->continuation; *rest; tail = &(*tail)->continuation) {
        *tail = node_new(info, DEBUG_SOURCE_CONTINUED, 1);
        (*tail)->on_demand = true;
        (*tail)->operands[0] = string_operand(info, take_piece(info->arena, &rest));
    }
}

static void map_node(Mapper *mapper, DebugNode *node)
{
    if (node->op == DEBUG_SOURCE)
        map_source_node(mapper, node);
    if (node->op == DEBUG_MACRO_DEF || node->op == DEBUG_MACRO_UNDEF)
        node->operands[0].inst = mapped_file(mapper, node->operands[0].inst);
    if (node->op != DEBUG_ENTRY_POINT && node->op != DEBUG_STORAGE_PATH && node->op != DEBUG_MODULE_INTEL)
        return;
    for (uint32_t i = 0; i < node->count; i++) {
        if (node_text(node, i))
            node->operands[i] =
                string_operand(mapper->info, prefix_map_command(mapper->info->arena, mapper->map, node_text(node, i)));
    }
}

/* Maps the OpSource at `index` with its continuations, and returns the index of the last of them. */
static uint32_t map_source_note(Mapper *mapper, NoteEditor *editor, uint32_t index)
{
    Arena *arena = mapper->info->arena;
    const uint32_t *words = item_words(editor->input, editor->notes[index]);
    InputItem *file = input_find(editor->input, words[SOURCE_FILE_WORD]);
    file->inst = mapped_file(mapper, file->inst);
    if (item_size(editor->input, editor->notes[index]) == SOURCE_TEXT_WORD) {
        keep_note(editor, editor->notes[index]);
        return index;
    }
    Text whole = {0};
    do {
        const char *piece = note_text(editor->input, editor->notes[index++]);
        text_append(arena, &whole, piece, strlen(piece));
    } while (index < editor->count && editor->notes[index]->op == SpvOpSourceContinued);

    const char *rest = prefix_map_source(arena, mapper->map, whole.items);
    add_note(editor, SpvOpSource, words + 1, SOURCE_TEXT_WORD - 1, take_piece(arena, &rest));
    while (*rest)
        add_note(editor, SpvOpSourceContinued, NULL, 0, take_piece(arena, &rest));
    return index - 1;
}

static void map_notes(Mapper *mapper)
{
    NoteEditor editor = begin_notes(mapper->info);
    for (uint32_t i = 0; i < editor.count; i++) {
        const InputItem *note = editor.notes[i];
        if (note->op == SpvOpSource && item_size(editor.input, note) > SOURCE_FILE_WORD)
            i = map_source_note(mapper, &editor, i);
        else if (note->op == SpvOpModuleProcessed)
            add_note(&editor, note->op, NULL, 0,
                     prefix_map_command(mapper->info->arena, mapper->map, note_text(editor.input, note)));
        else
            keep_note(&editor, note);
    }
    end_notes(&editor);
}

void debug_map_paths(DebugInfo *info, PrefixMap map)
{
    if (!map.count)
        return;
    Mapper mapper = {info, map, {0}};
    for_each(DebugNode, node, info->nodes)
        map_node(&mapper, node);
    for (uint32_t i = 0; i < info->location_count; i++) {
        Source *source = location_of(info, i)->source;
        if (source)
            source->file = mapped_file(&mapper, source->file);
    }
    map_notes(&mapper);
}

/* Marks. */

bool twin_is_useful(const DebugInfo *info, bool ships_names)
{
    if (!ships_names)
        return info->input->has_debug_info;
    return info->dialect != DIALECT_NONE || info->location_count > 1 || info->notes.count;
}

/* SPIR-V 1.0 has no OpModuleProcessed. */
static uint32_t mark_opcode(const DebugInfo *info)
{
    return info->module->version >= SPIRV_VERSION(1, 1) ? SpvOpModuleProcessed : SpvOpSourceExtension;
}

static bool is_mark(const DebugInfo *info, const InputItem *note, const char *start)
{
    return note->op == mark_opcode(info) && has_prefix(note_text(info->input, note), start);
}

static void set_build_identifier(DebugInfo *info, const char *code_hash)
{
    /* A storage path says where the debug info of the old identifier is kept. */
    for_each(DebugNode, node, info->nodes)
        node->on_demand |= node->op == DEBUG_BUILD_IDENTIFIER || node->op == DEBUG_STORAGE_PATH;
    DebugNode *identifier = node_new(info, DEBUG_BUILD_IDENTIFIER, 2);
    identifier->operands[0] = string_operand(info, code_hash);
    /* Two sources can give the same code. */
    identifier->operands[1] = (NodeOperand){.number = IDENTIFIER_POSSIBLE_DUPLICATES, .role = ROLE_NUMBER};
}

void twin_mark(DebugInfo *info, const char *code_hash, bool ships_names)
{
    NoteEditor editor = begin_notes(info);
    for (uint32_t i = 0; i < editor.count; i++) {
        if (!is_mark(info, editor.notes[i], hash_note) && !is_mark(info, editor.notes[i], names_note))
            keep_note(&editor, editor.notes[i]);
    }
    Text text = {0};
    text_append(info->arena, &text, hash_note, strlen(hash_note));
    text_append(info->arena, &text, code_hash, strlen(code_hash));
    if (info->dialect == DIALECT_SHADER)
        set_build_identifier(info, text.items + strlen(hash_note));
    else
        add_note(&editor, mark_opcode(info), NULL, 0, text.items);
    if (ships_names)
        add_note(&editor, mark_opcode(info), NULL, 0, names_note);
    end_notes(&editor);
}
