/* Splits each combined image and sampler, or array of them, into an image and a sampler with the same set, binding and
 * other decorations. Parameters are split likewise, and OpSampledImage joins the two where code samples.
 *
 * Left alone: texel buffers, which have the type of a sampled image in GLSL but no sampler. */
#include "opt/edit/conversions.h"

enum {
    IMAGE,
    SAMPLER,
    HALVES,
    IMAGE_DIM = 1,
};

typedef struct Halves {
    Inst *of[HALVES];
} Halves;

typedef struct Splitter {
    Pass *pass;
    IdMap types[HALVES];
    IdMap halves;
    Insts spent; /* the instructions that have been split, each after those that it uses */
} Splitter;

static const char *const suffixes[HALVES] = {"_image", "_sampler"};

static bool is_combined(const Inst *value)
{
    const Inst *element = value->type ? innermost_type(value->type) : NULL;
    return element && element->op == SpvOpTypeSampledImage && literal(arg(element, 0), IMAGE_DIM) != SpvDimBuffer;
}

static bool is_combined_variable(const Inst *global)
{
    return global->op == SpvOpVariable && storage_class(global) == SpvStorageClassUniformConstant &&
           is_combined(global);
}

static Inst *half_type(Splitter *splitter, Inst *type, uint32_t half)
{
    Pass *pass = splitter->pass;
    Inst *element =
        half == IMAGE ? arg(innermost_type(type), 0) : intern(pass->module, SpvOpTypeSampler, NULL, NO_ARGS);
    return edit_swap_element_type(pass, &splitter->types[half], type, element);
}

static Halves *add_halves(Splitter *splitter, const Inst *whole)
{
    Halves *halves = NEW(splitter->pass->scratch, Halves);
    map_set(splitter->pass->scratch, &splitter->halves, whole, halves);
    return halves;
}

static const Halves *halves_of(const Splitter *splitter, const Inst *value)
{
    return value ? map_get(&splitter->halves, value) : NULL;
}

static _Noreturn void refuse(const Splitter *splitter, const Inst *inst)
{
    pass_refuse(splitter->pass, inst,
                "a combined image and sampler cannot be split where an %s takes it; run legalize-hlsl first",
                opcode_name(inst->op));
}

static void split_variable(Splitter *splitter, Inst *variable)
{
    Pass *pass = splitter->pass;
    Halves *halves = add_halves(splitter, variable);
    for (uint32_t half = 0; half < HALVES; half++)
        halves->of[half] =
            edit_derive_variable(pass, variable, half_type(splitter, pointee_type(variable), half), suffixes[half]);
    edit_replace_in_interfaces(pass, variable, (Insts){halves->of, HALVES, HALVES});
}

static void split_parameters(Splitter *splitter, Function *function)
{
    Pass *pass = splitter->pass;
    bool has_changed = false;
    for_each_in_list(parameter, function->parameters) {
        if (!is_combined(parameter))
            continue;
        Halves *halves = add_halves(splitter, parameter);
        for (uint32_t half = 0; half < HALVES; half++)
            halves->of[half] = edit_derive_parameter(pass, function, parameter,
                                                     half_type(splitter, parameter->type, half), suffixes[half]);
        edit_erase_parameter(pass, function, parameter);
        has_changed = true;
    }
    if (has_changed)
        edit_update_signature(pass, function);
}

/* Does to each half what `inst` does to its first operand. */
static void split_inst(Splitter *splitter, Inst *inst)
{
    Pass *pass = splitter->pass;
    const Halves *source = halves_of(splitter, arg(inst, 0));
    Halves *halves = add_halves(splitter, inst);
    ArgVec args = {0};
    args_append(pass->scratch, &args, inst, 0, inst->count);
    for (uint32_t half = 0; half < HALVES; half++) {
        assert(args.items);
        args.items[0] = ID(source->of[half]);
        halves->of[half] = edit_insert(pass, inst, inst->op, half_type(splitter, inst->type, half), ARGS_OF(args));
        edit_decorate_like(pass, halves->of[half], inst);
    }
    vec_push(pass->scratch, splitter->spent, inst);
}

