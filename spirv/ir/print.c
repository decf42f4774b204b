#include "spirv/ir/print.h"

#include "spirv/job/text.h"

#include <stdio.h>

enum {
    LONGEST_FORMATTED = 128,
};

typedef struct Printer {
    Arena *arena;
    Namer namer;
    Text text;
    Insts shared; /* the types, constants and strings that have been named, and that sit in no list */
    IdNumbers is_listed;
} Printer;

static void put(Printer *printer, const char *format, ...) PRINTF_LIKE(2);
static void put(Printer *printer, const char *format, ...)
{
    char piece[LONGEST_FORMATTED];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    text_append(printer->arena, &printer->text, piece, strlen(piece));
}

static void put_character(Printer *printer, unsigned char character)
{
    bool is_plain = character >= ' ' && character <= '~' && character != '"' && character != '\\';
    put(printer, is_plain ? "%c" : "\\x%02x", character);
}

static void put_text(Printer *printer, const char *text)
{
    for (; *text; text++)
        put_character(printer, (unsigned char)*text);
}

static bool is_number_type(const Inst *type)
{
    return type->op == SpvOpTypeInt || (type->op == SpvOpTypeFloat && type->count == 1);
}

/* Writes the likes of `f32` and `u16x4`, if the type is that simple. */
static bool put_short_type(Printer *printer, const Inst *type)
{
    const Inst *scalar = type->op == SpvOpTypeVector ? arg(type, 0) : type;
    if (scalar->op == SpvOpTypeVoid || scalar->op == SpvOpTypeBool)
        put(printer, scalar->op == SpvOpTypeVoid ? "void" : "bool");
    else if (is_number_type(scalar))
        put(printer, "%c%u", scalar->op == SpvOpTypeFloat ? 'f' : literal(scalar, 1) ? 'i' : 'u', literal(scalar, 0));
    else
        return false;
    if (scalar != type)
        put(printer, "x%u", literal(type, 1));
    return true;
}

/* The value of an OpConstant or OpSpecConstant. Half floats and stranger ones are shown as bits. */
static void put_number(Printer *printer, const Inst *constant)
{
    const Inst *type = constant->type;
    assert(type);
    uint32_t low = literal(constant, 0);
    uint64_t bits = constant->count > 1 ? (uint64_t)literal(constant, 1) << 32 | low : low;
    float single;
    double twice;
    memcpy(&single, &low, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    if (type->op == SpvOpTypeInt && literal(type, 1))
        put(printer, "%lld", constant->count > 1 ? (long long)bits : (int32_t)low);
    else if (type->op == SpvOpTypeInt)
        put(printer, "%llu", (unsigned long long)bits);
    else if (is_number_type(type) && literal(type, 0) == 32)
        put(printer, "%.9g", (double)single);
    else if (is_number_type(type) && literal(type, 0) == 64)
        put(printer, "%.17g", twice);
    else
        put(printer, "0x%llx", (unsigned long long)bits);
}

static void put_id(Printer *printer, const Inst *inst)
{
    put(printer, "%%%u", inst->id);
    const char *name = printer->namer.name_of(printer->namer.context, inst);
    if (name && *name) {
        put(printer, ".");
        put_text(printer, name);
    }
}

static void put_reference(Printer *printer, Inst *inst)
{
    put(printer, " ");
    if (put_short_type(printer, inst))
        return;
    if (inst->op == SpvOpConstant && inst->flags & INST_SHARED && put_short_type(printer, inst->type)) {
        put(printer, "(");
        put_number(printer, inst);
        put(printer, ")");
        return;
    }
    put_id(printer, inst);
    if (inst->flags & INST_SHARED && !number_get(&printer->is_listed, inst)) {
        number_set(printer->arena, &printer->is_listed, inst, true);
        vec_push(printer->arena, printer->shared, inst);
    }
}

/* These take the index of an operand, and return that of the next. */

static uint32_t put_plain(Printer *printer, const Inst *inst, uint32_t at)
{
    if (arg(inst, at))
        put_reference(printer, arg(inst, at));
    else
        put(printer, " %u", literal(inst, at));
    return at + 1;
}

static uint32_t put_string(Printer *printer, const Inst *inst, uint32_t at)
{
    put(printer, " \"");
    for (bool ended = false; !ended && at < inst->count; at++) {
        for (uint32_t shift = 0; !ended && shift < 32; shift += 8) {
            unsigned char character = (unsigned char)(literal(inst, at) >> shift);
            ended = !character;
            if (!ended)
                put_character(printer, character);
        }
    }
    put(printer, "\"");
    return at;
}

/* Returns the pattern of the operands that the enumerant brings with it, or NULL. */
static const OperandPattern *put_enumerant(Printer *printer, const Enumeration *enumeration, uint32_t value)
{
    const OperandPattern *operands = enumeration ? enumerant_operands(enumeration, value) : NULL;
    if (operands)
        put(printer, " %s", enumerant_name(enumeration, value));
    else
        put(printer, " %u", value);
    return operands;
}

static void put_mask(Printer *printer, const Enumeration *enumeration, uint32_t mask)
{
    if (!mask)
        put(printer, " None");
    for (; mask; mask &= mask - 1)
        put_enumerant(printer, enumeration, mask & (0 - mask));
}

/* Follows the grammar for as long as that is simple, and shows the rest as ids and numbers. */
static void put_operands(Printer *printer, const Inst *inst, const OperandPattern *pattern)
{
    for (uint32_t at = 0; at < inst->count;) {
        OperandClass kind = pattern ? (OperandClass)pattern->operand_class : OPERAND_END;
        const OperandPattern *next = kind == OPERAND_END || pattern->quantity == QUANTITY_ANY ? pattern : pattern + 1;
        if (arg(inst, at) || kind == OPERAND_END || kind == OPERAND_LITERAL) {
            at = put_plain(printer, inst, at);
        } else if (kind == OPERAND_STRING) {
            at = put_string(printer, inst, at);
        } else if (kind == OPERAND_ENUM) {
            const OperandPattern *own =
                put_enumerant(printer, grammar_operand_kind(pattern->kind), literal(inst, at++));
            next = own && own->operand_class != OPERAND_END ? own : next;
        } else if (kind == OPERAND_MASK) {
            put_mask(printer, grammar_operand_kind(pattern->kind), literal(inst, at++));
            next = NULL;
        } else if (kind == OPERAND_EXTENDED_OPCODE) {
            put_enumerant(printer, grammar_extended_set(arg(inst, 0)->text), literal(inst, at++));
            next = NULL;
        } else if (kind == OPERAND_NESTED_OPCODE && opcode_is_known(literal(inst, at))) {
            put(printer, " %s", opcode_name(literal(inst, at++)));
        } else {
            next = NULL;
        }
        pattern = next;
    }
}

static void put_body(Printer *printer, const Inst *inst)
{
    if (inst->op == SpvOpString || inst->op == SpvOpExtInstImport || inst->op == SpvOpExtension) {
        put(printer, " \"");
        put_text(printer, inst->text);
        put(printer, "\"");
    } else if (inst->op == SpvOpConstant || inst->op == SpvOpSpecConstant) {
        put(printer, " ");
        put_number(printer, inst);
    } else if (inst->op == SpvOpPhi) {
        for (uint32_t i = 0; i < inst->count; i++) {
            put(printer, i ? "," : "");
            put_plain(printer, inst, i);
            put(printer, " from ");
            put_id(printer, &inst->block->preds.items[i].block->label);
        }
    } else if (inst->block && inst == terminator(inst->block)) {
        put_operands(printer, inst, NULL);
        for_each_succ(succ, inst->block) {
            put(printer, succ == inst->block->succs.items ? " -> " : ", ");
            put_id(printer, &succ->block->label);
        }
    } else {
        put_operands(printer, inst, opcode_operands(inst->op));
    }
}

static void put_inst(Printer *printer, const char *indent, const Inst *inst)
{
    put(printer, "%s", indent);
    if (opcode_traits(inst->op) & TRAIT_HAS_RESULT) {
        put_id(printer, inst);
        put(printer, " = ");
    }
    put(printer, "%s", opcode_name(inst->op));
    if (inst->type)
        put_reference(printer, inst->type);
    put_body(printer, inst);
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        put(printer, decoration == inst->decorations ? "  ;" : ",");
        put_operands(printer, decoration, opcode_operands(decoration->op) + 1);
    }
    put(printer, "\n");
}

