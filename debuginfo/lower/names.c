/* Writes the core debug instructions: names, sources and processing notes. */
#include "debuginfo/lower/lowering.h"

#include "spirv/ir/types.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_MADE_NAME = 512,
};

static const char *member_name(const DebugInfo *info, const Inst *type, uint32_t member)
{
    for (const MemberName *name = map_get(&info->member_names, type); name; name = name->next) {
        if (name->member == member)
            return name->text;
    }
    return NULL;
}

/* A part of a split variable is named as the source would spell it, such as `lights[2].colour`. */
static bool make_part_name(const DebugInfo *info, const Inst *part, char *name)
{
    const Origin *origins[DEEPEST_PATH];
    uint32_t depth = 0;
    while (!debug_name(info, part) && depth < DEEPEST_PATH && (origins[depth] = map_get(&info->origins, part)))
        part = origins[depth++]->whole;
    if (!depth || !debug_name(info, part))
        return false;
    size_t length = (size_t)snprintf(name, LONGEST_MADE_NAME, "%s", debug_name(info, part));
    while (depth-- && length < LONGEST_MADE_NAME) {
        const char *member = member_name(info, pointee_type(origins[depth]->whole), origins[depth]->index);
        size_t room = LONGEST_MADE_NAME - length;
        length += (size_t)(member ? snprintf(name + length, room, ".%s", member)
                                  : snprintf(name + length, room, "[%u]", origins[depth]->index));
    }
    return length < LONGEST_MADE_NAME;
}

static void emit_member_names(const DebugInfo *info, Writer *writer, const Inst *type, uint32_t id)
{
    Arena *scratch = info->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    const char **texts = debug_member_names(info, type, scratch);
    for (uint32_t member = 0; member < type->count; member++) {
        if (texts[member])
            writer_emit_text(writer, SECTION_NAMES, SpvOpMemberName, (uint32_t[]){id, member}, 2, texts[member]);
    }
    arena_rewind(scratch, mark);
}

void emit_names(DebugInfo *info, Writer *writer)
{
    if (!info->names.capacity && !info->member_names.capacity)
        return;
    Insts real = writer_real_insts(writer);
    for_each(Inst, inst, real) {
        uint32_t id = writer_real_id(writer, inst);
        const char *name = debug_name(info, inst);
        char made[LONGEST_MADE_NAME];
        if (!name && is_variable(inst) && make_part_name(info, inst, made))
            name = made;
        if (name)
            writer_emit_text(writer, SECTION_NAMES, SpvOpName, &id, 1, name);
        if (inst->op == SpvOpTypeStruct)
            emit_member_names(info, writer, inst, id);
    }
}

void emit_notes(DebugInfo *info, Writer *writer)
{
    enum {
        FILE_WORD = 3
    };
    for_each(const InputItem, item, info->notes) {
        const uint32_t *words = item_words(info->input, item);
        uint32_t size = item_size(info->input, item);
        bool names_file = item->op == SpvOpSource && size > FILE_WORD;
        uint32_t file = names_file ? writer_id(writer, input_find(info->input, words[FILE_WORD])->inst) : 0;
        uint32_t *out = writer_emit(writer, item->op == SpvOpModuleProcessed ? SECTION_PROCESSES : SECTION_SOURCES,
                                    item->op, size - 1);
        memcpy(out, words + 1, (size - 1) * sizeof *out);
        if (names_file)
            out[FILE_WORD - 1] = file;
    }
}
