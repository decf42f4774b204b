/* The globals are listed before their users, so one walk carries a value through any chain of operations. */
#include "opt/transforms/spec_constants.h"

#include "opt/edit/edit.h"
#include "opt/edit/spec.h"
#include "opt/fold/constant.h"

typedef struct Resolver {
    Pass *pass;
    FloatRules rules;
    ArgVec args;
    bool resized_array;
    bool changed_interned;
} Resolver;

static Args operands_from(Resolver *resolver, const Inst *inst, uint32_t first)
{
    resolver->args.count = 0;
    for (uint32_t i = first; i < inst->count; i++)
        vec_push(resolver->pass->scratch, resolver->args, operand_as_arg(&inst->operands[i]));
    return ARGS_OF(resolver->args);
}

Inst *spec_default(Module *module, const Inst *spec)
{
    if (spec->op != SpvOpSpecConstant)
        return constant_bool(module, spec->op == SpvOpSpecConstantTrue);
    ArgVec words = {0};
    for_each_operand(operand, spec)
        vec_push(module->arena, words, LITERAL(operand->literal));
    return intern(module, SpvOpConstant, spec->type, ARGS_OF(words));
}

/* The part that an extraction names, even if other parts are still open. `in` is the composite and the indexes. */
static Inst *extracted_part(Module *module, Args in)
{
    Inst *value = in.count ? in.items[0].def : NULL;
    for (uint32_t i = 1; value && i < in.count; i++) {
        uint32_t index = in.items[i].literal;
        if (value->op == SpvOpSpecConstantComposite)
            value = index < value->count ? arg(value, index) : NULL;
        else
            value = is_constant(value) ? constant_part(module, value, index) : NULL;
    }
    return value;
}

/* A feature that is switched off decides `feature && other`, however open the other one is. */
Inst *spec_fold_partly(Module *module, uint32_t op, Args in)
{
    uint64_t bits;
    if (op == SpvOpCompositeExtract)
        return extracted_part(module, in);
    if (op == SpvOpSelect && in.count == 3 && constant_bits(in.items[0].def, &bits))
        return in.items[bits ? 1 : 2].def;
    for (uint32_t i = 0; (op == SpvOpLogicalAnd || op == SpvOpLogicalOr) && in.count == 2 && i < 2; i++) {
        if (constant_bits(in.items[i].def, &bits))
            return in.items[bits == (op == SpvOpLogicalOr) ? i : 1 - i].def;
    }
    return NULL;
}

static Inst *fold_operation(Resolver *resolver, const Inst *spec)
{
    Args in = operands_from(resolver, spec, 1);
    Inst *value = fold_constant(resolver->pass, &resolver->rules, literal(spec, 0), spec->type, in, spec);
    return value ? value : spec_fold_partly(resolver->pass->module, literal(spec, 0), in);
}

static Inst *fold_composite(Resolver *resolver, const Inst *spec)
{
    for_each_operand(part, spec) {
        if (!(part->def->flags & INST_PLAIN))
            return NULL;
    }
    return intern(resolver->pass->module, SpvOpConstantComposite, spec->type, operands_from(resolver, spec, 0));
}

static void fold_extractions(Resolver *resolver, const Inst *composite)
{
    for_each_use(use, composite) {
        Inst *user = use->user;
        if (user->op != SpvOpCompositeExtract)
            continue;
        Inst *part = extracted_part(resolver->pass->module, operands_from(resolver, user, 0));
        if (part && part->type == user->type && pass_step(resolver->pass))
            edit_replace(resolver->pass, user, part);
    }
}

static void require_positive(const Module *module, const Inst *spec, const Inst *value, const char *what)
{
    uint64_t bits;
    if (!constant_bits(value, &bits) || value->type->op != SpvOpTypeInt)
        return;
    if (!bits || (literal(value->type, 1) && bits >> (scalar_width(value->type) - 1)))
        job_fail(module->job, FAILURE_INVALID, "bad-spec-value", spec->word_offset,
                 "with these values of the spec constants, %s would be less than 1", what);
}

static bool is_workgroup_size(const Inst *inst)
{
    const Inst *built_in = find_decoration(inst, SpvDecorationBuiltIn);
    return (built_in && decoration_value(built_in) == SpvBuiltInWorkgroupSize) ||
           (inst->op == SpvOpExecutionModeId && literal(inst, 1) == SpvExecutionModeLocalSizeId);
}

static void resolve(Resolver *resolver, Inst *spec, Inst *value)
{
    const Module *module = resolver->pass->module;
    for_each_use(use, spec) {
        if (use->user->op == SpvOpTypeArray) {
            require_positive(module, spec, value, "the length of an array");
            resolver->resized_array = true;
        } else if (use->user->flags & INST_SHARED) {
            resolver->changed_interned = true;
        } else if (is_workgroup_size(use->user)) {
            require_positive(module, spec, value, "the size of a workgroup");
        }
    }
    edit_resolve_spec_constant(resolver->pass, spec, value);
}

static void check_part_count(const Module *module, const Inst *composite)
{
    uint32_t length = composite->type->op == SpvOpTypeArray ? part_count(composite->type) : 0;
    if (length && length != composite->count)
        job_fail(module->job, FAILURE_INVALID, "bad-spec-value", composite->word_offset,
                 "with these values of the spec constants, an array of %u elements would be made from %u", length,
                 composite->count);
}

/* The indexes follow operand `composite`. */
static void check_indexes(const Module *module, const Inst *inst, uint32_t composite)
{
    const Inst *type = arg(inst, composite)->type;
    for (uint32_t i = composite + 1; type && i < inst->count; type = part_type(type, literal(inst, i++))) {
        if (type->op == SpvOpTypeArray && part_count(type) && literal(inst, i) >= part_count(type))
            job_fail(module->job, FAILURE_INVALID, "bad-spec-value", inst->word_offset,
                     "with these values of the spec constants, an array of %u elements would be asked for element %u",
                     part_count(type), literal(inst, i));
    }
}

/* A composite or a literal index that suited an array of open length need not suit the length that it got. */
static void check_array_values(const Module *module)
{
    for (uint32_t id = 1; id < module->insts.count; id++) {
        const Inst *inst = module->insts.items[id];
        if (is_erased(inst))
            continue;
        if (inst->op == SpvOpConstantComposite || inst->op == SpvOpSpecConstantComposite ||
            inst->op == SpvOpCompositeConstruct)
            check_part_count(module, inst);
        else if (inst->op == SpvOpCompositeExtract || inst->op == SpvOpCompositeInsert)
            check_indexes(module, inst, inst->op == SpvOpCompositeInsert);
    }
}

void resolve_spec_constants(Pass *pass, SpecChooser choose, void *context)
{
    Resolver resolver = {.pass = pass, .rules = float_rules(pass)};
    for_each_global(global, pass->module) {
        Inst *value = NULL;
        if (is_scalar_spec_constant(global))
            value = choose(pass, global, context);
        else if (global->op == SpvOpSpecConstantOp)
            value = fold_operation(&resolver, global);
        else if (global->op == SpvOpSpecConstantComposite)
            value = fold_composite(&resolver, global);

        if (value && value->type == global->type && value->op != SpvOpUndef && pass_step(pass))
            resolve(&resolver, global, value);
        else if (global->op == SpvOpSpecConstantComposite)
            fold_extractions(&resolver, global);
    }
    if (resolver.changed_interned)
        edit_intern_again(pass);
    if (resolver.resized_array)
        check_array_values(pass->module);
}
