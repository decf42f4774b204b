/* Reads everything outside functions. */
#include "spirv/binary/reader.h"

#include "spirv/binary/phi_order.h"
#include "spirv/binary/reader_internal.h"
#include "spirv/binary/variable_order.h"
#include "spirv/invariants/invariants.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

#include <string.h>

static bool is_decoration_opcode(uint32_t op)
{
    return op == SpvOpDecorate || op == SpvOpDecorateId || op == SpvOpDecorateString || op == SpvOpMemberDecorate ||
           op == SpvOpMemberDecorateString || op == OP_MEMBER_DECORATE_ID;
}

static bool is_out_of_reach(const Reader *reader, const InputItem *user, const InputItem *def)
{
    if (is_decoration_opcode(user->op) || user->op == SpvOpGroupDecorate)
        return false;
    return !def->inst || !reader->function || def < reader->function;
}

Inst *reader_operand(Reader *reader, const InputItem *item, uint32_t id)
{
    InputItem *def = input_find(reader->input, id);
    if (!def)
        input_reject(reader->input, item, "undefined-id", "%%%u is never defined", id);
    Inst *constant = is_swizzle_item(def) && is_out_of_reach(reader, item, def)
                         ? reader_swizzle_as_constant(reader, item, def)
                         : NULL;
    if (constant || def->inst)
        return constant ? constant : def->inst;
    if (def->op == SpvOpFunction)
        return def->inst = &ir_new_function(reader->module)->def;
    if (def->is_debug)
        input_reject(reader->input, item, "bad-operand", "%%%u is debug info, which real code cannot use", id);
    input_reject(reader->input, item, "use-before-definition", "%%%u is not defined until word %u", id, def->offset);
}

/* The same, without a call for the usual case. */
static inline Inst *find_operand(Reader *reader, const InputItem *item, uint32_t id)
{
    const InputItem *def = input_find(reader->input, id);
    bool is_ready = def && def->inst && (!is_swizzle_item(def) || (reader->function && def > reader->function));
    return is_ready ? def->inst : reader_operand(reader, item, id);
}

Inst *reader_result_type(Reader *reader, const InputItem *item)
{
    if (!(opcode_traits(item->op) & TRAIT_HAS_TYPE))
        return NULL;
    uint32_t id = item_words(reader->input, item)[1];
    Inst *type = find_operand(reader, item, id);
    if (!(opcode_traits(type->op) & TRAIT_TYPE) || (type->flags & INST_FORWARD && !type->count))
        input_reject(reader->input, item, "bad-operand", "its result type, %%%u, is not a type", id);
    return type;
}

static inline ExtendedSet set_of(const Reader *reader, const InputItem *item)
{
    if (!is_extended_item(item) || item_size(reader->input, item) < 5)
        return SET_OTHER;
    const InputItem *import = input_find(reader->input, item_words(reader->input, item)[3]);
    return import && import->op == SpvOpExtInstImport && import->inst ? import->inst->set : SET_OTHER;
}

/* Real code may decorate a void or non-semantic result, but not use it. Passes count on that to remove one. */
NOT_INLINED static void check_use(const Reader *reader, const InputItem *item, uint32_t operand, uint32_t id,
                                  const Inst *value)
{
    bool is_void = value->op != SpvOpFunction && value->type && value->type->op == SpvOpTypeVoid;
    bool is_note = set_of(reader, input_find(reader->input, id)) == SET_NON_SEMANTIC;
    if ((!is_void && !is_note) || set_of(reader, item) == SET_NON_SEMANTIC)
        return;
    bool is_target = item->op == SpvOpGroupDecorate || (is_decoration_opcode(item->op) && operand == 0);
    if (!is_target)
        input_reject(reader->input, item, "bad-operand", "%%%u is %s, so real code cannot use it", id,
                     is_note ? "non-semantic" : "void");
}

static inline Arg read_id(Reader *reader, const InputItem *item, uint32_t operand, uint32_t id)
{
    Inst *def = find_operand(reader, item, id);
    if (def->type &&
        (def->type->op == SpvOpTypeVoid || def->op == SpvOpExtInst || def->op == OP_EXT_INST_WITH_FORWARD_REFS))
        check_use(reader, item, operand, id, def);
    return ID(def);
}

