#include "opt/edit/conversions.h"

#include "debuginfo/debuginfo.h"

#include <string.h>

Inst *edit_insert_after(Pass *pass, Inst *position, uint32_t op, Inst *type, Args args)
{
    Inst *inst = ir_make(pass->module, op, type, args);
    inst->location = position->location;
    inst->word_offset = position->word_offset;
    inst->block = position->block;
    list_insert(&position->block->body, position->next, inst);
    return inst;
}

void edit_add_capability(Pass *pass, uint32_t capability)
{
    if (!ir_has_capability(pass->module, capability))
        vec_push(pass->module->arena, pass->module->capabilities, capability);
}

static void add_extension(Module *module, const char *name)
{
    for_each(Inst, extension, module->extensions) {
        if (strcmp(extension->text, name) == 0)
            return;
    }
    Inst *extension = ir_new_string(module, name);
    extension->op = SpvOpExtension;
    vec_push(module->arena, module->extensions, extension);
}

static bool is_memory_qualifier(const Inst *decoration)
{
    return decoration_kind(decoration) == SpvDecorationCoherent || decoration_kind(decoration) == SpvDecorationVolatile;
}

void edit_use_vulkan_memory_model(Pass *pass)
{
    Module *module = pass->module;
    for_each(Inst, mode, module->modes) {
        if (mode->op == SpvOpMemoryModel)
            mode->operands[1].literal = SpvMemoryModelVulkan;
    }
    edit_add_capability(pass, SpvCapabilityVulkanMemoryModel);
    if (module->version < SPIRV_VERSION(1, 5))
        add_extension(module, "SPV_KHR_vulkan_memory_model");
    for_each(Inst, inst, module->insts) {
        if (inst && !is_erased(inst))
            edit_remove_decorations(pass, inst, is_memory_qualifier);
    }
    module->has_coherent = module->has_volatile = false;
}

void edit_use_canonical_ids(Pass *pass)
{
    pass->module->has_canonical_ids = true;
}

static Inst *new_type(Pass *pass, uint32_t op, Args args)
{
    Inst *type = ir_make(pass->module, op, NULL, args);
    type->flags = INST_GLOBAL | INST_SHARED;
    return type;
}

Inst *edit_new_struct(Pass *pass, Args members)
{
    return new_type(pass, SpvOpTypeStruct, members);
}

Inst *edit_shorten_struct(Pass *pass, const Inst *type, uint32_t count)
{
    ArgVec members = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(pass->scratch, members, ID(arg(type, i)));
    Inst *shorter = edit_new_struct(pass, ARGS_OF(members));
    VEC(const Inst *) kept = {0};
    for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
        if (!decorates_member(decoration) || literal(decoration, 0) < count)
            vec_push(pass->scratch, kept, decoration);
    }
    while (kept.count)
        edit_copy_decoration(pass, shorter, vec_pop(kept));
    debug_copy_name(pass->debug, type, shorter);
    debug_copy_member_names(pass->debug, type, shorter);
    return shorter;
}

Inst *edit_array_like(Pass *pass, const Inst *array, Inst *element)
{
    if (array->op == SpvOpTypeRuntimeArray)
        return new_type(pass, array->op, ARGS(ID(element)));
    return new_type(pass, array->op, ARGS(ID(element), ID(arg(array, 1))));
}

Inst *edit_swap_element_type(Pass *pass, IdMap *made, Inst *type, Inst *element)
{
    Insts levels = {0};
    for (; !map_get(made, type) && wrapped_type(type); type = wrapped_type(type))
        vec_push(pass->scratch, levels, type);
    Inst *result = map_get(made, type) ? map_get(made, type) : element;
    while (levels.count) {
        Inst *level = vec_pop(levels);
        result = level->op == SpvOpTypePointer ? type_pointer(pass->module, literal(level, 0), result)
                                               : edit_array_like(pass, level, result);
        map_set(pass->scratch, made, level, result);
    }
    return result;
}

void edit_make_volatile(Pass *pass, Inst *variable)
{
    edit_add_decoration(pass, variable, ARGS(LITERAL(SpvDecorationVolatile)));
    pass->module->has_volatile = true;
}

static Inst *derive(Pass *pass, const Inst *old, Inst *heir, const char *suffix)
{
    heir->decorations = old->decorations;
    heir->flags |= old->flags & INST_STALE;
    heir->word_offset = old->word_offset;
    debug_derive_name(pass->debug, old, heir, suffix);
    return heir;
}

Inst *edit_derive_variable(Pass *pass, const Inst *old, Inst *pointee, const char *suffix)
{
    Inst *type = type_pointer(pass->module, storage_class(old), pointee);
    Inst *heir = derive(pass, old, edit_add_variable(pass, NULL, type, NULL), suffix);
    vec_push(pass->module->arena, pass->module->successions, (Succession){old, heir, WHOLE_VARIABLE});
    return heir;
}

void edit_absorb_variable(Pass *pass, Inst *variable)
{
    vec_push(pass->module->arena, pass->module->successions, (Succession){variable, NULL, WHOLE_VARIABLE});
    edit_replace_in_interfaces(pass, variable, (Insts){0});
    edit_erase_variable(pass, variable);
}

void edit_set_initializer(Pass *pass, Inst *variable, Inst *initializer)
{
    ir_append_operand(pass->module, variable, ID(initializer));
}

Inst *edit_derive_parameter(Pass *pass, Function *function, Inst *old, Inst *type, const char *suffix)
{
    Inst *parameter = ir_make(pass->module, SpvOpFunctionParameter, type, NO_ARGS);
    parameter->block = old->block;
    list_insert(&function->parameters, old, parameter);
    return derive(pass, old, parameter, suffix);
}

void edit_erase_parameter(Pass *pass, Function *function, Inst *parameter)
{
    list_remove(&function->parameters, parameter);
    parameter->flags |= INST_ERASED;
    parameter->replacement = NULL;
    pass->module->erased++;
}

void edit_update_signature(Pass *pass, Function *function)
{
    ArgVec types = {0};
    vec_push(pass->scratch, types, ID(function->def.type));
    for_each_in_list(parameter, function->parameters)
        vec_push(pass->scratch, types, ID(parameter->type));
    ir_set_operand(&function->def.operands[1], intern(pass->module, SpvOpTypeFunction, NULL, ARGS_OF(types)));
}

void edit_set_decoration(Pass *pass, Inst *inst, uint32_t kind, uint32_t value)
{
    VEC(const Inst *) others = {0};
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        if (decoration_kind(decoration) != kind)
            vec_push(pass->scratch, others, decoration);
    }
    inst->decorations = NULL;
    while (others.count)
        edit_copy_decoration(pass, inst, vec_pop(others));
    edit_add_decoration(pass, inst, ARGS(LITERAL(kind), LITERAL(value)));
}