static void split_arguments(Splitter *splitter, Inst *call)
{
    Pass *pass = splitter->pass;
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(arg(call, 0)));
    for (uint32_t i = 1; i < call->count; i++) {
        const Halves *halves = halves_of(splitter, arg(call, i));
        if (!halves && is_combined(arg(call, i)))
            refuse(splitter, call);
        vec_push(pass->scratch, args, ID(halves ? halves->of[IMAGE] : arg(call, i)));
        if (halves)
            vec_push(pass->scratch, args, ID(halves->of[SAMPLER]));
    }
    if (args.count != call->count)
        edit_rewrite(pass, call, call->op, ARGS_OF(args));
}

/* An OpSampledImage must stand in the block of its user, and may not be stored, chosen, returned or put in a composite.
 */
static void join_halves(Splitter *splitter, Operand *use)
{
    Pass *pass = splitter->pass;
    Inst *user = use->user;
    const Inst *whole = use->def;
    if (whole->type->op != SpvOpTypeSampledImage || user->op == SpvOpStore || user->op == SpvOpReturnValue ||
        (user->type && (is_combined(user) || user->op == SpvOpCompositeConstruct || user->op == SpvOpCompositeInsert)))
        refuse(splitter, user);
    const Halves *halves = halves_of(splitter, whole);
    Inst *joined =
        edit_insert(pass, user, SpvOpSampledImage, whole->type, ARGS(ID(halves->of[IMAGE]), ID(halves->of[SAMPLER])));
    edit_inherit_decoration(pass, joined, whole, SpvDecorationNonUniform);
    edit_set_operand(pass, use, joined);
}

static void visit(Splitter *splitter, Inst *inst)
{
    Pass *pass = splitter->pass;
    const Halves *first = inst->count ? halves_of(splitter, arg(inst, 0)) : NULL;
    bool selects = is_access_chain(inst) || inst->op == SpvOpLoad || inst->op == SpvOpCopyObject ||
                   inst->op == SpvOpCompositeExtract;
    if (inst->op == SpvOpFunctionCall) {
        split_arguments(splitter, inst);
    } else if (first && selects) {
        split_inst(splitter, inst);
    } else if (first && inst->op == SpvOpImage) {
        edit_replace(pass, inst, edit_keep_non_uniform(pass, inst, first->of[IMAGE], inst));
    } else {
        for_each_operand(operand, inst) {
            if (halves_of(splitter, operand->def))
                join_halves(splitter, operand);
        }
    }
}

static void check_unused(const Splitter *splitter, const Inst *whole)
{
    if (whole->uses)
        refuse(splitter, whole->uses->user);
}

static void split_code(Splitter *splitter, Function *function)
{
    cfg_analyze(function);
    for_each_block(block, function) {
        for_each_inst(inst, block)
            visit(splitter, inst);
    }
    for_each_block(block, function) {
        for_each_phi(phi, block) {
            for_each_operand(operand, phi) {
                if (halves_of(splitter, operand->def))
                    refuse(splitter, phi);
            }
        }
    }
    while (splitter->spent.count) {
        Inst *whole = vec_pop(splitter->spent);
        edit_erase(splitter->pass, whole);
        for (uint32_t half = 0; half < HALVES; half++)
            edit_erase_if_unused(splitter->pass, halves_of(splitter, whole)->of[half]);
    }
}

static bool has_work(const Module *module)
{
    for_each_global(global, module) {
        if (is_combined_variable(global))
            return true;
    }
    for_each_function(function, module) {
        for_each_in_list(parameter, function->parameters) {
            if (is_combined(parameter))
                return true;
        }
    }
    return false;
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    /* A function's callers must all agree with it, so the whole module is one rewrite. */
    if (!has_work(module) || !pass_step(pass))
        return;
    Splitter splitter = {.pass = pass};
    Insts variables = {0};
    for_each_global(global, module) {
        if (is_combined_variable(global))
            vec_push(pass->scratch, variables, global);
    }
    for_each(Inst, variable, variables)
        split_variable(&splitter, variable);
    for_each_function(function, module)
        split_parameters(&splitter, function);
    for_each_defined_function(function, module)
        split_code(&splitter, function);
    for_each(Inst, variable, variables) {
        check_unused(&splitter, variable);
        edit_erase_variable(pass, variable);
    }
}

const PassInfo pass_split_combined_image_sampler = {
    .name = "split-combined-image-sampler",
    .summary = "Split each combined image and sampler into two variables at its binding",
    .run = run,
    .is_essential = true,
};