Args reader_args(Reader *reader, const InputItem *item)
{
    uint32_t first = first_operand_word(item->op);
    const uint32_t *words = item_words(reader->input, item) + first;
    uint32_t count = item_size(reader->input, item) - first;
    vec_reserve(reader->module->arena, reader->args, count);
    Arg *args = reader->args.items;
    /* Most instructions have nothing but ids and single literals, which need no decoder. */
    const OperandPattern *step = opcode_operands(item->op);
    uint32_t i = 0;
    for (; i < count && (step->operand_class == OPERAND_ID || step->operand_class == OPERAND_LITERAL); i++) {
        args[i] = step->operand_class == OPERAND_ID ? read_id(reader, item, i, words[i]) : LITERAL(words[i]);
        step += step->quantity != QUANTITY_ANY;
    }
    bool is_complete = step->operand_class == OPERAND_END || step->quantity != QUANTITY_ONE;
    if (i < count || !is_complete || item->op == SpvOpSwitch) {
        const bool *is_id = decode_operands(reader->input, item, &reader->marks);
        for (; i < count; i++)
            args[i] = is_id[i] ? read_id(reader, item, i, words[i]) : LITERAL(words[i]);
    }
    return (Args){args, count};
}

bool reader_skips(Reader *reader, InputItem *item)
{
    ExtendedSet set = set_of(reader, item);
    item->is_debug = set == SET_SHADER_DEBUG_INFO || set == SET_OPENCL_DEBUG_INFO || is_debug_opcode(item->op);
    for (uint32_t i = 5; set == SET_NON_SEMANTIC && i < item_size(reader->input, item); i++) {
        const InputItem *def = input_find(reader->input, item_words(reader->input, item)[i]);
        item->is_debug |= def && def->is_debug;
    }
    reader->input->has_debug_info |= item->is_debug;
    return item->is_debug || item->op == SpvOpNop;
}

static Inst *make(Reader *reader, InputItem *item)
{
    Inst *type = reader_result_type(reader, item);
    Inst *inst = ir_make(reader->module, item->op, type, reader_args(reader, item));
    inst->word_offset = item->offset;
    inst->flags = INST_GLOBAL;
    return item->inst = inst;
}

Inst *reader_note(Reader *reader, InputItem *item)
{
    if (item->op == OP_EXT_INST_WITH_FORWARD_REFS)
        job_fail(reader->module->job, FAILURE_UNSUPPORTED, "unsupported-instruction", item->offset,
                 "spvopt follows forward references in debug info only");
    /* Decoding gives up on a set that is unknown, which may have a layout of its own. */
    if (item->op == SpvOpExtInst)
        reader_args(reader, item);
    if (set_of(reader, item) != SET_NON_SEMANTIC)
        input_reject(reader->input, item, "bad-layout", "it cannot stand here, outside a function");
    return make(reader, item);
}

static Inst *make_text(Reader *reader, InputItem *item, uint32_t first)
{
    const uint32_t *words = item_words(reader->input, item) + first;
    if (!string_words(words, item_size(reader->input, item) - first))
        input_reject(reader->input, item, "bad-string", "its string has no end");
    Inst *inst = ir_new_string(reader->module, (const char *)words);
    inst->op = item->op;
    inst->word_offset = item->offset;
    return item->inst = inst;
}

static void read_import(Reader *reader, InputItem *item)
{
    Inst *import = make_text(reader, item, 2);
    if (strcmp(import->text, "GLSL.std.450") == 0)
        import->set = SET_GLSL;
    else if (strcmp(import->text, "OpenCL.std") == 0)
        import->set = SET_OPENCL;
    else if (strcmp(import->text, "OpenCL.DebugInfo.100") == 0)
        import->set = SET_OPENCL_DEBUG_INFO;
    else if (has_prefix(import->text, "NonSemantic.Shader.DebugInfo."))
        import->set = SET_SHADER_DEBUG_INFO;
    else if (has_prefix(import->text, "NonSemantic."))
        import->set = SET_NON_SEMANTIC;
}

static void read_extension(Reader *reader, InputItem *item)
{
    Inst *extension = make_text(reader, item, 1);
    /* Debug info alone may need these two, so the writer declares them from what it writes. */
    if (strcmp(extension->text, "SPV_KHR_non_semantic_info") != 0 &&
        strcmp(extension->text, "SPV_KHR_relaxed_extended_instruction") != 0)
        vec_push(reader->module->arena, reader->module->extensions, extension);
}

/* Producers put these on constants, where they mean nothing. */
static bool is_idle_on_constants(uint32_t decoration)
{
    return decoration == SpvDecorationRelaxedPrecision || decoration == SpvDecorationNonUniform ||
           decoration == SpvDecorationNoContraction || is_reflection_kind(decoration);
}

