#include "spirv/binary/writer.h"

#include "spirv/binary/canonical_ids.h"
#include "spirv/binary/phi_order.h"
#include "spirv/binary/variable_order.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

#include <string.h>

enum {
    ID_BITS = 30, /* an id takes at least two words of an output of at most 4 GiB */
    ID_MASK = (1 << ID_BITS) - 1,
    SMALLEST_PIECE = 256,
    LARGEST_PIECE = UINT16_MAX, /* as long as an instruction can be, so one that is too long never fits */
};

/* It is kept in the bits above an instruction's id, since one is seldom wanted without the other. */
typedef enum Progress {
    UNVISITED,
    VISITING,
    DECLARED,
} Progress;

typedef struct Visit {
    Inst *inst;
    uint32_t next; /* 0 is the type, and operand i is i + 1 */
    const Inst *decoration;
} Visit;

/* A section's words, in pieces so that growing copies nothing. */
typedef struct Output {
    VEC(Words) full;
    Words last;
    size_t full_words;
} Output;

struct Writer {
    Module *module;
    Arena *arena;
    Output sections[SECTION_COUNT];
    IdNumbers ids;
    Insts numbered;             /* real code, in the order in which it got its ids */
    const uint32_t *chosen_ids; /* in the same order, or NULL to count from 1 */
    uint32_t next_id;
    uint32_t real_id_bound; /* 0 until real code is numbered */
    VEC(Visit) visits;
    Insts postponed; /* pointer types that have only their forward declaration */
    bool uses_non_semantic_set;
    bool uses_forward_references;
    uint32_t real_instructions;
};

static inline uint32_t id_of(const Writer *writer, const Inst *inst)
{
    return number_get(&writer->ids, inst) & ID_MASK;
}

static inline Progress progress_of(const Writer *writer, const Inst *inst)
{
    return (Progress)(number_get(&writer->ids, inst) >> ID_BITS);
}

static inline void set_progress(Writer *writer, const Inst *inst, Progress progress)
{
    number_set(writer->arena, &writer->ids, inst, id_of(writer, inst) | (uint32_t)progress << ID_BITS);
}

uint32_t writer_new_id(Writer *writer)
{
    return writer->next_id++;
}

uint32_t writer_real_id(const Writer *writer, const Inst *inst)
{
    uint32_t id = id_of(writer, inst);
    return id < writer->real_id_bound ? id : 0;
}

Insts writer_real_insts(const Writer *writer)
{
    return writer->numbered;
}

void writer_allow_forward_references(Writer *writer)
{
    writer->uses_forward_references = true;
}

static uint32_t assign_number(Writer *writer, Inst *inst)
{
    bool is_real = !writer->real_id_bound;
    uint32_t id = is_real && writer->chosen_ids ? writer->chosen_ids[writer->numbered.count] : writer->next_id;
    if (id >= writer->next_id)
        writer->next_id = id + 1;
    number_set(writer->arena, &writer->ids, inst, number_get(&writer->ids, inst) | id);
    if (is_real)
        vec_push(writer->arena, writer->numbered, inst);
    return id;
}

static inline uint32_t number(Writer *writer, Inst *inst)
{
    uint32_t id = id_of(writer, inst);
    return id ? id : assign_number(writer, inst);
}

static inline uint32_t *append_instruction(Words *words, uint32_t op, uint32_t count)
{
    uint32_t *start = words->items + words->count;
    words->count += count + 1;
    start[0] = (count + 1) << SpvWordCountShift | op;
    return start + 1;
}

NOT_INLINED static uint32_t *emit_in_new_piece(Writer *writer, Output *output, uint32_t op, uint32_t count)
{
    if (count >= UINT16_MAX)
        job_fail(writer->module->job, FAILURE_INVALID, "instruction-too-long", NO_WORD_OFFSET,
                 "an %s would need %u words, and SPIR-V allows 65535", opcode_name(op), count + 1);
    if (output->last.count)
        vec_push(writer->arena, output->full, output->last);
    output->full_words += output->last.count;
    size_t size = SMALLEST_PIECE + count + output->full_words / 2;
    size = size < LARGEST_PIECE ? size : LARGEST_PIECE;
    output->last = (Words){arena_alloc_raw(writer->arena, size * sizeof(uint32_t)), 0, (uint32_t)size};
    return append_instruction(&output->last, op, count);
}

