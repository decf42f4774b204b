#include "opt/legality.h"

#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "spirv/binary/reader.h"
#include "spirv/invariants/invariants.h"
#include "spirv/validate/validate.h"

static _Noreturn void reject(const Module *module, const Inst *culprit, const char *code, const char *message)
{
    module->job->culprit = culprit;
    job_fail(module->job, FAILURE_INVALID, code, culprit->word_offset, "%s", message);
}

static bool is_local(const Inst *pointer)
{
    return storage_class(pointer) == SpvStorageClassFunction || storage_class(pointer) == SpvStorageClassPrivate;
}

static void check_memory_access(const Module *module, const Inst *inst)
{
    const Inst *root = pointer_root(arg(inst, 0));
    if (!root->type || !is_pointer_type(root->type))
        return; /* the validator will say so */
    if (inst->op == SpvOpStore && is_local(root) && holds_resource(module, arg(inst, 1)->type))
        reject(module, inst, "illegal-resource",
               "this variable holds a resource, which Vulkan does not allow, and it cannot be replaced by the resource "
               "itself: use the resource directly, or keep an index into an array of them");
    if (inst->op == SpvOpStore && arg(inst, 1)->type->op == SpvOpTypeRayQueryKHR)
        reject(module, inst, "illegal-resource",
               "this copies a ray query, which Vulkan does not allow: go on with the original");
    if (inst->op != SpvOpLoad && inst->op != SpvOpStore && is_local(root))
        reject(module, inst, "illegal-atomic",
               "this atomic operation is on a local or static variable: give it an element of a buffer or an image, or "
               "a groupshared variable");
    if (inst->op == SpvOpLoad && is_variable(root) && storage_class(root) == SpvStorageClassUniformConstant &&
        is_struct_of_resources(module, pointee_type(root)))
        reject(module, inst, "illegal-resource",
               "this struct of resources cannot be split into one binding for each: give its arrays fixed sizes, or "
               "declare an array for each member");
}

static bool is_nested_resource_array(const Module *module, const Inst *chain)
{
    const Inst *base = is_access_chain(chain) ? arg(chain, 0) : NULL;
    const Inst *type = base && base->op == SpvOpVariable ? pointee_type(base) : NULL;
    return type && find_decoration(base, SpvDecorationBinding) &&
           (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) &&
           (arg(type, 0)->op == SpvOpTypeArray || arg(type, 0)->op == SpvOpTypeRuntimeArray) &&
           (storage_class(base) != SpvStorageClassUniformConstant || holds_resource(module, type));
}

static void check_instruction(const Module *module, const Inst *inst, bool allows_image_offsets)
{
    const Operand *address = address_operand(inst);
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore || (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor))
        check_memory_access(module, inst);
    if (find_in_derivation(module, inst, chooses_resource) && !derives_resource(module, inst) &&
        !chooses_resource(module, inst))
        reject(
            module, inst, "illegal-resource",
            "this resource is chosen at run time in a way that Vulkan does not allow: put the resources in one array, "
            "and choose an index");
    if (is_nested_resource_array(module, inst))
        reject(module, inst, "illegal-resource",
               "this array of arrays of resources cannot be made one array: give it constant inner sizes and 32-bit "
               "indexes, or declare it with one dimension");
    if (casts_resource(module, inst) || (inst->op == SpvOpFunctionCall && !arguments_fit(inst)))
        reject(
            module, inst, "illegal-argument",
            "this passes a resource, or a part of a buffer, to a function that cannot be inlined: remove its recursion "
            "or define it in this module");
    if (address && address->def->type && (!is_pointer_type(address->def->type) || is_local(address->def)))
        reject(module, inst, inst->op == SpvOpExtInst ? "illegal-interpolant" : "illegal-atomic",
               inst->op == SpvOpExtInst
                   ? "only an input of the shader can be interpolated: evaluate the input first, and compute with the "
                     "result"
                   : "the image of this atomic operation is not a global one: use the global directly");
    if (!allows_image_offsets && illegal_image_offset(inst))
        reject(
            module, inst, "illegal-offset",
            "this texel offset is not a constant, which Vulkan allows only in a gather: add it to the coordinates, or "
            "give the loop around it constant bounds and no [loop] attribute");
}

void check_legality(const Module *module, bool allows_image_offsets)
{
    for (uint32_t i = 0; module->structured && i < module->functions.count; i++) {
        for_each_block(block, module->functions.items[i]) {
            for_each_inst(inst, block)
                check_instruction(module, inst, allows_image_offsets);
        }
    }
}

/* The instruction of `module` that was written as `read`, or NULL. Both are in the order of the binary. */
static const Inst *find_original(const Module *module, const Inst *read)
{
    const Function *function = read && read->block ? read->block->function : NULL;
    for (uint32_t i = 0; function && i < module->functions.count; i++) {
        Blocks blocks = module->functions.items[i]->blocks;
        if (function->module->functions.items[i] != function || read->block->index >= blocks.count)
            continue;
        const Inst *original = blocks.items[read->block->index]->body.first;
        for (const Inst *inst = read->block->body.first; original && inst;
             inst = inst->next, original = original->next) {
            if (inst == read)
                return original->op == read->op ? original : NULL;
        }
    }
    return NULL;
}

static bool passes_validation(Job *job, Span written, const char *target_env)
{
    if (setjmp(job->on_failure))
        return false;
    Input *input = input_scan(job, written);
    Module *module = read_module(input);
    check_invariants(module);
    ValidateOptions rules = validate_options_for(target_env);
    rules.takes_any_layout = true;
    validate_module(input, module, &rules);
    return true;
}

void validate_legalized(Module *module, Span written, const char *target_env)
{
    Job *job = module->job;
    jmp_buf outer;
    memcpy(outer, job->on_failure, sizeof outer);
    bool is_valid = passes_validation(job, written, target_env);
    memcpy(job->on_failure, outer, sizeof outer);
    if (is_valid)
        return;
    job->culprit = find_original(module, job->culprit);
    job->error.word_offset = job->culprit ? job->culprit->word_offset : NO_WORD_OFFSET;
    longjmp(job->on_failure, 1);
}