static void note_decorated(Input *input, uint32_t id)
{
    InputItem *target = input_find(input, id);
    if (target)
        target->is_decorated = true;
}

static void note_group_targets(Input *input, const InputItem *item)
{
    const uint32_t *words = item_words(input, item);
    uint32_t size = item_size(input, item);
    const InputItem *group = size > 2 ? input_find(input, words[1]) : NULL;
    for (uint32_t i = 2; group && group->is_decorated && i < size; i++)
        note_decorated(input, words[i]);
}

/* A decorated constant or pointer type is kept apart from its equals. A group counts for just what it holds, since it
 * is written back as plain decorations, and those must read the same. */
static void note_decoration_targets(Input *input)
{
    const InputItem *end = input->items.items + input->first_function;
    bool has_groups = false;
    for (const InputItem *item = input->items.items; item != end; item++) {
        has_groups |= item->op == SpvOpGroupDecorate;
        bool is_on_whole = item->op == SpvOpDecorate || item->op == SpvOpDecorateId || item->op == SpvOpDecorateString;
        if (!is_on_whole || item_size(input, item) < 3)
            continue;
        const uint32_t *words = item_words(input, item);
        if (!is_idle_on_constants(words[2]))
            note_decorated(input, words[1]);
    }
    for (const InputItem *item = input->items.items; has_groups && item != end; item++) {
        if (item->op == SpvOpGroupDecorate)
            note_group_targets(input, item);
    }
}

static void read_forward_pointer(Reader *reader, const InputItem *item)
{
    InputItem *pointer =
        item_size(reader->input, item) == 3 ? input_find(reader->input, item_words(reader->input, item)[1]) : NULL;
    if (!pointer || (pointer->op != SpvOpTypePointer && pointer->op != OP_TYPE_UNTYPED_POINTER))
        input_reject(reader->input, item, "bad-operand", "it does not name a pointer type");
    if (pointer->inst)
        return;
    pointer->inst = ir_new(reader->module, pointer->op, NULL, 0);
    pointer->inst->flags = INST_GLOBAL | INST_SHARED | INST_FORWARD;
    pointer->inst->word_offset = pointer->offset;
}

static Inst *intern_item(Reader *reader, InputItem *item)
{
    Inst *type = reader_result_type(reader, item);
    if (item->op == SpvOpConstantNull && is_scalar_type(type))
        item->inst = constant_zero(reader->module, type);
    else
        item->inst = intern(reader->module, item->op, type, reader_args(reader, item));
    if (item->inst->word_offset == NO_WORD_OFFSET)
        item->inst->word_offset = item->offset;
    return item->inst;
}

/* SPIR-V lets a module declare these twice, as distinct types. */
static bool has_identity(const InputItem *item)
{
    if (item->op == SpvOpTypePointer || item->op == OP_TYPE_UNTYPED_POINTER)
        return item->is_decorated;
    return item->op == SpvOpTypeStruct || item->op == SpvOpTypeArray || item->op == SpvOpTypeRuntimeArray ||
           (item->op > SpvOpTypeNamedBarrier && item->is_decorated);
}

static Inst *read_type(Reader *reader, InputItem *item)
{
    if (item->inst) {
        Args args = reader_args(reader, item);
        for (uint32_t i = 0; i < args.count; i++)
            ir_append_operand(reader->module, item->inst, args.items[i]);
    } else if (has_identity(item)) {
        make(reader, item)->flags |= INST_SHARED;
    } else {
        intern_item(reader, item);
    }
    return item->inst;
}

static bool is_plain_opcode(uint32_t op)
{
    return op == SpvOpConstant || op == SpvOpConstantTrue || op == SpvOpConstantFalse || op == SpvOpConstantNull ||
           op == SpvOpConstantComposite;
}

static Inst *read_global_value(Reader *reader, InputItem *item)
{
    bool plain = is_plain_opcode(item->op);
    if (item->op == SpvOpUndef || (plain && !item->is_decorated))
        return intern_item(reader, item);
    Inst *inst = make(reader, item);
    ir_add_global(reader->module, inst);
    for_each_operand(operand, inst)
        plain &= !operand->def || operand->def->flags & INST_PLAIN;
    if (plain)
        inst->flags |= INST_PLAIN;
    return inst;
}