uint32_t *writer_emit(Writer *writer, Section section, uint32_t op, uint32_t count)
{
    Words *words = &writer->sections[section].last;
    if (count >= words->capacity - words->count)
        return emit_in_new_piece(writer, &writer->sections[section], op, count);
    return append_instruction(words, op, count);
}

void writer_emit_text(Writer *writer, Section section, uint32_t op, const uint32_t *words, uint32_t count,
                      const char *text)
{
    size_t length = strlen(text);
    uint32_t size = count + (uint32_t)(length / sizeof *words) + 1;
    uint32_t *out = writer_emit(writer, section, op, size);
    for (uint32_t i = 0; i < count; i++)
        out[i] = words[i];
    out[size - 1] = 0;
    memcpy(out + count, text, length); // NOLINT(bugprone-not-null-terminated-result): the last word was zeroed
}

static uint32_t *put_operands(Writer *writer, uint32_t *out, const Inst *inst)
{
    for_each_operand(operand, inst)
        *out++ = operand->def ? number(writer, operand->def) : operand->literal;
    return out;
}

static void emit_plain(Writer *writer, Section section, Inst *inst)
{
    bool has_result = opcode_traits(inst->op) & TRAIT_HAS_RESULT;
    uint32_t *out = writer_emit(writer, section, inst->op, (inst->type != NULL) + has_result + inst->count);
    if (inst->type)
        *out++ = number(writer, inst->type);
    if (has_result)
        *out++ = number(writer, inst);
    put_operands(writer, out, inst);
    writer->uses_forward_references |= inst->op == OP_EXT_INST_WITH_FORWARD_REFS;
}

static inline void emit_decorations(Writer *writer, Inst *inst)
{
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        uint32_t *out = writer_emit(writer, SECTION_ANNOTATIONS, decoration->op, decoration->count + 1);
        *out = number(writer, inst);
        put_operands(writer, out + 1, decoration);
    }
}

static void emit_declaration(Writer *writer, Inst *inst)
{
    uint32_t id = number(writer, inst);
    if (inst->op == SpvOpExtInstImport) {
        writer_emit_text(writer, SECTION_IMPORTS, inst->op, &id, 1, inst->text);
        writer->uses_non_semantic_set |= inst->set == SET_NON_SEMANTIC || inst->set == SET_SHADER_DEBUG_INFO;
    } else if (inst->op == SpvOpString) {
        writer_emit_text(writer, SECTION_STRINGS, inst->op, &id, 1, inst->text);
    } else {
        emit_plain(writer, SECTION_GLOBALS, inst);
        emit_decorations(writer, inst);
    }
}

static bool needs_declaration(const Writer *writer, const Inst *inst)
{
    return inst && inst->flags & INST_GLOBAL && inst->op != SpvOpFunction && progress_of(writer, inst) != DECLARED;
}

/* What must be declared before the visited instruction: the ids in its decorations, its type, and its operands. */
static bool next_dependency(Visit *visit, Inst **dependency)
{
    while (visit->decoration && visit->next == visit->decoration->count) {
        visit->decoration = visit->decoration->next;
        visit->next = 0;
    }
    if (visit->decoration)
        *dependency = arg(visit->decoration, visit->next);
    else if (visit->next <= visit->inst->count)
        *dependency = visit->next ? arg(visit->inst, visit->next - 1) : visit->inst->type;
    else
        return false;
    visit->next++;
    return true;
}

static void declare_forward(Writer *writer, Inst *pointer)
{
    if (id_of(writer, pointer))
        return;
    uint32_t *out = writer_emit(writer, SECTION_GLOBALS, SpvOpTypeForwardPointer, 2);
    out[0] = number(writer, pointer);
    out[1] = literal(pointer, 0);
    vec_push(writer->arena, writer->postponed, pointer);
}

static void begin_visit(Writer *writer, Inst *inst)
{
    /* Even if no type needs it any more: validators look through any other pointer, and may object to its pointee. */
    if (inst->flags & INST_FORWARD)
        declare_forward(writer, inst);
    set_progress(writer, inst, VISITING);
    vec_push(writer->arena, writer->visits, (Visit){inst, 0, inst->decorations});
}

