#include "spirv/ir/enumerants.h"

#include "spirv/ir/decorations.h"

typedef struct Walk {
    const Inst *inst;
    EnumerantVisitor *visit;
    void *context;
    uint32_t at;
} Walk;

// NOLINTBEGIN(misc-no-recursion): as deep as the grammar nests

static void follow(Walk *walk, const OperandPattern *pattern);

static void take_enumerant(Walk *walk, const Enumeration *enumeration, uint32_t value)
{
    walk->visit(walk->context, walk->inst, enumeration, value);
    follow(walk, enumerant_operands(enumeration, value));
}

static void take_operand(Walk *walk, OperandPattern pattern)
{
    const Inst *inst = walk->inst;
    uint32_t word = literal(inst, walk->at++);
    const Enumeration *set;
    switch ((OperandClass)pattern.operand_class) {
    case OPERAND_STRING:
        while (word >> 24 && walk->at < inst->count)
            word = literal(inst, walk->at++);
        break;
    case OPERAND_ENUM:
        take_enumerant(walk, grammar_operand_kind(pattern.kind), word);
        break;
    case OPERAND_MASK:
        for (; word; word &= word - 1)
            take_enumerant(walk, grammar_operand_kind(pattern.kind), word & (0U - word));
        break;
    case OPERAND_EXTENDED_OPCODE:
        set = grammar_extended_set(arg(inst, 0)->text);
        if (set)
            take_enumerant(walk, set, word);
        break;
    case OPERAND_NESTED_OPCODE:
        follow(walk, opcode_operands(word));
        break;
    default:
        break;
    }
}

static void follow(Walk *walk, const OperandPattern *pattern)
{
    for (; pattern->operand_class != OPERAND_END && walk->at < walk->inst->count;
         pattern += pattern->quantity != QUANTITY_ANY)
        take_operand(walk, *pattern);
}

// NOLINTEND(misc-no-recursion)

/* The IR leaves out a decoration's target and a merge instruction's labels. */
static uint32_t omitted_operands(const Inst *inst)
{
    if (inst->op == SpvOpLoopMerge)
        return 2;
    return inst->op == SpvOpSelectionMerge || inst->op == SpvOpDecorate || inst->op == SpvOpDecorateId ||
           inst->op == SpvOpDecorateString || decorates_member(inst);
}

void visit_enumerants(const Inst *inst, EnumerantVisitor *visit, void *context)
{
    Walk walk = {inst, visit, context, 0};
    follow(&walk, opcode_operands(inst->op) + omitted_operands(inst));
}
