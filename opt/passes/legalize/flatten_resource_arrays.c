/* Turns an array of arrays of resources, which HLSL allows and Vulkan does not, into one array with the same binding
 * and the elements in the same order.
 *
 * Left alone: a variable with an inner length that is a spec constant, or with a use that stops short of an element. */
#include "opt/analysis/interface.h"
#include "opt/edit/edit.h"

static bool measure(const Inst *variable, ResourceGrid *grid)
{
    Inst *type = variable->op == SpvOpVariable && variable->count == 1 ? pointee_type(variable) : NULL;
    return type && find_decoration(variable, SpvDecorationBinding) && measure_resource_grid(type, grid);
}

static bool is_plain_index(const Inst *index)
{
    uint32_t number;
    return constant_index(index, &number) || (index->type->op == SpvOpTypeInt && scalar_width(index->type) == 32);
}

static bool only_elements_are_used(const Inst *variable, const ResourceGrid *grid)
{
    for_each_use(use, variable) {
        const Inst *user = use->user;
        if (user->op == SpvOpEntryPoint)
            continue;
        if (!is_access_chain(user) || user->count <= grid->dimensions)
            return false;
        for (uint32_t i = 1; i <= grid->dimensions; i++) {
            if (!is_plain_index(arg(user, i)))
                return false;
        }
    }
    return true;
}

static Inst *combine(Pass *pass, Inst *chain, uint32_t op, Inst *left, Inst *right)
{
    Module *module = pass->module;
    uint32_t a;
    uint32_t b;
    bool left_is_known = constant_index(left, &a);
    bool right_is_known = constant_index(right, &b);
    if (left_is_known && right_is_known)
        return constant_uint(module, op == SpvOpIMul ? a * b : a + b);
    Inst *result = edit_insert(pass, chain, op, type_uint(module),
                               ARGS(ID(left_is_known ? constant_uint(module, a) : left),
                                    ID(right_is_known ? constant_uint(module, b) : right)));
    edit_inherit_decoration(pass, result, left, SpvDecorationNonUniform);
    edit_inherit_decoration(pass, result, right, SpvDecorationNonUniform);
    return result;
}

static void flatten_chain(Pass *pass, Inst *chain, const ResourceGrid *grid, Inst *flat)
{
    Inst *index = arg(chain, 1);
    for (uint32_t i = 1; i < grid->dimensions; i++) {
        index = combine(pass, chain, SpvOpIMul, index, constant_uint(pass->module, grid->lengths[i]));
        index = combine(pass, chain, SpvOpIAdd, index, arg(chain, i + 1));
    }
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(flat));
    vec_push(pass->scratch, args, ID(index));
    for (uint32_t i = grid->dimensions + 1; i < chain->count; i++)
        vec_push(pass->scratch, args, ID(arg(chain, i)));
    edit_rewrite(pass, chain, chain->op, ARGS_OF(args));
}

static void flatten(Pass *pass, Inst *variable, const ResourceGrid *grid)
{
    Module *module = pass->module;
    Inst *array = type_new_array(module, grid->element, grid->total);
    Inst *flat = edit_add_variable(pass, NULL, type_pointer(module, storage_class(variable), array), NULL);
    edit_hand_over_identity(pass, variable, flat);
    edit_replace_in_interfaces(pass, variable, (Insts){&flat, 1, 1});
    for_each_use(use, variable)
        flatten_chain(pass, use->user, grid, flat);
    edit_erase_variable(pass, variable);
}

static void flatten_resource_arrays(Pass *pass)
{
    for_each_global(global, pass->module) {
        ResourceGrid grid;
        if (measure(global, &grid) && only_elements_are_used(global, &grid) && pass_step(pass))
            flatten(pass, global, &grid);
    }
}

const PassInfo pass_flatten_resource_arrays = {
    .name = "flatten-resource-arrays",
    .summary = "Turn arrays of arrays of resources into the plain arrays that Vulkan allows",
    .run = flatten_resource_arrays,
    .is_essential = true,
};