static void declare_tree(Writer *writer, Inst *root)
{
    begin_visit(writer, root);
    while (writer->visits.count) {
        Visit *visit = &vec_last(writer->visits);
        Inst *dependency;
        if (!next_dependency(visit, &dependency)) {
            Inst *done = vec_pop(writer->visits).inst;
            emit_declaration(writer, done);
            set_progress(writer, done, DECLARED);
        } else if (needs_declaration(writer, dependency)) {
            bool from_data_type = opcode_traits(visit->inst->op) & TRAIT_TYPE && visit->inst->op != SpvOpTypeFunction;
            if (dependency->flags & INST_FORWARD && from_data_type)
                declare_forward(writer, dependency);
            else if (progress_of(writer, dependency) == UNVISITED)
                begin_visit(writer, dependency);
        }
    }
}

static void declare_now(Writer *writer, Inst *inst)
{
    /* Most are strings and numbers, which have nothing to wait for. */
    bool is_leaf = inst->op == SpvOpString || (inst->op == SpvOpConstant && !needs_declaration(writer, inst->type));
    if (is_leaf && !inst->decorations) {
        emit_declaration(writer, inst);
        set_progress(writer, inst, DECLARED);
        return;
    }
    declare_tree(writer, inst);
    while (writer->postponed.count) {
        Inst *pointer = vec_pop(writer->postponed);
        if (needs_declaration(writer, pointer))
            declare_tree(writer, pointer);
    }
}

static inline void declare(Writer *writer, Inst *inst)
{
    if (needs_declaration(writer, inst))
        declare_now(writer, inst);
}

uint32_t writer_id(Writer *writer, Inst *inst)
{
    declare(writer, inst);
    return number(writer, inst);
}

/* Folding can turn an index into a negative constant, which SPIR-V forbids even in code that never runs. Where it does
 * run its behaviour is undefined, so any index will do. */
static void replace_negative_indexes(Module *module, Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        Inst *index = arg(chain, i);
        bool is_signed = index->op == SpvOpConstant && literal(index->type, 1);
        if (is_signed && literal(index, index->count - 1) >> 31)
            ir_set_operand(&chain->operands[i], constant_zero(module, index->type));
    }
}

/* The IR spells every scalar zero as a number, and Vulkan takes only OpConstantNull for shared memory. */
static void spell_initializer_as_null(Module *module, Inst *variable)
{
    uint64_t bits;
    Inst *initializer = initializer_of(variable);
    if (initializer && constant_bits(initializer, &bits) && !bits)
        ir_set_operand(&variable->operands[variable->count - 1],
                       intern(module, SpvOpConstantNull, initializer->type, NO_ARGS));
}

static void number_inst(Writer *writer, Inst *inst)
{
    if (is_access_chain(inst) && literal(inst->type, 0) != SpvStorageClassPhysicalStorageBuffer &&
        writer->module->structured)
        replace_negative_indexes(writer->module, inst);
    declare(writer, inst->type);
    for_each_operand(operand, inst)
        declare(writer, operand->def);
    if (!(opcode_traits(inst->op) & TRAIT_HAS_RESULT))
        return;
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        for_each_operand(operand, decoration)
            declare(writer, operand->def);
    }
    number(writer, inst);
    emit_decorations(writer, inst);
}

static void number_list(Writer *writer, InstList list)
{
    for_each_in_list(inst, list)
        number_inst(writer, inst);
}

static void close_construct(Writer *writer, Blocks *layout, const Block *header)
{
    if (header->continue_target && !header->continue_target->reachable)
        vec_push(writer->arena, *layout, header->continue_target);
    if (!header->merge->reachable)
        vec_push(writer->arena, *layout, header->merge);
}

/* Structured order, with each stub at the end of its construct. */
static Blocks lay_out(Writer *writer, Function *function)
{
    cfg_add_stubs(function);
    cfg_analyze(function);
    cfg_sort_predecessors(function);
    order_phis(function);
    Blocks layout = {0};
    Blocks open = {0};
    vec_reserve(writer->arena, layout, function->blocks.count);
    for_each_block(block, function) {
        if (!block->reachable)
            break;
        while (open.count && vec_last(open) != block->construct)
            close_construct(writer, &layout, vec_pop(open));
        vec_push(writer->arena, layout, block);
        if (block->merge_inst)
            vec_push(writer->arena, open, block);
    }
    while (open.count)
        close_construct(writer, &layout, vec_pop(open));
    return layout;
}

static void number_function(Writer *writer, Function *function, Blocks layout)
{
    number_inst(writer, &function->def);
    number_list(writer, function->parameters);
    for_each(Block, block, layout) {
        number(writer, &block->label);
        if (!block->index)
            number_list(writer, function->variables);
        number_list(writer, block->phis);
        number_list(writer, block->body);
    }
}

