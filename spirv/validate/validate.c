/* The one walk over the module, in binary order, and the words that messages use for types. */
#include "spirv/validate/validator.h"

#include <stdio.h>
#include <string.h>

ValidateOptions validate_options_for(const char *target_env)
{
    enum {
        NAME_LENGTH = 6
    };
    static const char names[][NAME_LENGTH + 1] = {
        [CLIENT_VULKAN] = "vulkan", [CLIENT_OPENCL] = "opencl", [CLIENT_OPENGL] = "opengl"};
    for (Client client = CLIENT_VULKAN; target_env && client < COUNT_OF(names); client++) {
        if (strncmp(target_env, names[client], NAME_LENGTH) == 0 && strlen(target_env) >= NAME_LENGTH + 3)
            return (ValidateOptions){
                .client = client,
                .client_version = SPIRV_VERSION(target_env[NAME_LENGTH] - '0', target_env[NAME_LENGTH + 2] - '0')};
    }
    return (ValidateOptions){.client = CLIENT_UNIVERSAL};
}

const Inst *value_type(const Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *def = index < inst->count ? arg(inst, index) : NULL;
    REQUIRE(v, inst, def && def->type && def->op != SpvOpFunction, "bad-operand", "operand %u is not a value",
            index + 1);
    return def->type;
}

const char *describe_type(const Validator *v, const Inst *type)
{
    enum {
        SIZE = 64
    };
    char *text = arena_alloc(v->scratch, SIZE);
    const Inst *column = type->op == SpvOpTypeMatrix ? arg(type, 0) : type;
    const Inst *scalar = component_type(column);
    if (!is_scalar_type(scalar)) {
        (void)snprintf(text, SIZE, "the %s at word %u", opcode_name(type->op), type->word_offset);
        return text;
    }
    const char *kind = scalar->op == SpvOpTypeFloat              ? "float"
                       : scalar->count > 1 && literal(scalar, 1) ? "int"
                                                                 : "uint";
    int length =
        scalar->count ? snprintf(text, SIZE, "%s%u", kind, scalar_width(scalar)) : snprintf(text, SIZE, "bool");
    if (column != scalar)
        length += snprintf(text + length, (size_t)(SIZE - length), "x%u", component_count(column));
    if (column != type)
        (void)snprintf(text + length, (size_t)(SIZE - length), "x%u", part_count(type));
    return text;
}

const char *operand_name(uint32_t op, uint32_t position, uint32_t value)
{
    return enumerant_name(grammar_operand_kind(opcode_operands(op)[position].kind), value);
}

static void check_globals(Validator *v)
{
    const Input *input = v->input;
    for (const InputItem *item = input->items.items; item != input->items.items + input->first_function; item++) {
        const Inst *inst = item->inst;
        if (!inst || item->op == SpvOpString || item->op == SpvOpExtension || item->op == SpvOpExtInstImport ||
            item->op == SpvOpDecorationGroup)
            continue;
        /* The invariants have all the rules for a plain number, which debug info has by the thousand. */
        if (item->op == SpvOpConstant && !inst->decorations)
            continue;
        check_requirements(v, inst);
        uint32_t traits = opcode_traits(item->op);
        if (traits & TRAIT_TYPE)
            check_type(v, item);
        else if (is_variable(inst))
            check_variable(v, inst);
        else if (is_constant_or_undef(inst))
            check_constant(v, inst);
        if (inst->decorations)
            check_decorations(v, inst);
    }
}

static void check_operands(Validator *v, const Inst *inst)
{
    for_each_operand(operand, inst) {
        const Inst *def = operand->def;
        if (!def)
            continue;
        if (def->flags & INST_GLOBAL) {
            if (is_variable(def) && v->facts[def->id] != v->function) {
                v->facts[def->id] = v->function;
                vec_push(v->scratch, v->function->globals, def);
            }
            continue;
        }
        REQUIRE(v, inst, def->word_offset < inst->word_offset || inst->op == SpvOpPhi, "use-before-definition",
                "it uses the %s at word %u, which comes later", opcode_name(def->op), def->word_offset);
        if (def->op == SpvOpSampledImage)
            REQUIRE(v, inst, def->block == inst->block && inst->op != SpvOpPhi && inst->op != SpvOpSelect, "bad-image",
                    "an OpSampledImage may be used only in its own block, and not by OpPhi or OpSelect");
    }
}

static void check_code(Validator *v)
{
    const Input *input = v->input;
    const InputItem *end = input->items.items + input->items.count;
    bool variables_may_follow = false;
    for (const InputItem *item = input->items.items + input->first_function; item != end; item++) {
        const Inst *inst = item->inst;
        if (!inst || item->op == SpvOpLabel)
            continue;
        check_requirements(v, inst);
        if (item->op == SpvOpFunction) {
            v->function = v->facts[inst->id] = NEW(v->scratch, FunctionFacts);
            check_function(v, as_function(item->inst));
            check_control_flow(v, as_function(item->inst));
            variables_may_follow = true;
        } else if (is_variable(inst)) {
            REQUIRE(v, inst, variables_may_follow, "bad-layout", "variables must come first in their function");
            check_variable(v, inst);
        } else if (item->op == SpvOpUndef) {
            check_constant(v, inst);
        } else if (inst->block && item->op != SpvOpFunctionParameter) {
            variables_may_follow &= inst->op == SpvOpExtInst && arg(inst, 0)->set == SET_NON_SEMANTIC;
            check_operands(v, inst);
            check_instruction(v, inst);
        }
        if (inst->decorations)
            check_decorations(v, inst);
    }
}

void validate_module(const Input *input, Module *module, const ValidateOptions *options)
{
    ArenaMark mark = arena_mark(module->scratch);
    Validator validator = {.input = input,
                           .module = module,
                           .scratch = module->scratch,
                           .options = *options,
                           .vulkan = options->client == CLIENT_VULKAN,
                           .facts = NEW_ARRAY(module->scratch, void *, module->insts.count)};
    validate_layout(input, false);
    if (input->misplaced_swizzle_user && !options->is_relaxed)
        input_reject(input, input->misplaced_swizzle_user, "use-before-definition",
                     "it uses a swizzle of a constant outside the function that computes it, which optimizing repairs");
    collect_capabilities(&validator);
    check_memory_model(&validator);
    check_globals(&validator);
    check_code(&validator);
    check_entry_points(&validator);
    arena_rewind(module->scratch, mark);
}
