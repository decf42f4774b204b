/* Splits arrays and structs of resources into one variable for each part, with consecutive bindings. Vulkan has no
 * structs of resources, so legalization needs that half. Splitting arrays changes the layout that the application must
 * use, and happens only on request.
 *
 * Left whole: a variable that is indexed dynamically, or used other than through access chains and extracts. */
#include "opt/analysis/interface.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

enum {
    SETTING_ARRAYS,
    SETTING_STRUCTS,
};

typedef struct Splitter {
    Pass *pass;
    Insts pending;
} Splitter;

static bool is_wanted(const Pass *pass, const Inst *variable)
{
    const Inst *type = variable->op == SpvOpVariable ? pointee_type(variable) : NULL;
    if (!type || !is_resource_group(type) || !find_decoration(variable, SpvDecorationBinding) ||
        !find_decoration(variable, SpvDecorationDescriptorSet) || resource_binding_count(type) > MOST_RESOURCE_PARTS)
        return false;
    const Inst *element = type;
    while (element->op == SpvOpTypeArray)
        element = arg(element, 0);
    return pass->settings[is_resource_group(element) ? SETTING_STRUCTS : SETTING_ARRAYS];
}

static bool can_split(const Inst *variable)
{
    for_each_use(use, variable) {
        const Inst *user = use->user;
        uint32_t index;
        if (user->op == SpvOpLoad) {
            for_each_use(value_use, user) {
                if (value_use->user->op != SpvOpCompositeExtract)
                    return false;
            }
        } else if (user->op != SpvOpEntryPoint &&
                   !(is_access_chain(user) && user->count > 1 && constant_index(arg(user, 1), &index) &&
                     index < part_count(pointee_type(variable)))) {
            return false;
        }
    }
    return true;
}

/* `offset` counts the resources in the parts before it. */
static Inst *make_part(Splitter *splitter, Inst *variable, uint32_t index, uint32_t offset)
{
    Pass *pass = splitter->pass;
    Module *module = pass->module;
    Inst *type = type_pointer(module, storage_class(variable), part_type(pointee_type(variable), index));
    Inst *part = edit_add_variable(pass, NULL, type, NULL);
    for (const Inst *decoration = variable->decorations; decoration; decoration = decoration->next) {
        uint32_t kind = decoration_kind(decoration);
        if (kind == SpvDecorationInputAttachmentIndex)
            edit_add_decoration(pass, part, ARGS(LITERAL(kind), LITERAL(decoration_value(decoration) + offset)));
        else if (kind != SpvDecorationBinding)
            edit_copy_decoration(pass, part, decoration);
    }
    uint32_t binding = decoration_value(find_decoration(variable, SpvDecorationBinding)) + offset;
    edit_add_decoration(pass, part, ARGS(LITERAL(SpvDecorationBinding), LITERAL(binding)));
    edit_assign_part(pass, variable, index, part);
    vec_push(pass->scratch, splitter->pending, part);
    return part;
}

/* Makes the parts that are used, or all if bindings are to be preserved. */
static Insts make_parts(Splitter *splitter, Inst *variable, Inst **parts)
{
    const Inst *type = pointee_type(variable);
    bool *used = NEW_ARRAY(splitter->pass->scratch, bool, part_count(type));
    for_each_use(use, variable) {
        uint32_t index;
        if (is_access_chain(use->user) && constant_index(arg(use->user, 1), &index))
            used[index] = true;
        for (const Operand *extract = use->user->op == SpvOpLoad ? use->user->uses : NULL; extract;
             extract = extract->next_use)
            used[literal(extract->user, 1)] = true;
    }
    Insts made = {0};
    uint32_t offset = 0;
    for (uint32_t i = 0; i < part_count(type); i++) {
        if (used[i] || splitter->pass->options->preserve_bindings)
            vec_push(splitter->pass->scratch, made, parts[i] = make_part(splitter, variable, i, offset));
        offset += (uint32_t)resource_binding_count(part_type(type, i));
    }
    return made;
}

static void split(Splitter *splitter, Inst *variable)
{
    Pass *pass = splitter->pass;
    Inst **parts = NEW_ARRAY(pass->scratch, Inst *, part_count(pointee_type(variable)));
    edit_replace_in_interfaces(pass, variable, make_parts(splitter, variable, parts));
    for_each_use(use, variable) {
        Inst *user = use->user;
        uint32_t index;
        if (is_access_chain(user) && constant_index(arg(user, 1), &index)) {
            edit_drop_first_index(pass, user, parts[index]);
            continue;
        }
        for_each_use(value_use, user) {
            Inst *extract = value_use->user;
            Inst *part = parts[literal(extract, 1)];
            /* Resources cannot change, and a handle belongs in the block that uses it. */
            edit_drop_first_index(pass, extract,
                                  edit_insert(pass, extract, SpvOpLoad, pointee_type(part), ARGS(ID(part))));
        }
        edit_erase(pass, user);
    }
    edit_erase_variable(pass, variable);
}

/* Whoever asks for arrays to be split has laid out the descriptors that way. A struct that stays is for legalization to
 * judge. */
static void warn_of_whole(const Pass *pass, const Inst *variable)
{
    if (!is_resource_group(innermost_type(pointee_type(variable))))
        job_warn(pass->module->job, "array-not-split", variable->word_offset,
                 "the array at set %u, binding %u keeps one binding, since it has a run-time index or is used whole",
                 decoration_value(find_decoration(variable, SpvDecorationDescriptorSet)),
                 decoration_value(find_decoration(variable, SpvDecorationBinding)));
}

static void run(Pass *pass)
{
    Splitter splitter = {.pass = pass};
    for_each_global(global, pass->module)
        vec_push(pass->scratch, splitter.pending, global);
    for (uint32_t i = 0; i < splitter.pending.count; i++) {
        Inst *variable = splitter.pending.items[i];
        if (!is_wanted(pass, variable))
            continue;
        if (!can_split(variable))
            warn_of_whole(pass, variable);
        else if (pass_step(pass))
            split(&splitter, variable);
    }
}

const PassInfo pass_descriptor_scalar_replacement = {
    .name = "descriptor-scalar-replacement",
    .summary = "Split arrays and structs of resources into a binding for each part",
    .run = run,
    .settings = {[SETTING_ARRAYS] = {"arrays", 1}, [SETTING_STRUCTS] = {"structs", 1}},
    .is_essential = true,
};
