/* Reads functions: first every instruction is made, since code may name later ids, and then operands become links and
 * labels become edges. */
#include "spirv/binary/reader_internal.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

typedef struct FunctionReader {
    Reader *reader;
    Function *function;
    InputItem *begin; /* the OpFunction */
    InputItem *end;   /* the OpFunctionEnd */
    Block *block;     /* the one that is open */
} FunctionReader;

static _Noreturn void misplaced(const FunctionReader *state, const InputItem *item, const char *why)
{
    input_reject(state->reader->input, item, "bad-layout", "%s", why);
}

static bool is_merge_opcode(uint32_t op)
{
    return op == SpvOpSelectionMerge || op == SpvOpLoopMerge;
}

static bool belongs_outside_functions(uint32_t op)
{
    return opcode_traits(op) & (TRAIT_TYPE | TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) ||
           (op <= SpvOpCapability && op != SpvOpExtInst) || (op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate) ||
           op == SpvOpDecorateId || op == SpvOpExecutionModeId || op == SpvOpDecorateString ||
           op == SpvOpMemberDecorateString;
}

static void open_block(FunctionReader *state, InputItem *item)
{
    if (state->block)
        misplaced(state, item, "the block before it has no terminator");
    state->block = ir_new_block(state->reader->module);
    state->block->label.word_offset = item->offset;
    item->inst = &state->block->label;
    cfg_add_block(state->function, state->block);
}

static void place(FunctionReader *state, const InputItem *item, Inst *inst)
{
    Block *block = state->block;
    if (inst->op == SpvOpFunctionParameter) {
        if (state->function->blocks.count)
            misplaced(state, item, "it comes after the function's first block");
        list_insert(&state->function->parameters, NULL, inst);
        return;
    }
    if (!block)
        misplaced(state, item, "it is not inside a block");
    bool terminates = opcode_traits(inst->op) & TRAIT_TERMINATOR;
    if (block->merge_inst && !terminates)
        misplaced(state, item, "it stands between a merge instruction and its branch");
    if (is_merge_opcode(inst->op)) {
        block->merge_inst = inst;
        inst->block = block;
        return;
    }
    if (inst->op == SpvOpPhi && block->body.first)
        misplaced(state, item, "it is not at the start of its block");
    if (inst->op == SpvOpPhi && block == entry_block(state->function))
        misplaced(state, item, "it is in the function's first block, which has no predecessors");
    if (is_variable(inst) && block != entry_block(state->function))
        misplaced(state, item, "it is not in the function's first block");
    ir_append(block, inst);
    if (terminates)
        state->block = NULL;
}

static void make_instruction(FunctionReader *state, InputItem *item)
{
    Reader *reader = state->reader;
    Inst *type = reader_result_type(reader, item);
    if (item->op == SpvOpUndef) {
        item->inst = constant_undef(reader->module, type);
        return;
    }
    if (belongs_outside_functions(item->op))
        misplaced(state, item, "it cannot stand inside a function");
    uint32_t count = item_size(reader->input, item) - first_operand_word(item->op);
    item->inst = ir_new(reader->module, item->op, type, item->op == SpvOpPhi ? count / 2 : count);
    item->inst->word_offset = item->offset;
    place(state, item, item->inst);
}

static void make_instructions(FunctionReader *state)
{
    Input *input = state->reader->input;
    InputItem *item = state->begin + 1;
    for (; item != input->items.items + input->items.count && item->op != SpvOpFunctionEnd; item++) {
        if (reader_skips(state->reader, item))
            continue;
        if (item->op == SpvOpFunction)
            misplaced(state, item, "the function before it has no OpFunctionEnd");
        if (item->op == SpvOpLabel)
            open_block(state, item);
        else
            make_instruction(state, item);
    }
    if (item == input->items.items + input->items.count)
        input_reject(input, state->begin, "truncated-module", "the module ends at word %u, inside this function",
                     input->word_count);
    if (state->block)
        misplaced(state, item, "the block before it has no terminator");
    state->end = item;
    for_each_in_list(parameter, state->function->parameters)
        parameter->block = state->function->blocks.count ? entry_block(state->function) : NULL;
}

static Block *as_block(const FunctionReader *state, const InputItem *item, const Inst *label)
{
    if (label->op != SpvOpLabel || label->block->function != state->function)
        input_reject(state->reader->input, item, "bad-branch-target",
                     "it names something that is not a block of its function");
    return label->block;
}

static void set_operand(Inst *inst, uint32_t index, Arg value)
{
    inst->operands[index].def = value.def;
    if (!value.def)
        inst->operands[index].literal = value.literal;
}

