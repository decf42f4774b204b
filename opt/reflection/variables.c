/* Lists the variables and spec constants that the input declares. One that a pass rebuilt is followed to its heirs, and
 * one that a pass removed is described from its ghost. */
#include "opt/analysis/interface.h"
#include "opt/reflection/reflector.h"
#include "opt/transforms/spec_constants.h"

#include <stdlib.h>

enum {
    /* A few types can spell a vast number of parts. Beyond this, a group that nothing uses is listed whole. */
    MOST_PARTS_DESCRIBED = 4 * MOST_RESOURCE_PARTS,
    IMAGE_DIMENSIONALITY = 1,
    IMAGE_SAMPLED = 5,
};

typedef VEC(const Succession *) Heirs;

/* A variable, or a part of a group of resources that never got a variable of its own. */
typedef struct Declared {
    Inst *variable;
    Inst *type;
    const char *name;
    const Words *entry_points; /* or NULL */
    bool is_absent_part;
    uint32_t binding; /* of such a part */
} Declared;

typedef VEC(Declared) Pending;

/* An item, and the type that it is still to be given. */
typedef struct Listed {
    ReflectedItem item; /* first, so that a pointer to it is one to the whole */
    Inst *type;
    bool is_flattened;
    uint32_t order;
} Listed;

static void reach_operands(Reflector *reflector, Insts *pending, InstList list)
{
    for_each_in_list(inst, list) {
        for (uint32_t i = 0; i < inst->count && !is_extended(inst, SET_NON_SEMANTIC); i++) {
            Inst *def = arg(inst, i);
            if (!def || !(def->flags & INST_GLOBAL) || def->flags & INST_SHARED || number_get(&reflector->reached, def))
                continue;
            number_set(reflector->arena, &reflector->reached, def, true);
            if (def->op == SpvOpFunction)
                vec_push(reflector->arena, *pending, def);
        }
    }
}

/* Vulkan's static use: a function that an entry point can call names the variable. A library exports every function. */
static void find_uses(Reflector *reflector)
{
    const Module *module = reflector->module;
    Insts pending = {0};
    for_each(Inst, entry, module->entry_points) {
        if (!number_get(&reflector->reached, arg(entry, 1)))
            vec_push(reflector->arena, pending, arg(entry, 1));
        number_set(reflector->arena, &reflector->reached, arg(entry, 1), true);
    }
    for (uint32_t i = 0; i < module->functions.count && !module->entry_points.count; i++)
        vec_push(reflector->arena, pending, &module->functions.items[i]->def);
    while (pending.count) {
        const Function *function = as_function(vec_pop(pending));
        reach_operands(reflector, &pending, function->variables);
        for_each_block(block, function) {
            reach_operands(reflector, &pending, block->phis);
            reach_operands(reflector, &pending, block->body);
        }
    }
}

/* The input's lists are read, since trim-interface shortens the module's own. */
static void note_owners(Reflector *reflector, const InputItem *entry, uint32_t index)
{
    enum {
        NAME_WORD = 3,
    };
    const Input *input = reflector->input;
    const uint32_t *words = item_words(input, entry);
    uint32_t size = item_size(input, entry);
    for (uint32_t i = NAME_WORD + string_words(words + NAME_WORD, size - NAME_WORD); i < size; i++) {
        const Inst *variable = input_find(input, words[i])->inst;
        Words *owners = map_get(&reflector->owners, variable);
        if (!owners)
            map_set(reflector->arena, &reflector->owners, variable, owners = NEW(reflector->arena, Words));
        if (!owners->count || vec_last(*owners) != index)
            vec_push(reflector->arena, *owners, index);
    }
}

static void survey(Reflector *reflector)
{
    const Input *input = reflector->input;
    uint32_t entry_points = 0;
    for (uint32_t i = 0; i < input->first_function; i++) {
        const InputItem *item = &input->items.items[i];
        if (item->op == SpvOpEntryPoint) {
            note_owners(reflector, item, entry_points++);
        } else if (item->op == SpvOpSource && item_size(input, item) > 1) {
            reflector->language = item_words(input, item)[1];
        }
    }
    for (uint32_t i = 0; i < reflector->module->successions.count; i++) {
        const Succession *succession = &reflector->module->successions.items[i];
        Heirs *heirs = map_get(&reflector->heirs, succession->old);
        if (!heirs)
            map_set(reflector->arena, &reflector->heirs, succession->old, heirs = NEW(reflector->arena, Heirs));
        vec_push(reflector->arena, *heirs, succession);
    }
    if (reflector->options.finds_uses)
        find_uses(reflector);
}