static uint32_t target_id(Writer *writer, const Block *block, uint32_t slot)
{
    return number(writer, &successor(block, slot)->label);
}

static void emit_phi(Writer *writer, Inst *phi)
{
    const Block *block = phi->block;
    uint32_t parents = 0;
    for (uint32_t i = 0; i < phi->count; i++)
        parents += !i || predecessor(block, i) != predecessor(block, i - 1);
    uint32_t *out = writer_emit(writer, SECTION_CODE, SpvOpPhi, 2 + 2 * parents);
    *out++ = number(writer, phi->type);
    *out++ = number(writer, phi);
    for (uint32_t i = 0; i < phi->count; i++) {
        if (!i || predecessor(block, i) != predecessor(block, i - 1)) {
            *out++ = number(writer, arg(phi, i));
            *out++ = number(writer, &predecessor(block, i)->label);
        }
    }
}

static void emit_merge(Writer *writer, const Block *header)
{
    const Inst *merge = header->merge_inst;
    uint32_t *out = writer_emit(writer, SECTION_CODE, merge->op, 1 + is_loop_header(header) + merge->count);
    *out++ = number(writer, &header->merge->label);
    if (is_loop_header(header))
        *out++ = number(writer, &header->continue_target->label);
    put_operands(writer, out, merge);
}

static void emit_branch(Writer *writer, const Inst *branch)
{
    const Block *block = branch->block;
    uint32_t *out = writer_emit(writer, SECTION_CODE, branch->op, branch->count + block->succs.count);
    uint32_t operand = 0;
    if (branch->op != SpvOpBranch)
        *out++ = number(writer, arg(branch, operand++));
    for (uint32_t slot = 0; slot < block->succs.count; slot++) {
        for (uint32_t word = 0; branch->op == SpvOpSwitch && slot && word < switch_literal_words(branch); word++)
            *out++ = literal(branch, operand++);
        *out++ = target_id(writer, block, slot);
    }
    while (operand < branch->count)
        *out++ = literal(branch, operand++);
}

static void emit_list(Writer *writer, InstList list)
{
    for_each_in_list(inst, list) {
        if (inst->op == SpvOpPhi)
            emit_phi(writer, inst);
        else
            emit_plain(writer, SECTION_CODE, inst);
        writer->real_instructions++;
    }
}

static void emit_block(Writer *writer, Block *block, const Annotator *annotator)
{
    emit_plain(writer, SECTION_CODE, &block->label);
    if (!block->index)
        emit_list(writer, block->function->variables);
    emit_list(writer, block->phis);
    for_each_inst(inst, block) {
        if (annotator->before_inst)
            annotator->before_inst(annotator->context, inst);
        if (!inst->next && block->merge_inst)
            emit_merge(writer, block);
        if (!inst->next && block->succs.count)
            emit_branch(writer, inst);
        else
            emit_plain(writer, SECTION_CODE, inst);
        writer->real_instructions++;
    }
    writer->real_instructions += 1 + (block->merge_inst != NULL);
}

static void emit_function(Writer *writer, Function *function, Blocks layout, const Annotator *annotator)
{
    if (annotator->before_function)
        annotator->before_function(annotator->context, function);
    emit_plain(writer, SECTION_CODE, &function->def);
    emit_list(writer, function->parameters);
    for_each(Block, block, layout)
        emit_block(writer, block, annotator);
    writer_emit(writer, SECTION_CODE, SpvOpFunctionEnd, 0);
    writer->real_instructions += 2;
}

static void number_and_emit(Writer *writer, Section section, Insts insts)
{
    for_each(Inst, inst, insts) {
        /* A trailer is declared where it stands, not among the globals. */
        set_progress(writer, inst, DECLARED);
        number_inst(writer, inst);
        if (section != SECTION_CODE)
            emit_plain(writer, section, inst);
    }
}

/* The capabilities and extensions, which can be known only at the end, go in a section of their own. */
static Output write_preamble(Writer *writer)
{
    const Module *module = writer->module;
    Output imports = writer->sections[SECTION_IMPORTS];
    writer->sections[SECTION_IMPORTS] = (Output){0};
    for (uint32_t i = 0; i < module->capabilities.count; i++)
        *writer_emit(writer, SECTION_IMPORTS, SpvOpCapability, 1) = module->capabilities.items[i];
    for_each(Inst, extension, module->extensions)
        writer_emit_text(writer, SECTION_IMPORTS, SpvOpExtension, NULL, 0, extension->text);
    if (writer->uses_non_semantic_set && module->version < SPIRV_VERSION(1, 6))
        writer_emit_text(writer, SECTION_IMPORTS, SpvOpExtension, NULL, 0, "SPV_KHR_non_semantic_info");
    if (writer->uses_forward_references)
        writer_emit_text(writer, SECTION_IMPORTS, SpvOpExtension, NULL, 0, "SPV_KHR_relaxed_extended_instruction");
    Output preamble = writer->sections[SECTION_IMPORTS];
    writer->sections[SECTION_IMPORTS] = imports;
    return preamble;
}