static void read_declaration(Reader *reader, InputItem *item)
{
    uint32_t traits = opcode_traits(item->op);
    bool is_value = traits & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) || item->op == SpvOpUndef ||
                    item->op == SpvOpVariable || item->op == OP_UNTYPED_VARIABLE;
    if (traits & TRAIT_TYPE)
        check_declaration(reader->module, read_type(reader, item));
    else if (is_value)
        check_declaration(reader->module, read_global_value(reader, item));
    else
        ir_add_global(reader->module, reader_note(reader, item));
}

/* Debug info spells every line and column as a constant, so these are most of a module's declarations. */
static bool read_word_constant(Reader *reader, InputItem *item)
{
    if (item->op != SpvOpConstant || item->is_decorated || item_size(reader->input, item) != 4)
        return false;
    const uint32_t *words = item_words(reader->input, item);
    const InputItem *declaration = input_find(reader->input, words[1]);
    Inst *type = declaration ? declaration->inst : NULL;
    if (!type || (type->op != SpvOpTypeInt && type->op != SpvOpTypeFloat) || scalar_width(type) != 32)
        return false;
    item->inst = constant_word(reader->module, type, words[3]);
    if (item->inst->word_offset == NO_WORD_OFFSET)
        item->inst->word_offset = item->offset;
    return true;
}

/* Whatever may name a later id waits for read_late_items(). */
static void read_early_item(Reader *reader, InputItem *item)
{
    Module *module = reader->module;
    switch (item->op) {
    case SpvOpCapability: {
        /* One that the grammar lacks has no operands of its own, so it can be carried along. */
        uint32_t capability = item_size(reader->input, item) == 2 ? item_words(reader->input, item)[1]
                                                                  : reader_args(reader, item).items[0].literal;
        if (!ir_has_capability(module, capability))
            vec_push(module->arena, module->capabilities, capability);
        break;
    }
    case SpvOpExtension:
        read_extension(reader, item);
        break;
    case SpvOpExtInstImport:
        read_import(reader, item);
        break;
    case SpvOpString:
        make_text(reader, item, 2);
        break;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV:
        vec_push(module->arena, module->modes, make(reader, item));
        break;
    case SpvOpDecorationGroup:
        make(reader, item);
        break;
    case SpvOpTypeForwardPointer:
        read_forward_pointer(reader, item);
        break;
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        break;
    default:
        if (!is_decoration_opcode(item->op))
            read_declaration(reader, item);
    }
}

/* Decorating goes from the last item to the first, so that each list is in the input's order. */
static void decorate(Reader *reader, const InputItem *item, Inst *target, uint32_t op, Args args)
{
    Inst *decoration = ir_make(reader->module, op, NULL, args);
    decoration->word_offset = item->offset;
    if (decorates_member(decoration) && (target->op != SpvOpTypeStruct || literal(decoration, 0) >= target->count))
        input_reject(reader->input, item, "bad-operand", "its target has no member %u", literal(decoration, 0));
    for_each_operand(operand, decoration) {
        if (operand->def && !(operand->def->flags & INST_GLOBAL) && !is_variable(operand->def))
            input_reject(reader->input, item, "bad-operand", "its operand is defined inside a function");
    }
    bool is_shared_value = target->flags & INST_SHARED && !(opcode_traits(target->op) & TRAIT_TYPE);
    bool is_from_group = item->op == SpvOpGroupDecorate || item->op == SpvOpGroupMemberDecorate;
    bool is_repeated = is_from_group && decorations_include(target->decorations, decoration);
    if (is_shared_value || is_repeated || target->op == SpvOpLabel) {
        ir_unlink_operands(decoration);
        return;
    }
    reader->module->has_coherent |= decoration_kind(decoration) == SpvDecorationCoherent;
    reader->module->has_volatile |= decoration_kind(decoration) == SpvDecorationVolatile;
    decoration->next = (Inst *)target->decorations;
    target->decorations = decoration;
}

static void read_decoration(Reader *reader, const InputItem *item)
{
    const InputItem *target =
        item_size(reader->input, item) > 1 ? input_find(reader->input, item_words(reader->input, item)[1]) : NULL;
    if (target && target->is_debug)
        return;
    Args args = reader_args(reader, item);
    decorate(reader, item, args.items[0].def, item->op, (Args){args.items + 1, args.count - 1});
}

