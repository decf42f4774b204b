/* What values, parameters and results depend on. The value of a pointer is its address, not what it points at. */
#include "opt/lints/uniformity.h"
#include "spirv/ir/types.h"

static uint32_t part_of(const Inst *type, uint32_t index)
{
    return index < PART_LIMIT && (type->op == SpvOpTypeStruct || type->op == SpvOpTypeVector) ? index : WHOLE;
}

Node *value_at(Uniformity *analysis, Inst *value, uint32_t part, Block *user)
{
    if (!value || !value->type || (!analysis->uses_forms && (!value->block || is_variable(value))))
        return NULL;
    Node *node = node_for(analysis, NODE_VALUE, value, NULL, part_of(value->type, part));
    return seen_from(analysis, node, value->block, user);
}

Node *outcome_of(Uniformity *analysis, Inst *call, Node *output)
{
    Node *outcome = new_node(analysis, NODE_OUTCOME, call);
    outcome->subject = output;
    carry(add_dependence(analysis, outcome, output, DEPENDENCE_OUT_OF_CALL), 1);
    return outcome;
}

static Dependence *depend_on_operand(Uniformity *analysis, Node *node, uint32_t operand, uint32_t part)
{
    return depend(analysis, node, value_at(analysis, arg(node->inst, operand), part, node->inst->block));
}

static uint32_t width_of(const Inst *value)
{
    return value->type ? component_count(value->type) : 1;
}

/* Depends on one of the parts that the first `count` operands supply between them. */
static void depend_on_component(Uniformity *analysis, Node *node, uint32_t count, uint32_t component)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t width = node->inst->type->op == SpvOpTypeVector ? width_of(arg(node->inst, i)) : 1;
        if (component < width) {
            carry(depend_on_operand(analysis, node, i, node->inst->type->op == SpvOpTypeVector ? component : WHOLE),
                  node->part != WHOLE);
            return;
        }
        component -= width;
    }
}

bool is_binary_arithmetic(const Inst *inst)
{
    return (inst->op >= SpvOpIAdd && inst->op <= SpvOpFMod) || (inst->op >= SpvOpIEqual && inst->op <= SpvOpBitwiseAnd);
}

static bool keeps_integer(const Inst *inst)
{
    Inst *from =
        inst->op == SpvOpBitcast || inst->op == SpvOpUConvert || inst->op == SpvOpSConvert ? arg(inst, 0)->type : NULL;
    return from && component_type(from)->op == SpvOpTypeInt && component_type(inst->type)->op == SpvOpTypeInt &&
           component_count(from) == component_count(inst->type) &&
           scalar_width(component_type(from)) <= scalar_width(component_type(inst->type));
}

/* Follows one part, as far as the instruction keeps parts apart. Returns false if all its operands are wanted whole. */
static bool expand_part(Uniformity *analysis, Node *node)
{
    const Inst *inst = node->inst;
    if (inst->op == SpvOpVectorShuffle) {
        for (uint32_t i = 2; i < inst->count; i++) {
            if (node->part == WHOLE || node->part == i - 2)
                depend_on_component(analysis, node, 2, literal(inst, i));
        }
        return true;
    }
    if (node->part == WHOLE)
        return false;
    if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite) {
        depend_on_component(analysis, node, inst->count, node->part);
    } else if (inst->op == SpvOpCompositeInsert && inst->count > 2) {
        if (literal(inst, 2) == node->part)
            carry(depend_on_operand(analysis, node, 0, WHOLE), inst->count == 3);
        if (literal(inst, 2) != node->part || inst->count > 3)
            carry(depend_on_operand(analysis, node, 1, node->part), literal(inst, 2) != node->part);
    } else if (is_binary_arithmetic(inst)) {
        depend_on_operand(analysis, node, 0, node->part);
        depend_on_operand(analysis, node, 1, node->part);
    } else {
        depend(analysis, node, node_for(analysis, NODE_VALUE, node->inst, NULL, WHOLE));
    }
    return true;
}