static uint32_t *append_words(uint32_t *out, Words words)
{
    if (words.count)
        memcpy(out, words.items, words.count * sizeof *out);
    return out + words.count;
}

static uint32_t *append_output(uint32_t *out, const Output *output)
{
    for (uint32_t i = 0; i < output->full.count; i++)
        out = append_words(out, output->full.items[i]);
    return append_words(out, output->last);
}

static Written assemble(Writer *writer)
{
    const Module *module = writer->module;
    Output preamble = write_preamble(writer);
    size_t total = HEADER_WORDS + preamble.full_words + preamble.last.count;
    for (uint32_t i = 0; i < SECTION_COUNT; i++)
        total += writer->sections[i].full_words + writer->sections[i].last.count;
    if (total > UINT32_MAX / sizeof(uint32_t))
        job_fail(module->job, FAILURE_MEMORY, "module-too-large", NO_WORD_OFFSET, "the output would pass 4 GiB");
    uint32_t *words = arena_alloc_raw(module->arena, total * sizeof *words);
    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, module->version, module->generator, writer->next_id, 0};
    memcpy(words, header, sizeof header);
    uint32_t *out = append_output(words + HEADER_WORDS, &preamble);
    for (uint32_t i = 0; i < SECTION_COUNT; i++)
        out = append_output(out, &writer->sections[i]);
    return (Written){words, (uint32_t)total, writer->next_id, writer->real_instructions};
}

/* Returns each function's blocks in the order in which they are to be written. */
static Blocks *number_real_code(Writer *writer)
{
    Module *module = writer->module;
    Blocks *layouts = NEW_ARRAY(writer->arena, Blocks, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++)
        layouts[i] = lay_out(writer, module->functions.items[i]);
    order_variables(module);
    numbers_reserve(writer->arena, &writer->ids, module);
    vec_reserve(writer->arena, writer->numbered, module->insts.count - module->erased);

    for_each_global(global, module) {
        if (is_variable(global) && storage_class(global) == SpvStorageClassWorkgroup)
            spell_initializer_as_null(module, global);
        declare(writer, global);
    }
    number_and_emit(writer, SECTION_MODES, module->modes);
    number_and_emit(writer, SECTION_MODES, module->entry_points);
    number_and_emit(writer, SECTION_MODES, module->execution_modes);
    for (uint32_t i = 0; i < module->functions.count; i++)
        number_function(writer, module->functions.items[i], layouts[i]);
    number_and_emit(writer, SECTION_CODE, module->trailers);
    writer->real_id_bound = writer->next_id;
    return layouts;
}

/* Only a trial shows what real code names, and in which order. */
static Insts list_real_code(Module *module)
{
    Writer trial = {.module = module, .arena = module->arena, .next_id = 1};
    number_real_code(&trial);
    return trial.numbered;
}

void writer_keep_canonical_ids(Module *module, const Input *input)
{
    if (!may_have_canonical_ids(input))
        return;
    Insts real = list_real_code(module);
    const uint32_t *ids = choose_canonical_ids(module, real);
    for (uint32_t i = 0; i < real.count; i++) {
        const InputItem *item = input_find(input, ids[i]);
        if (!item || item->op != real.items[i]->op)
            return;
    }
    module->has_canonical_ids = true;
}

Written write_module(Module *module, const Annotator *annotator)
{
    Writer writer = {.module = module, .arena = module->arena, .next_id = 1};
    if (module->has_canonical_ids)
        writer.chosen_ids = choose_canonical_ids(module, list_real_code(module));
    Blocks *layouts = number_real_code(&writer);

    annotator->begin_module(annotator->context, &writer);
    for (uint32_t i = 0; i < module->functions.count; i++)
        emit_function(&writer, module->functions.items[i], layouts[i], annotator);
    for_each(Inst, trailer, module->trailers)
        emit_plain(&writer, SECTION_CODE, trailer);
    return assemble(&writer);
}