static void put_list(Printer *printer, const char *indent, InstList list)
{
    for_each_in_list(inst, list)
        put_inst(printer, indent, inst);
}

static void put_all(Printer *printer, Insts insts)
{
    for_each(Inst, inst, insts)
        put_inst(printer, "", inst);
}

static void put_role(Printer *printer, const char *role, const Block *block)
{
    put(printer, " %s ", role);
    if (block)
        put_id(printer, &block->label);
    else
        put(printer, "unreachable");
}

static void put_block(Printer *printer, const Block *block)
{
    put_id(printer, &block->label);
    put(printer, ":");
    if (block->merge_inst) {
        bool is_loop = block->merge_inst->op == SpvOpLoopMerge;
        put(printer, " %s", opcode_name(block->merge_inst->op));
        put_operands(printer, block->merge_inst, opcode_operands(block->merge_inst->op) + 1 + is_loop);
        put_role(printer, "merge", block->merge);
        if (is_loop)
            put_role(printer, "continue", block->continue_target);
    }
    put(printer, "\n");
    put_list(printer, "    ", block->phis);
    put_list(printer, "    ", block->body);
}

const char *print_module(const Module *module, Namer namer)
{
    Printer printer = {.arena = module->scratch, .namer = namer};
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        put(&printer, "OpCapability");
        put_enumerant(&printer, grammar_capabilities(), module->capabilities.items[i]);
        put(&printer, "\n");
    }
    put_all(&printer, module->extensions);
    put_all(&printer, module->modes);
    put_all(&printer, module->entry_points);
    put_all(&printer, module->execution_modes);
    put_list(&printer, "", module->globals);
    for_each_function(function, module) {
        put_inst(&printer, "\n", &function->def);
        put_list(&printer, "    ", function->parameters);
        put_list(&printer, "    ", function->variables);
        for_each_block(block, function)
            put_block(&printer, block);
    }
    put(&printer, "\n");
    put_all(&printer, module->trailers);
    for (uint32_t i = 0; i < printer.shared.count; i++)
        put_inst(&printer, "", printer.shared.items[i]);
    return text_string(printer.text);
}