static void read_group_decoration(Reader *reader, const InputItem *item)
{
    Module *module = reader->module;
    Args args = reader_args(reader, item);
    bool of_members = item->op == SpvOpGroupMemberDecorate;
    assert(args.items[0].def); /* the grammar makes it, and each target, an id */
    if (args.items[0].def->op != SpvOpDecorationGroup)
        input_reject(reader->input, item, "bad-operand", "its first operand is not a decoration group");
    ArgVec copy = {0};
    for (uint32_t i = 1; i < args.count; i += 1 + of_members) {
        assert(args.items[i].def);
        if (args.items[i].def->op == SpvOpDecorationGroup)
            input_reject(reader->input, item, "bad-operand", "it decorates a decoration group");
        for (const Inst *decoration = args.items[0].def->decorations; decoration; decoration = decoration->next) {
            copy.count = 0;
            if (of_members)
                vec_push(module->arena, copy, args.items[i + 1]);
            for_each_operand(operand, decoration)
                vec_push(module->arena, copy, operand_as_arg(operand));
            uint32_t member_op =
                decoration->op == SpvOpDecorateString ? SpvOpMemberDecorateString : SpvOpMemberDecorate;
            decorate(reader, item, args.items[i].def, of_members ? member_op : decoration->op, ARGS_OF(copy));
        }
    }
}

static void read_late_items(Reader *reader)
{
    Module *module = reader->module;
    InputItem *items = reader->input->items.items;
    for (uint32_t i = reader->input->first_function; i-- > 0;) {
        if (is_decoration_opcode(items[i].op))
            read_decoration(reader, &items[i]);
    }
    for (InputItem *item = items; item != items + reader->input->first_function; item++) {
        if (item->op == SpvOpGroupDecorate || item->op == SpvOpGroupMemberDecorate)
            read_group_decoration(reader, item);
        else if (item->op == SpvOpEntryPoint)
            vec_push(module->arena, module->entry_points, make(reader, item));
        else if (item->op == SpvOpExecutionMode || item->op == SpvOpExecutionModeId)
            vec_push(module->arena, module->execution_modes, make(reader, item));
    }
}

Module *read_module(Input *input)
{
    Module *module = ir_new_module(input->job);
    module->version = input->words[1];
    module->generator = input->words[2];
    vec_reserve(module->arena, module->insts, input->items.count);
    table_reserve(module->arena, &module->interned, input->first_function / 2);
    Reader reader = {.input = input, .module = module};

    note_decoration_targets(input);
    for (uint32_t i = 0; i < input->first_function; i++) {
        InputItem *item = &input->items.items[i];
        if (!read_word_constant(&reader, item) && !reader_skips(&reader, item))
            read_early_item(&reader, item);
    }
    if (!module->modes.count || module->modes.items[0]->op != SpvOpMemoryModel)
        job_fail(input->job, FAILURE_INVALID, "bad-layout", input->word_count,
                 "the module ends at word %u without an OpMemoryModel", input->word_count);
    module->structured =
        ir_has_capability(module, SpvCapabilityShader) || literal(module->modes.items[0], 1) != SpvMemoryModelOpenCL;
    read_functions(&reader);
    read_late_items(&reader);
    return module;
}

static void link_list(InstList list)
{
    for_each_in_list(inst, list)
        ir_relink_operands(inst);
}

/* SPIR-V sets this limit for all constructs. Only loops are held to it, since only they cost a pass their depth times
 * their size. */
static void check_loop_nesting(Function *function)
{
    enum {
        DEEPEST_NESTING = 1023
    };
    if (function->blocks.count <= DEEPEST_NESTING)
        return;
    cfg_analyze(function);
    Arena *scratch = function->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t *depths = NEW_ARRAY(scratch, uint32_t, function->blocks.count);
    for_each_block(block, function) {
        depths[block->index] = (block->loop ? depths[block->loop->index] : 0) + is_loop_header(block);
        if (depths[block->index] > DEEPEST_NESTING)
            ir_reject(function->module, terminator(block), "bad-structure",
                      "its loop is nested more than %d deep, which is SPIR-V's limit", DEEPEST_NESTING);
    }
    arena_rewind(scratch, mark);
}

void canonicalize_module(Module *module)
{
    for_each_function(function, module) {
        cfg_prune(function);
        check_loop_nesting(function);
        cfg_sort_predecessors(function);
        order_phis(function);
    }
    order_variables(module);
    for_each_function(function, module) {
        link_list(function->variables);
        for_each_block(block, function) {
            link_list(block->phis);
            link_list(block->body);
        }
    }
}
