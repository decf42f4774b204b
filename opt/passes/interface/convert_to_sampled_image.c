/* Makes the image at one set and binding, or the array of them there, a combined image and sampler. Where code pairs it
 * with the sampler at the same set and binding, it samples the combined descriptor instead. Other code takes the image
 * out of it.
 *
 * The sampler goes once nothing uses it. It stays if it also samples another image, since Vulkan lets a sampler
 * variable read a combined descriptor. */
#include "opt/analysis/pointers.h"
#include "opt/edit/conversions.h"

enum {
    SETTING_SET,
    SETTING_BINDING,
    IMAGE_DIM = 1,
    IMAGE_SAMPLED = 5,
    NEVER_SAMPLED = 2,
};

typedef struct Combiner {
    Pass *pass;
    IdMap types;
    IdMap combined; /* for each old pointer, the new one */
} Combiner;

static bool is_chosen(const Pass *pass, const Inst *global, uint32_t element_op)
{
    const Inst *set = find_decoration(global, SpvDecorationDescriptorSet);
    const Inst *binding = find_decoration(global, SpvDecorationBinding);
    return global->op == SpvOpVariable && set && binding && decoration_value(set) == pass->settings[SETTING_SET] &&
           decoration_value(binding) == pass->settings[SETTING_BINDING] &&
           innermost_type(global->type)->op == element_op;
}

static _Noreturn void refuse(const Pass *pass, const Inst *inst, const char *reason)
{
    pass_refuse(pass, inst, "the image at set %u, binding %u cannot be combined with a sampler: %s",
                pass->settings[SETTING_SET], pass->settings[SETTING_BINDING], reason);
}

static void check_convertible(const Pass *pass, const Inst *variable, Uses uses)
{
    const Inst *image = innermost_type(variable->type);
    uint32_t dim = literal(image, IMAGE_DIM);
    if (literal(image, IMAGE_SAMPLED) == NEVER_SAMPLED || dim == SpvDimBuffer || dim == SpvDimSubpassData)
        refuse(pass, variable, "it is a storage image, a texel buffer or an input attachment");
    for_each(Operand, use, uses) {
        const Inst *user = use->user;
        if (user->op != SpvOpEntryPoint && !derives_pointer(use) && !(user->op == SpvOpLoad && user->type == image))
            refuse(pass, user, "it is passed to a function or copied whole; run legalize-hlsl or inline first");
    }
}

static Inst *without_copies(Inst *value)
{
    while (value->op == SpvOpCopyObject)
        value = arg(value, 0);
    return value;
}

/* Whether two pointers, each into an array of descriptors or to a lone one, choose the same element. */
static bool have_same_indexes(Inst *a, Inst *b)
{
    for (;; a = arg(a, 0), b = arg(b, 0)) {
        a = without_copies(a);
        b = without_copies(b);
        if (!is_access_chain(a) || !is_access_chain(b) || a->count != b->count)
            return is_variable(a) && is_variable(b);
        for (uint32_t i = 1; i < a->count; i++) {
            if (without_copies(arg(a, i)) != without_copies(arg(b, i)))
                return false;
        }
    }
}

static bool is_own_sampler(const Pass *pass, Inst *sampler, const Inst *image_load)
{
    sampler = without_copies(sampler);
    return sampler->op == SpvOpLoad && is_chosen(pass, pointer_root(arg(sampler, 0)), SpvOpTypeSampler) &&
           have_same_indexes(arg(sampler, 0), arg(image_load, 0));
}

static void convert_load(Combiner *combiner, Inst *load)
{
    Pass *pass = combiner->pass;
    Inst *pointer = map_get(&combiner->combined, arg(load, 0));
    Inst *both = edit_insert(pass, load, SpvOpLoad, pointee_type(pointer), ARGS(ID(pointer)));
    edit_decorate_like(pass, both, load);
    Uses uses = {0};
    collect_pointer_uses(pass->scratch, load, &uses);
    Insts spare = {0};
    for_each(Operand, use, uses) {
        Inst *pair = use->user;
        if (pair->op != SpvOpSampledImage || pair->type != both->type || !is_own_sampler(pass, arg(pair, 1), load))
            continue;
        vec_push(pass->scratch, spare, arg(pair, 0));
        vec_push(pass->scratch, spare, arg(pair, 1));
        edit_replace(pass, pair, edit_keep_non_uniform(pass, pair, both, pair));
    }
    vec_push(pass->scratch, spare, edit_rewrite(pass, load, SpvOpImage, ARGS(ID(both))));
    for_each(Inst, inst, spare)
        edit_erase_if_unused(pass, inst);
}

static void convert_pointer(Combiner *combiner, Inst *pointer, Inst *element)
{
    Pass *pass = combiner->pass;
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(map_get(&combiner->combined, arg(pointer, 0))));
    args_append(pass->scratch, &args, pointer, 1, pointer->count);
    Inst *type = edit_swap_element_type(pass, &combiner->types, pointer->type, element);
    Inst *combined = edit_insert(pass, pointer, pointer->op, type, ARGS_OF(args));
    edit_decorate_like(pass, combined, pointer);
    map_set(pass->scratch, &combiner->combined, pointer, combined);
}

static void convert(Combiner *combiner, Inst *variable, Uses uses)
{
    Pass *pass = combiner->pass;
    Inst *element = intern(pass->module, SpvOpTypeSampledImage, NULL, ARGS(ID(innermost_type(variable->type))));
    Inst *type = edit_swap_element_type(pass, &combiner->types, pointee_type(variable), element);
    Inst *combined = edit_derive_variable(pass, variable, type, "");
    map_set(pass->scratch, &combiner->combined, variable, combined);
    Insts old = {0};
    for_each(Operand, use, uses) {
        if (derives_pointer(use)) {
            convert_pointer(combiner, use->user, element);
            vec_push(pass->scratch, old, use->user);
        } else if (use->user->op == SpvOpLoad) {
            convert_load(combiner, use->user);
        }
    }
    while (old.count)
        edit_erase(pass, vec_pop(old));
    edit_replace_in_interfaces(pass, variable, (Insts){&combined, 1, 1});
    edit_erase_variable(pass, variable);
}

static void erase_if_unused(Pass *pass, Inst *sampler)
{
    for_each_use(use, sampler) {
        if (use->user->op != SpvOpEntryPoint)
            return;
    }
    edit_absorb_variable(pass, sampler);
}

static void run(Pass *pass)
{
    Combiner combiner = {.pass = pass};
    bool has_converted = false;
    for_each_global(global, pass->module) {
        if (!is_chosen(pass, global, SpvOpTypeImage))
            continue;
        Uses uses = {0};
        collect_pointer_uses(pass->scratch, global, &uses);
        check_convertible(pass, global, uses);
        if (pass_step(pass)) {
            convert(&combiner, global, uses);
            has_converted = true;
        }
    }
    for_each_global(global, pass->module) {
        if (has_converted && is_chosen(pass, global, SpvOpTypeSampler))
            erase_if_unused(pass, global);
    }
}

const PassInfo pass_convert_to_sampled_image = {
    .name = "convert-to-sampled-image",
    .summary = "Combine the image and the sampler at one set and binding",
    .run = run,
    .settings = {[SETTING_SET] = {"set", 0}, [SETTING_BINDING] = {"binding", 0}},
    .is_essential = true,
};