static ReflectedItem of_descriptor(ItemKind kind, const char *descriptor_type)
{
    ReflectedItem item = item_of_kind(kind);
    item.descriptor_type = descriptor_type;
    return item;
}

static ReflectedItem classify_handle(const Inst *type)
{
    if (type->op == SpvOpTypeSampler)
        return of_descriptor(ITEM_SAMPLER, "sampler");
    if (type->op == SpvOpTypeAccelerationStructureKHR)
        return of_descriptor(ITEM_ACCELERATION_STRUCTURE, "acceleration_structure");
    if (type->op != SpvOpTypeImage && type->op != SpvOpTypeSampledImage)
        return item_of_kind(ITEM_UNIFORM);
    const Inst *image = type->op == SpvOpTypeImage ? type : arg(type, 0);
    bool is_buffer = literal(image, IMAGE_DIMENSIONALITY) == SpvDimBuffer;
    ReflectedItem item;
    if (literal(image, IMAGE_DIMENSIONALITY) == SpvDimSubpassData)
        item = of_descriptor(ITEM_SUBPASS_INPUT, "input_attachment");
    else if (type != image)
        item = of_descriptor(ITEM_COMBINED_IMAGE, is_buffer ? "uniform_texel_buffer" : "combined_image_sampler");
    else if (literal(image, IMAGE_SAMPLED) == 2)
        item = of_descriptor(ITEM_STORAGE_IMAGE, is_buffer ? "storage_texel_buffer" : "storage_image");
    else
        item = of_descriptor(ITEM_SEPARATE_IMAGE, is_buffer ? "uniform_texel_buffer" : "sampled_image");
    item.format = item.kind == ITEM_STORAGE_IMAGE ? glsl_format_name(image) : NULL;
    return item;
}

/* Gives a member's kind for what is no part of the interface. */
static ReflectedItem classify(const Inst *variable, const Inst *element, StructFacts facts)
{
    switch (storage_class(variable)) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        if (facts.has_built_in || find_decoration(variable, SpvDecorationBuiltIn))
            return item_of_kind(ITEM_MEMBER);
        return item_of_kind(storage_class(variable) == SpvStorageClassInput ? ITEM_INPUT : ITEM_OUTPUT);
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
        if (facts.is_buffer_block)
            return of_descriptor(ITEM_STORAGE_BUFFER, "storage_buffer");
        if (facts.is_block)
            return of_descriptor(ITEM_UNIFORM_BUFFER, "uniform_buffer");
        /* A kernel keeps its constant tables here, and a descriptor heap is a built-in. */
        if (!find_decoration(variable, SpvDecorationBinding) && !find_decoration(variable, SpvDecorationLocation) &&
            (initializer_of(variable) || find_decoration(variable, SpvDecorationBuiltIn)))
            return item_of_kind(ITEM_MEMBER);
        return classify_handle(element);
    case SpvStorageClassStorageBuffer:
        return of_descriptor(ITEM_STORAGE_BUFFER, "storage_buffer");
    case SpvStorageClassPushConstant:
        return item_of_kind(ITEM_PUSH_CONSTANTS);
    case SpvStorageClassShaderRecordBufferKHR:
        return item_of_kind(ITEM_SHADER_RECORD);
    case SpvStorageClassAtomicCounter:
        return item_of_kind(ITEM_ATOMIC_COUNTER);
    default:
        return item_of_kind(ITEM_MEMBER);
    }
}

static Listed *list_item(Reflector *reflector, ReflectedItem item, const Inst *decorated, const char *name, Inst *type)
{
    Listed *listed = NEW(reflector->arena, Listed);
    *listed = (Listed){.item = item, .type = type, .order = reflector->items.count};
    listed->item.name = reflected_name(reflector, name);
    for (const Inst *decoration = decorated->decorations; decoration; decoration = decoration->next)
        note_decoration(&listed->item, decoration);
    vec_push(reflector->arena, reflector->items, &listed->item);
    return listed;
}

static void list_variable(Reflector *reflector, Declared declared)
{
    Inst *element = element_of(reflector, declared.type);
    StructFacts facts = element->op == SpvOpTypeStruct ? struct_facts(reflector, element) : (StructFacts){0};
    ReflectedItem kind = classify(declared.variable, element, facts);
    if (kind.kind == ITEM_MEMBER || (declared.is_absent_part && kind.kind == ITEM_UNIFORM))
        return;
    Listed *listed = list_item(reflector, kind, declared.variable, declared.name, declared.type);
    ReflectedItem *item = &listed->item;
    listed->is_flattened = reflector->options.was_legalized && is_erased(declared.variable) && item->descriptor_type;
    item->is_used = number_get(&reflector->reached, declared.variable);
    if (declared.is_absent_part)
        item->attributes[ATTRIBUTE_BINDING] = declared.binding;
    if (item->kind <= ITEM_OUTPUT && declared.entry_points) {
        item->entry_points = declared.entry_points->items;
        item->entry_point_count = declared.entry_points->count;
    }
    if (facts.is_block || facts.is_buffer_block)
        item->instance_name = item->name;
}