static void read_merge(const FunctionReader *state, const InputItem *item, Args args)
{
    Inst *inst = item->inst;
    uint32_t labels = inst->op == SpvOpLoopMerge ? 2 : 1;
    Block *merge = as_block(state, item, args.items[0].def);
    Block *continue_target = labels == 2 ? as_block(state, item, args.items[1].def) : NULL;
    if (merge->merge_of || (continue_target && continue_target->continue_of))
        input_reject(state->reader->input, item, "bad-structure", "another header already claims the same block");
    if (merge == inst->block || merge == continue_target)
        input_reject(state->reader->input, item, "bad-structure", "its merge block is its header or continue target");
    inst->count -= labels;
    for (uint32_t i = 0; i < inst->count; i++)
        set_operand(inst, i, args.items[labels + i]);
    cfg_set_header(inst->block, inst, merge, continue_target);
}

static void read_branch(const FunctionReader *state, const InputItem *item, Args args)
{
    Inst *inst = item->inst;
    inst->count = 0;
    for (uint32_t i = 0; i < args.count; i++) {
        if (args.items[i].def && (i || inst->op == SpvOpBranch))
            cfg_connect(inst->block, as_block(state, item, args.items[i].def));
        else
            set_operand(inst, inst->count++, args.items[i]);
    }
}

static void read_operands(const FunctionReader *state, const InputItem *item)
{
    Args args = reader_args(state->reader, item);
    if (is_merge_opcode(item->op)) {
        read_merge(state, item, args);
    } else if (item->op == SpvOpBranch || item->op == SpvOpBranchConditional || item->op == SpvOpSwitch) {
        read_branch(state, item, args);
    } else {
        for (uint32_t i = 0; i < args.count; i++)
            set_operand(item->inst, i, args.items[i]);
    }
}

/* `incoming` is by block index, and all NULL between calls. */
static void read_phi(const FunctionReader *state, const InputItem *item, Inst **incoming)
{
    Input *input = state->reader->input;
    Args args = reader_args(state->reader, item);
    Inst *phi = item->inst;
    if (args.count % 2)
        input_reject(input, item, "bad-phi", "its last value has no parent block");
    for (uint32_t i = 0; i < args.count; i += 2) {
        Inst **value = &incoming[as_block(state, item, args.items[i + 1].def)->index];
        if (*value)
            input_reject(input, item, "bad-phi", "it names one parent block twice");
        *value = args.items[i].def;
    }
    while (phi->count < phi->block->preds.count)
        ir_append_operand(state->reader->module, phi, LITERAL(0));
    for (uint32_t i = 0; i < phi->block->preds.count; i++) {
        const Block *pred = predecessor(phi->block, i);
        if (!incoming[pred->index])
            input_reject(input, item, "bad-phi", "it has no value for the block at word %u", pred->label.word_offset);
        phi->operands[i].def = incoming[pred->index];
    }
    for_each_pred(pred, phi->block)
        incoming[pred->block->index] = NULL;
    for (uint32_t i = 1; i < args.count; i += 2) {
        if (incoming[args.items[i].def->block->index])
            input_reject(input, item, "bad-phi", "it names a block that is not a predecessor");
    }
}

static void connect_instructions(const FunctionReader *state)
{
    for (const InputItem *item = state->begin + 1; item != state->end; item++) {
        if (item->inst && item->op != SpvOpPhi && item->op != SpvOpUndef)
            read_operands(state, item);
    }
    Arena *scratch = state->reader->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    Inst **incoming = NEW_ARRAY(scratch, Inst *, state->function->blocks.count);
    uint32_t index = 0;
    for_each_block(block, state->function)
        block->index = index++;
    for (const InputItem *item = state->begin + 1; item != state->end; item++) {
        if (item->op == SpvOpPhi)
            read_phi(state, item, incoming);
    }
    arena_rewind(scratch, mark);
}

/* Returns the OpFunctionEnd. */
static InputItem *read_function(Reader *reader, InputItem *item)
{
    Module *module = reader->module;
    Inst *def = reader_operand(reader, item, item_words(reader->input, item)[2]);
    def->word_offset = item->offset;
    def->type = reader_result_type(reader, item);
    Args args = reader_args(reader, item);
    for (uint32_t i = 0; i < args.count; i++)
        ir_append_operand(module, def, args.items[i]);
    vec_push(module->arena, module->functions, as_function(def));

    FunctionReader state = {.reader = reader, .function = as_function(def), .begin = item};
    reader->function = item;
    make_instructions(&state);
    connect_instructions(&state);
    reader->function = NULL;
    return state.end;
}

void read_functions(Reader *reader)
{
    Input *input = reader->input;
    for (uint32_t i = input->first_function; i < input->items.count; i++) {
        InputItem *item = &input->items.items[i];
        if (item->op == SpvOpFunction)
            i = (uint32_t)(read_function(reader, item) - input->items.items);
        else if (!reader_skips(reader, item))
            vec_push(reader->module->arena, reader->module->trailers, reader_note(reader, item));
    }
}