static void expand_operands(Uniformity *analysis, Node *node)
{
    Inst *inst = node->inst;
    bool reads = ir_traits(inst) & TRAIT_READS;
    for_each_operand(operand, inst) {
        Inst *value = operand->def;
        if (reads && value && value->type && is_pointer_type(value->type))
            depend_on_memory(analysis, node, inst, value, WHOLE);
        else
            depend_on_operand(analysis, node, operand_index(operand), WHOLE);
    }
}

static void expand_phi(Uniformity *analysis, Node *node)
{
    Inst *phi = node->inst;
    Node *join = new_node(analysis, NODE_JOIN, phi);
    join->block = phi->block;
    bool all_same = true;
    for (uint32_t i = 0; i < phi->count; i++) {
        carry(depend_on_operand(analysis, join, i, node->part), i + 1);
        all_same &= arg(phi, i) == arg(phi, 0);
    }
    if (!all_same)
        depend(analysis, join, arrival_at(analysis, phi->block));
    carry(depend(analysis, node, join), 1);
}

void expand_value(Uniformity *analysis, Node *node)
{
    Inst *inst = node->inst;
    if (is_variable(inst) || uniform_regardless(inst) >= analysis->group)
        return;
    node->is_source = uniform_at_best(inst) < analysis->group;
    if (node->is_source)
        return;
    switch (keeps_integer(inst) ? SpvOpCopyObject : inst->op) {
    case SpvOpFunctionParameter:
        carry(depend(analysis, node, node_for(analysis, NODE_PARAMETER, inst, NULL, node->part)), 1);
        break;
    case SpvOpFunctionCall:
        carry(depend(analysis, node,
                     outcome_of(analysis, inst, node_for(analysis, NODE_RESULT, arg(inst, 0), NULL, node->part))),
              1);
        break;
    case SpvOpLoad:
        carry(depend_on_memory(analysis, node, inst, arg(inst, 0), node->part), 1);
        break;
    case SpvOpPhi:
        expand_phi(analysis, node);
        break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        carry(depend_on_operand(analysis, node, 0, node->part), 1);
        break;
    case SpvOpCompositeExtract:
        carry(depend_on_operand(analysis, node, 0, inst->count > 1 ? literal(inst, 1) : WHOLE),
              inst->count == 2 && node->part == WHOLE && part_of(arg(inst, 0)->type, literal(inst, 1)) != WHOLE);
        break;
    default:
        if (!expand_part(analysis, node))
            expand_operands(analysis, node);
    }
}

void expand_input(Uniformity *analysis, Node *input)
{
    Function *function = input->kind == NODE_ENTRY ? as_function(input->inst) : input->inst->block->function;
    Body *body = body_of(analysis, function);
    vec_push(analysis->arena, body->inputs, input);
    for_each(Inst, call, routine_of(analysis->linter, function)->calls) {
        Node *argument = node_for(analysis, NODE_ARGUMENT, call, input, WHOLE);
        carry(add_dependence(analysis, input, argument, DEPENDENCE_INTO_CALL),
              input->kind == NODE_ENTRY ? 0 : input->ways + 1);
        if (input->kind == NODE_ENTRY) {
            depend(analysis, argument, control_at(analysis, call));
            continue;
        }
        Inst *value = argument_for(analysis->linter, call, input->inst)->def;
        if (input->kind == NODE_POINTEE_IN)
            carry(depend_on_memory(analysis, argument, call, value, input->part), 1);
        else
            carry(depend(analysis, argument, value_at(analysis, value, input->part, call->block)), 1);
    }
}

void expand_result(Uniformity *analysis, Node *result)
{
    Function *function = as_function(result->inst);
    const Inst *last = NULL;
    bool may_differ = false;
    for_each_block(block, function) {
        if (terminator(block)->op != SpvOpReturnValue)
            continue;
        Inst *value = arg(terminator(block), 0);
        carry(depend(analysis, result, value_at(analysis, value, result->part, block)), result->ways + 1);
        may_differ |= (last && value != last) || (block->loop && value->block);
        last = value;
    }
    if (may_differ)
        depend(analysis, result, returns_apart(analysis, function));
}