static Declared declared_as(Inst *variable, const char *name, const Words *entry_points)
{
    bool names_type = variable->op == OP_UNTYPED_VARIABLE && variable->count > 1;
    Inst *type = names_type ? arg(variable, 1) : pointee_type(variable);
    return (Declared){variable, current_value(type ? type : variable->type), name, entry_points, false, 0};
}

/* Takes the group apart as descriptor-scalar-replacement does, which makes variables only for the parts in use. */
static bool push_parts(Reflector *reflector, Pending *pending, Declared group, const Heirs *heirs)
{
    Arena *arena = reflector->arena;
    const Inst *first = find_decoration(group.variable, SpvDecorationBinding);
    uint32_t count = part_count(group.type);
    if (!first || !is_resource_group(group.type) || !reflector->parts_left)
        return false;
    uint64_t cost = resource_binding_count(group.type);
    reflector->parts_left -= cost < reflector->parts_left ? (uint32_t)cost : reflector->parts_left;
    if (cost > MOST_RESOURCE_PARTS)
        return false;
    Inst **made = NEW_ARRAY(arena, Inst *, count);
    for (uint32_t i = 0; heirs && i < heirs->count; i++)
        made[heirs->items[i]->part] = heirs->items[i]->heir;
    const char **members =
        group.type->op == SpvOpTypeStruct ? debug_member_names(reflector->debug, group.type, arena) : NULL;
    uint32_t binding = group.is_absent_part ? group.binding : decoration_value(first);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = !group.name             ? NULL
                           : members && members[i] ? arena_format(arena, "%s.%s", group.name, members[i])
                                                   : arena_format(arena, "%s[%u]", group.name, i);
        Inst *type = part_type(group.type, i);
        vec_push(arena, *pending,
                 made[i] ? declared_as(made[i], name, NULL)
                         : (Declared){group.variable, type, name, NULL, true, binding});
        binding += (uint32_t)resource_binding_count(type);
    }
    return true;
}

/* Legalization splits every struct of resources that is still there. */
static bool would_be_split(Reflector *reflector, Declared gone)
{
    Inst *element = element_of(reflector, gone.type);
    if (!(reflector->options.was_legalized || gone.is_absent_part) || element->op != SpvOpTypeStruct ||
        !find_decoration(gone.variable, SpvDecorationBinding))
        return false;
    StructFacts facts = struct_facts(reflector, element);
    return !facts.is_block && !facts.is_buffer_block && is_resource_group(element);
}

static void list_with_heirs(Reflector *reflector, Pending *pending, Inst *variable)
{
    vec_push(reflector->arena, *pending,
             declared_as(variable, debug_name(reflector->debug, variable), map_get(&reflector->owners, variable)));
    while (pending->count) {
        Declared next = vec_pop(*pending);
        bool is_gone = is_erased(next.variable);
        const Heirs *heirs = is_gone && !next.is_absent_part ? map_get(&reflector->heirs, next.variable) : NULL;
        bool is_split = heirs ? heirs->items[0]->part != WHOLE_VARIABLE : is_gone && would_be_split(reflector, next);
        if (is_split && push_parts(reflector, pending, next, heirs))
            continue;
        if (!heirs)
            list_variable(reflector, next);
        for (uint32_t i = 0; heirs && i < heirs->count; i++) {
            Inst *heir = heirs->items[i]->heir;
            const char *name = heir ? debug_name(reflector->debug, heir) : NULL;
            if (heir)
                vec_push(reflector->arena, *pending, declared_as(heir, name ? name : next.name, next.entry_points));
        }
    }
}

static void list_spec_constant(Reflector *reflector, Inst *spec)
{
    bool is_fixed = spec != current_value(spec);
    if (is_fixed || !find_decoration(spec, SpvDecorationSpecId))
        return;
    const char *name = debug_name(reflector->debug, spec);
    ReflectedItem *item = &list_item(reflector, item_of_kind(ITEM_SPEC_CONSTANT), spec, name, spec->type)->item;
    item->default_value = default_value_of(spec);
    item->is_used = !is_erased(spec) && spec->uses;
}

