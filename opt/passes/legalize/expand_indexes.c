/* Repeats an access for each element of an array of resources that is indexed at run time, so that the array can be
 * taken apart. Vulkan needs that of local arrays and of arrays of structs. Arrays of descriptors are expanded on
 * request.
 *
 * Left alone: an array whose length is not known, or is over MOST_ARMS. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/repeat_access.h"

enum {
    SETTING_DESCRIPTORS,
};

typedef struct Expander {
    Pass *pass;
    Inst *index; /* the one at hand */
} Expander;

/* The chain's first index that is not a constant and chooses a resource, and the length of its array. */
static const Operand *find_open_index(const Module *module, const Inst *chain, bool descriptors, uint32_t *length)
{
    const Inst *root = is_access_chain(chain) ? pointer_root(arg(chain, 0)) : NULL;
    if (!root || root->op != SpvOpVariable)
        return NULL;
    bool is_bound = find_decoration(root, SpvDecorationBinding);
    bool in_descriptors =
        descriptors && is_bound && (arg(chain, 0) == root || storage_class(root) == SpvStorageClassUniformConstant);
    if (is_bound && !descriptors && !is_struct_of_resources(module, pointee_type(root)))
        return NULL;
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count; i++) {
        uint32_t index = 0;
        in_descriptors &= type->op == SpvOpTypeArray;
        if (!in_descriptors && !holds_resource(module, type))
            break;
        *length = part_count(type);
        if (!constant_index(arg(chain, i), &index) && *length && *length <= MOST_ARMS)
            return &chain->operands[i];
        type = part_type(type, index);
    }
    return NULL;
}

static bool has_illegal_index(const Module *module, const Inst *inst)
{
    uint32_t length;
    return find_open_index(module, inst, false, &length);
}

static bool has_open_index(const Module *module, const Inst *inst)
{
    uint32_t length;
    return find_open_index(module, inst, true, &length);
}

static bool is_non_uniform(const Module *module, const Inst *inst)
{
    (void)module;
    return find_decoration(inst, SpvDecorationNonUniform);
}

static Inst *make_index(void *context, uint32_t number, Inst *position)
{
    (void)position;
    const Expander *expander = context;
    return constant_scalar(expander->pass->module, expander->index->type, number);
}

static bool expand_access(void *context, Inst *access)
{
    Expander *expander = context;
    Pass *pass = expander->pass;
    bool descriptors = pass->settings[SETTING_DESCRIPTORS];
    Inst *chain = find_in_derivation(pass->module, access, descriptors ? has_open_index : has_illegal_index);
    if (!chain || (access->type && is_storage_only(pass->module, access->type)) || !pass_step(pass))
        return false;
    uint32_t length;
    Inst *index = expander->index = find_open_index(pass->module, chain, descriptors, &length)->def;
    /* Only an index that says so may differ within a quad. Every element is about to be named, so each must be valid.
     */
    bool may_part_quad =
        find_decoration(index, SpvDecorationNonUniform) || find_in_derivation(pass->module, access, is_non_uniform);
    repeat_access(pass, access, &(Alternatives){index, index, length, NULL, may_part_quad, expander, make_index});
    return true;
}

static void run(Pass *pass)
{
    Expander expander = {.pass = pass};
    for_each_defined_function(function, pass->module)
        for_each_access(pass, function, expand_access, &expander);
}

const PassInfo pass_expand_indexes = {
    .name = "expand-indexes",
    .summary = "Repeat an access for each element of an array of resources",
    .run = run,
    .settings = {[SETTING_DESCRIPTORS] = {"descriptors", 1}},
    .is_essential = true,
};