static void list_kernel_arguments(Reflector *reflector)
{
    IdNumbers is_listed = {0};
    for (uint32_t i = 0; i < reflector->module->entry_points.count; i++) {
        Inst *function = arg(reflector->module->entry_points.items[i], 1);
        if (number_get(&is_listed, function))
            continue;
        number_set(reflector->arena, &is_listed, function, true);
        uint32_t index = 0;
        for_each_in_list(parameter, as_function(function)->parameters) {
            const char *name = debug_name(reflector->debug, parameter);
            ReflectedItem *item =
                &list_item(reflector, item_of_kind(ITEM_KERNEL_ARGUMENT), parameter, name, parameter->type)->item;
            item->attributes[ATTRIBUTE_INDEX] = index++;
            item->entry_points = arena_copy(reflector->arena, &i, sizeof i);
            item->entry_point_count = 1;
            item->is_used = parameter->uses;
        }
    }
}

static int compare_listed(const void *first, const void *second)
{
    const Listed *a = *(Listed *const *)first, *b = *(Listed *const *)second;
    int order = compare_numbers(a->item.kind, b->item.kind);
    if (!order && a->item.entry_point_count && b->item.entry_point_count)
        order = compare_numbers(a->item.entry_points[0], b->item.entry_points[0]);
    else if (!order)
        order = compare_numbers(b->item.entry_point_count, a->item.entry_point_count);
    for (Attribute attribute = 0; !order && attribute < ATTRIBUTE_OFFSET; attribute++)
        order = compare_numbers(a->item.attributes[attribute], b->item.attributes[attribute]);
    return order ? order : compare_numbers(a->order, b->order);
}

/* As flatten-resource-arrays does to those that are in use. */
static Inst *flattened(Reflector *reflector, Inst *type)
{
    ResourceGrid grid;
    return measure_resource_grid(type, &grid) ? type_new_array(reflector->module, grid.element, grid.total) : type;
}

/* Which of its two names a storage buffer goes by is spirv-cross's rule, so that engines find the same one. */
static bool buffers_go_by_variable(Reflector *reflector)
{
    uint32_t language = reflector->language;
    if (language == SpvSourceLanguageGLSL || language == SpvSourceLanguageESSL || language == SpvSourceLanguageHLSL)
        return language == SpvSourceLanguageHLSL;
    IdNumbers is_taken = {0};
    for_each(ReflectedItem, item, reflector->items) {
        const Inst *block = element_of(reflector, ((Listed *)item)->type);
        if (item->kind != ITEM_STORAGE_BUFFER)
            continue;
        if (number_get(&is_taken, block))
            return true;
        number_set(reflector->arena, &is_taken, block, true);
    }
    return false;
}

static void finish_item(Reflector *reflector, Listed *listed, bool buffer_goes_by_variable)
{
    ReflectedItem *item = &listed->item;
    reflect_type(reflector, listed->is_flattened ? flattened(reflector, listed->type) : listed->type, &item->type);
    Inst *element = element_of(reflector, listed->type);
    const char *block_name =
        item->instance_name ? reflected_name(reflector, debug_name(reflector->debug, element)) : "";
    bool goes_by_variable =
        item->kind == ITEM_PUSH_CONSTANTS || (item->kind == ITEM_STORAGE_BUFFER && buffer_goes_by_variable);
    if (*block_name && !(goes_by_variable && *item->name))
        item->name = block_name;
    if (item->instance_name && item->kind > ITEM_OUTPUT)
        item->block_size = struct_facts(reflector, element).size;
    if (item->kind == ITEM_STORAGE_BUFFER && element->op == SpvOpTypeStruct)
        item->qualifiers |= struct_facts(reflector, element).qualifiers & UINT32_MAX << QUALIFIER_READ_ONLY;
}

ReflectedItems reflect_items(Reflector *reflector)
{
    survey(reflector);
    reflector->parts_left = MOST_PARTS_DESCRIBED;
    Pending pending = {0};
    for (uint32_t i = 0; i < reflector->input->first_function; i++) {
        Inst *inst = reflector->input->items.items[i].inst;
        if (inst && is_variable(inst) && storage_class(inst) != SpvStorageClassPrivate)
            list_with_heirs(reflector, &pending, inst);
        else if (inst && is_scalar_spec_constant(inst))
            list_spec_constant(reflector, inst);
    }
    list_kernel_arguments(reflector);

    /* Types are numbered in this order, which the input's ids and order do not affect. */
    uint32_t count = reflector->items.count;
    if (count)
        qsort((void *)reflector->items.items, count, sizeof(ReflectedItem *), compare_listed);
    bool by_variable = buffers_go_by_variable(reflector);
    for_each(ReflectedItem, item, reflector->items)
        finish_item(reflector, (Listed *)item, by_variable);
    describe_pointer_targets(reflector);
    ReflectedItem *items = NEW_ARRAY(reflector->arena, ReflectedItem, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = *reflector->items.items[i];
    return (ReflectedItems){items, count};
}
